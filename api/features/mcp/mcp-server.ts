import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { installRoot } from "../../../runtime/launcher.ts";
import { messageOf } from "../../base/errors.ts";
import { unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { HttpClient } from "./http-client.ts";
import type { McpConnection } from "./mcp-connection.ts";
import type { ServerConfig } from "./server-config.ts";
import { ToolCache } from "./tool-cache.ts";

const MAX_RESTARTS = 3;
const RESTART_WINDOW_MINUTES = 10;

/**
 * One session's use of one MCP server. It is started when it is first needed, and a limited number
 * of times again after it dies.
 */
export class McpServer {
  /** Its tools, or undefined until they have been listed. */
  specs: ToolSpec[] | undefined;
  private readonly cache: ToolCache;
  private connection?: McpConnection;
  private starting?: Promise<McpConnection>;
  private startTimes: number[] = [];
  private lastFailure = "";

  constructor(
    readonly config: ServerConfig,
    private readonly session: LiveSession,
  ) {
    this.cache = new ToolCache(session.config.paths.state, config);
  }

  /** Sets `specs`. It starts the server only if they are not cached. */
  async loadTools(signal: AbortSignal): Promise<void> {
    this.specs ??= this.cache.read();
    if (!this.specs) await this.connect(signal);
  }

  /**
   * Returns a live connection, starting the server if need be. `signal` ends only the wait, so the
   * turn after a cancelled one finds the server ready.
   */
  async connect(signal: AbortSignal): Promise<McpConnection> {
    const { connection } = this;
    if (connection && !connection.lost && !this.starting) return connection;

    this.starting ??= this.start().finally(() => {
      this.starting = undefined;
    });
    return unlessAborted(this.starting, signal);
  }

  /** Calls a tool. A call that may have reached the server is never sent again. */
  async call(
    name: string,
    args: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    for (let attempt = 1; ; attempt++) {
      const connection = await this.connect(signal);
      try {
        return await withTimeLimit(this.config.timeout, signal, (clock) =>
          connection.call(name, args, clock.signal),
        );
      } catch (error) {
        signal.throwIfAborted();
        if (connection.expired && attempt === 1) continue;

        this.noteFailure(error);
        const server = this.config.name;
        throw new Error(`The call to the MCP server ${server} failed. ${this.lastFailure}`);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.starting]);
    await this.connection?.close();
  }

  private async start(): Promise<McpConnection> {
    await this.connection?.close();
    this.countStart();

    try {
      return await this.openConnection();
    } catch (error) {
      await this.connection?.close();
      this.noteFailure(error);
      throw new Error(`The MCP server ${this.config.name} did not start. ${this.lastFailure}`);
    }
  }

  /** A server's error may repeat its own secrets, and ends up in a notice. */
  private noteFailure(error: unknown): void {
    this.lastFailure = this.session.workspace.secretMask.maskText(messageOf(error));
  }

  /** Throws if the server has been restarted too often of late. */
  private countStart(): void {
    const now = performance.now();
    this.startTimes = this.startTimes.filter((at) => now - at < RESTART_WINDOW_MINUTES * 60_000);

    if (this.startTimes.length > MAX_RESTARTS) {
      throw new Error(
        `The MCP server ${this.config.name} was restarted ${MAX_RESTARTS} times and is not tried ` +
          `again for up to ${RESTART_WINDOW_MINUTES} minutes, or until the session restarts. ` +
          this.lastFailure,
      );
    }
    this.startTimes.push(now);
  }

  private async openConnection(): Promise<McpConnection> {
    const { config, session } = this;
    const { McpConnection } = await import("./mcp-connection.ts");

    return withTimeLimit(config.startupTimeout, session.released, async ({ signal }) => {
      const connection: McpConnection = new McpConnection({
        address: config.address,
        http: new HttpClient(session.env, config.reach),
        workspace: session.workspace,
        version: JSON.parse(readFileSync(join(installRoot, "package.json"), "utf8")).version,
        log: session.log,
        onToolsChanged: () => this.refreshTools(connection),
      });
      this.connection = connection;

      await connection.open(signal);
      await this.fetchTools(connection, signal);
      return connection;
    });
  }

  private async fetchTools(connection: McpConnection, signal: AbortSignal): Promise<void> {
    this.specs = await connection.listTools(signal);
    try {
      this.cache.write(this.specs);
    } catch (error) {
      this.session.log.warn({ server: this.config.name, err: error }, "cannot cache MCP tools");
    }
  }

  private refreshTools(connection: McpConnection): void {
    const { config, session } = this;
    const refresh = withTimeLimit(config.timeout, session.released, ({ signal }) =>
      this.fetchTools(connection, signal),
    );
    refresh.catch((error) => {
      session.log.warn({ server: config.name, err: error }, "cannot list MCP tools");
    });
  }
}
