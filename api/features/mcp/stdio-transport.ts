import {
  type JSONRPCMessage,
  ReadBuffer,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { messageOf } from "../../base/errors.ts";
import { exitInWords, type TetheredProcess } from "../../workspace/processes/tethered-process.ts";

const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

/**
 * Speaks MCP with a process that ends, children and all, when its worker does. The SDK's own stdio
 * transport ends only the process that it started, and only while its caller lives.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  /** Why the server has gone, unless chi stopped it. */
  failure?: string;
  private isClosed = false;
  private readonly buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_BYTES });

  constructor(private readonly child: TetheredProcess) {}

  async start(): Promise<void> {
    this.child.stdout.on("data", (chunk: Buffer) => this.receive(chunk));
    void this.child.exited.then((status) =>
      this.markClosed(`It ${exitInWords(status, this.child.stderr())}`),
    );
  }

  private markClosed(failure?: string): void {
    if (this.isClosed) return;
    this.isClosed = true;
    this.failure = failure;
    this.onclose?.();
  }

  private receive(chunk: Buffer): void {
    if (this.isClosed) return;
    try {
      this.buffer.append(chunk);
    } catch {
      this.markClosed(`It sent a message of over ${MAX_MESSAGE_BYTES / 1024 / 1024} MiB.`);
    }
    this.deliverMessages();
  }

  private deliverMessages(): void {
    for (;;) {
      try {
        const message = this.buffer.readMessage();
        if (!message) return;
        this.onmessage?.(message);
      } catch (error) {
        // Many servers print a banner or a log line among their messages.
        this.onerror?.(new Error(`A line of output is not a message: ${messageOf(error)}`));
      }
    }
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.markClosed();
    await this.child.stop();
  }
}
