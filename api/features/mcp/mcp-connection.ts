// The MCP SDK is loaded with this file, which happens when a server first starts.

import {
  type CallToolResult,
  ProtocolError,
  type RequestOptions,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { errnoOf, messageOf } from "../../base/errors.ts";
import type { Logger } from "../../base/logger.ts";
import { MAX_TIMER_MS, unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import { headOf } from "../../base/truncate.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { HttpClient } from "./http-client.ts";
import type { ServerAddress } from "./server-config.ts";
import { StdioTransport } from "./stdio-transport.ts";
import { TolerantClient } from "./tolerant-client.ts";
import type { Listing } from "./tool-cache.ts";

/** The revision that did away with `initialize` and with sessions. */
const MODERN_REVISION = "2026-07-28";
const UNSUPPORTED_REVISION = -32022;
const MAX_TOOLS = 2000;
const MAX_INSTRUCTIONS_CHARS = 4000;
const CLOSE_TIMEOUT_SECONDS = 3;
/** Switches the SDK's time limit off. Callers keep the time, through their signals. */
const NO_TIMEOUT_MS = MAX_TIMER_MS;

type ServerTransport = StdioTransport | StreamableHTTPClientTransport | SSEClientTransport;

export interface ConnectionOptions {
  address: ServerAddress;
  /** Whether to speak the modern revision, rather than to agree on an older one. */
  isModern: boolean;
  http: Pick<HttpClient, "fetch" | "close">;
  workspace: Workspace;
  version: string;
  log: Logger;
  onToolsChanged(): void;
}

/** The server answered `initialize` with an error, as one does that speaks no older revision. */
export class HandshakeRefusedError extends Error {
  /** @param namesRevision The server said that the revision is what it refuses. */
  constructor(
    message: string,
    readonly namesRevision: boolean,
  ) {
    super(message);
  }
}

function createTransport({ address, workspace, http }: ConnectionOptions): ServerTransport {
  if (address.kind === "http") {
    const Transport = address.sse ? SSEClientTransport : StreamableHTTPClientTransport;
    const requestInit = { headers: address.headers };
    return new Transport(new URL(address.url), { requestInit, fetch: http.fetch });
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
  private readonly client: TolerantClient;
  private readonly transport: ServerTransport;

  constructor(private readonly options: ConnectionOptions) {
    const { isModern, version, log, onToolsChanged } = options;
    this.transport = createTransport(options);

    const mode = isModern ? { pin: MODERN_REVISION } : "legacy";
    this.client = new TolerantClient({ name: "chi", version }, { versionNegotiation: { mode } });
    this.client.onerror = (error) => {
      log.debug({ err: error }, "MCP error");
      // The older transport's session ends with its stream, and the SDK would not start another.
      if (error instanceof SseError) void this.close();
    };
    this.client.onclose = () => {
      this.lost = true;
      // What a dead server has started must not wait for the next call to be ended.
      if (this.transport instanceof StdioTransport) void this.close();
    };
    this.client.setNotificationHandler("notifications/tools/list_changed", onToolsChanged);
  }

  async open(signal: AbortSignal): Promise<void> {
    const { client, transport } = this;
    const { isModern, log } = this.options;

    try {
      await this.send(signal, (options) =>
        unlessAborted(client.connect(transport, options), signal),
      );
    } catch (error) {
      const cause = error instanceof Error ? error.cause : undefined;
      if (!isRefusal(cause)) throw error;
      throw new HandshakeRefusedError(messageOf(error), refusesRevision(cause));
    }

    // A modern server reports changes only to a client that asks.
    if (isModern && client.getServerCapabilities()?.tools?.listChanged) {
      client
        .listen({ toolsListChanged: true })
        .catch((error) => log.debug({ err: error }, "cannot follow MCP tools"));
    }
  }

  async list(signal: AbortSignal): Promise<Listing> {
    const { client } = this;
    client.skippedTools.clear();
    const tools = client.getServerCapabilities()?.tools ? await this.listTools(signal) : [];

    const instructions = headOf(client.getInstructions()?.trim() ?? "", MAX_INSTRUCTIONS_CHARS);
    return { tools, instructions, skipped: [...client.skippedTools] };
  }

  call(
    spec: ToolSpec,
    args: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const { name, parameters } = spec;
    // The schema says which arguments the modern revision repeats as headers.
    const toolDefinition = { name, inputSchema: { ...parameters, type: "object" as const } };

    return this.send(signal, (options) =>
      this.client.callTool({ name, arguments: args }, { ...options, toolDefinition }),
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

  private async listTools(signal: AbortSignal): Promise<ToolSpec[]> {
    const specs = new Map<string, ToolSpec>();
    const cursors = new Set<string | undefined>();
    let cursor: string | undefined;

    // Some servers give the last page's cursor again, or an empty one.
    while (!cursors.has(cursor)) {
      cursors.add(cursor);
      const page = await this.send(signal, (options) =>
        this.client.request({ method: "tools/list", params: { cursor } }, options),
      );

      for (const { name, description = "", inputSchema } of page.tools) {
        specs.set(name, { name, description, parameters: inputSchema });
      }
      if (specs.size > MAX_TOOLS) throw new Error(`It lists more than ${MAX_TOOLS} tools.`);
      cursor = page.nextCursor || undefined;
    }
    return [...specs.values()];
  }

  /**
   * Gives each request a signal of its own, because the SDK cancels a request whenever its signal
   * aborts, even long after the answer.
   */
  private async send<T>(
    signal: AbortSignal,
    request: (options: RequestOptions) => Promise<T>,
  ): Promise<T> {
    const own = new AbortController();
    const abort = (): void => own.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener("abort", abort);

    try {
      return await request({ signal: own.signal, timeout: NO_TIMEOUT_MS });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof SdkHttpError) this.noteLostSession(error);
      throw new Error(this.explainError(error), { cause: error });
    } finally {
      signal.removeEventListener("abort", abort);
    }
  }

  /** Any other failure, such as a rate limit or an outage, leaves the session as it is. */
  private noteLostSession({ status, message }: SdkHttpError): void {
    // The protocol asks for a 404, but many servers answer 400.
    this.expired =
      status === 404 || (status === 400 && /session.?id|unknown session/i.test(message));
    this.lost ||= this.expired || (status !== 429 && /session/i.test(message));
  }

  private explainError(error: unknown): string {
    if (error instanceof ProtocolError) return `It answered: ${error.message}`;
    if (this.transport instanceof StdioTransport) return this.transport.failure ?? messageOf(error);

    if (error instanceof SdkHttpError) {
      const hint = error.status === 401 || error.status === 403 ? " Check its headers." : "";
      return `It answered HTTP ${error.status}.${hint} ${headOf(error.message, 300)}`;
    }

    const cause = error instanceof TypeError ? error.cause : undefined;
    if (!cause) return messageOf(error);
    return `It cannot be reached: ${errnoOf(cause) ?? messageOf(cause).replace(/\.$/, "")}.`;
  }
}

function isRefusal(error: unknown): error is ProtocolError | SdkHttpError {
  return error instanceof ProtocolError || (error instanceof SdkHttpError && error.status === 400);
}

function refusesRevision(error: ProtocolError | SdkHttpError): boolean {
  if (error instanceof ProtocolError) return error.code === UNSUPPORTED_REVISION;
  return error.message.includes(String(UNSUPPORTED_REVISION));
}
