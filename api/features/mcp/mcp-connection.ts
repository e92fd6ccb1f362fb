// The MCP SDK, loaded when a server is first started.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import {
  StreamableHTTPClientTransport,
  StreamableHTTPError,
} from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  type CallToolResult,
  CallToolResultSchema,
  ListToolsResultSchema,
  McpError,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { errnoOf, messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import { withTimeLimit } from "../../base/time-limit.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Address } from "./server-config.ts";
import { StdioTransport } from "./stdio-transport.ts";

const MOST_TOOLS = 2000;
const GOODBYE_SECONDS = 3;
/** The callers keep the time, through their signals. */
const NO_TIMEOUT = 2 ** 31 - 1;

export interface ConnectionOptions {
  address: Address;
  workspace: Workspace;
  version: string;
  log: Logger;
  onToolsChanged(): void;
}

/** One run of a server's process, or one HTTP session with it. */
export class Connection {
  /** Nothing more can be sent on it. It must still be closed. */
  lost = false;
  /** It was lost because the server has forgotten the session, so the last request was not carried out. */
  expired = false;
  private readonly client: Client;
  private readonly transport: StdioTransport | StreamableHTTPClientTransport;

  constructor(private readonly options: ConnectionOptions) {
    const { address, workspace, version, log, onToolsChanged } = options;
    this.transport =
      "url" in address
        ? new StreamableHTTPClientTransport(new URL(address.url), {
            requestInit: { headers: address.headers },
          })
        : new StdioTransport(
            workspace.startProgram(address.argv, { cwd: address.cwd, env: address.env }),
          );
    this.client = new Client({ name: "chi", version });
    this.client.onerror = (error) => log.debug({ err: error }, "MCP error");
    this.client.onclose = () => {
      this.lost = true;
      // What a dead server has started must not wait for the next call to be ended.
      if (this.transport instanceof StdioTransport) void this.close();
    };
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  }

  /** The SDK cancels a request whenever its signal aborts, even long after the answer, so each gets its own. */
  private async send<T>(
    signal: AbortSignal,
    request: (options: { signal: AbortSignal; timeout: number }) => Promise<T>,
  ): Promise<T> {
    const own = new AbortController();
    const abort = (): void => own.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", abort);
    try {
      return await request({ signal: own.signal, timeout: NO_TIMEOUT });
    } catch (error) {
      signal.throwIfAborted();
      throw this.explained(error);
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  private explained(error: unknown): Error {
    if (this.transport instanceof StdioTransport)
      return new Error(this.transport.ending ?? messageOf(error));
    if (error instanceof McpError) return error;
    this.lost = true;
    if (error instanceof StreamableHTTPError) {
      this.expired = error.code === 404;
      const hint = error.code === 401 || error.code === 403 ? " Check its headers." : "";
      return new Error(`It answered HTTP ${error.code}.${hint} ${error.message.slice(0, 300)}`);
    }
    const cause = error instanceof Error ? error.cause : undefined;
    return new Error(
      cause ? `It cannot be reached: ${errnoOf(cause) ?? messageOf(cause)}.` : messageOf(error),
    );
  }

  open(signal: AbortSignal): Promise<void> {
    return this.send(signal, (options) => this.client.connect(this.transport, options));
  }

  async listTools(signal: AbortSignal): Promise<ToolSpec[]> {
    if (!this.client.getServerCapabilities()?.tools) return [];
    const specs: ToolSpec[] = [];
    let cursor: string | undefined;
    do {
      const request = { method: "tools/list", params: { cursor } };
      const page = await this.send(signal, (options) =>
        this.client.request(request, ListToolsResultSchema, options),
      );
      for (const { name, title, description, inputSchema, execution } of page.tools) {
        const { $schema: _, ...parameters } = inputSchema;
        if (execution?.taskSupport !== "required")
          specs.push({ name, description: description ?? title ?? "", parameters });
      }
      if (specs.length > MOST_TOOLS) throw new Error(`It lists more than ${MOST_TOOLS} tools.`);
      cursor = page.nextCursor;
    } while (cursor);
    return specs;
  }

  call(name: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const request = { method: "tools/call", params: { name, arguments: args } };
    return this.send(signal, (options) =>
      this.client.request(request, CallToolResultSchema, options),
    );
  }

  /** Never rejects. */
  async close(): Promise<void> {
    const { transport } = this;
    const note = (error: unknown): void =>
      this.options.log.debug({ err: error }, "MCP close failed");
    if (transport instanceof StreamableHTTPClientTransport && !this.lost) {
      await withTimeLimit(GOODBYE_SECONDS, undefined, () => transport.terminateSession()).catch(
        note,
      );
    }
    this.lost = true;
    await transport.close().catch(note);
  }
}
