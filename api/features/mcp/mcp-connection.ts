// Only this file and its transport load the MCP SDK, which happens when a server first starts.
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
import type { HttpClient } from "./http-client.ts";
import type { ServerAddress } from "./server-config.ts";
import { StdioTransport } from "./stdio-transport.ts";

const MAX_TOOLS = 2000;
const CLOSE_TIMEOUT_SECONDS = 3;
/** Switches the SDK's time limit off. Callers keep the time, through their signals. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export interface ConnectionOptions {
  address: ServerAddress;
  http: HttpClient;
  workspace: Workspace;
  version: string;
  log: Logger;
  onToolsChanged(): void;
}

function createTransport(
  address: ServerAddress,
  workspace: Workspace,
  fetch: HttpClient["fetch"],
): StdioTransport | StreamableHTTPClientTransport {
  if (address.kind === "http") {
    const requestInit = { headers: address.headers };
    return new StreamableHTTPClientTransport(new URL(address.url), { requestInit, fetch });
  }

  const { argv, cwd, env } = address;
  return new StdioTransport(workspace.startProgram(argv, { cwd, env }));
}

/** One run of a server's process, or one HTTP session with it. */
export class McpConnection {
  /** Nothing more can be sent on it. It must still be closed. */
  lost = false;
  /** The server has forgotten the session, and so did not carry out the last request. */
  expired = false;
  private readonly client: Client;
  private readonly transport: StdioTransport | StreamableHTTPClientTransport;

  constructor(private readonly options: ConnectionOptions) {
    const { address, workspace, version, log, onToolsChanged } = options;
    this.transport = createTransport(address, workspace, options.http.fetch);

    this.client = new Client({ name: "chi", version });
    this.client.onerror = (error) => log.debug({ err: error }, "MCP error");
    this.client.onclose = () => {
      this.lost = true;
      // What a dead server has started must not wait for the next call to be ended.
      if (this.transport instanceof StdioTransport) void this.close();
    };
    this.client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  }

  /**
   * Gives each request a signal of its own, because the SDK cancels a request whenever its signal
   * aborts, even long after the answer.
   */
  private async send<T>(
    signal: AbortSignal,
    request: (options: { signal: AbortSignal; timeout: number }) => Promise<T>,
  ): Promise<T> {
    const own = new AbortController();
    const abort = (): void => own.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", abort);

    try {
      return await request({ signal: own.signal, timeout: NO_TIMEOUT_MS });
    } catch (error) {
      signal.throwIfAborted();
      throw this.explainError(error);
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  /** Puts an error into the user's words, and notes whether it has cost the connection. */
  private explainError(error: unknown): Error {
    if (this.transport instanceof StdioTransport) {
      return new Error(this.transport.closeReason ?? messageOf(error));
    }
    if (error instanceof McpError) return error;

    this.lost = true;
    if (error instanceof StreamableHTTPError) {
      this.expired = error.code === 404;
      const hint = error.code === 401 || error.code === 403 ? " Check its headers." : "";
      return new Error(`It answered HTTP ${error.code}.${hint} ${error.message.slice(0, 300)}`);
    }

    const cause = error instanceof Error ? error.cause : undefined;
    if (!cause) return new Error(messageOf(error));
    return new Error(`It cannot be reached: ${errnoOf(cause) ?? messageOf(cause)}.`);
  }

  open(signal: AbortSignal): Promise<void> {
    return this.send(signal, (options) => this.client.connect(this.transport, options));
  }

  /** Lists every tool of the server, but for those that run only as MCP tasks. */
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
        if (execution?.taskSupport === "required") continue;
        const { $schema: _, ...parameters } = inputSchema;
        specs.push({ name, description: description ?? title ?? "", parameters });
      }
      if (specs.length > MAX_TOOLS) throw new Error(`It lists more than ${MAX_TOOLS} tools.`);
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

  /** Ends the server's process, or the HTTP session. Never rejects. */
  async close(): Promise<void> {
    const { transport } = this;
    const logFailure = (error: unknown): void =>
      this.options.log.debug({ err: error }, "MCP close failed");

    if (transport instanceof StreamableHTTPClientTransport && !this.lost) {
      const terminate = (): Promise<void> => transport.terminateSession();
      await withTimeLimit(CLOSE_TIMEOUT_SECONDS, undefined, terminate).catch(logFailure);
    }

    this.lost = true;
    await transport.close().catch(logFailure);
    await this.options.http.close().catch(logFailure);
  }
}
