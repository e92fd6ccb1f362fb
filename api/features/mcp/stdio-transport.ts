import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../base/errors.ts";
import { exitInWords, type TetheredProcess } from "../../workspace/processes/tethered-process.ts";

const MESSAGE_BYTES = 32 * 1024 * 1024;

/** The SDK's own stdio transport ends only the process that it started, and only while its caller lives. */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  /** Why the server has gone, once it has. */
  ending?: string;
  private readonly buffer = new ReadBuffer({ maxBufferSize: MESSAGE_BYTES });

  constructor(private readonly child: TetheredProcess) {}

  async start(): Promise<void> {
    this.child.stdout.on("data", (chunk: Buffer) => this.read(chunk));
    void this.child.exited.then((status) =>
      this.end(`It ${exitInWords(status, this.child.stderr())}`),
    );
  }

  private end(why: string): void {
    if (this.ending !== undefined) return;
    this.ending = why;
    this.onclose?.();
  }

  private read(chunk: Buffer): void {
    if (this.ending !== undefined) return;
    try {
      this.buffer.append(chunk);
    } catch {
      this.end(`It sent a message of over ${MESSAGE_BYTES / 1024 / 1024} MiB.`);
    }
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
    this.end("It was stopped.");
    await this.child.stop();
  }
}
