import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { installRoot } from "../../../runtime/launcher.ts";
import { messageOf } from "../../base/errors.ts";
import { unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import type { Connection } from "./mcp-connection.ts";
import type { ServerConfig } from "./server-config.ts";
import { ToolCache } from "./tool-cache.ts";

const RESTARTS = 3;
const RESTART_WINDOW_MINUTES = 10;

/** One session's use of one MCP server: started when first needed, and again, within bounds, after it dies. */
export class Server {
  /** Undefined until they have been listed. */
  specs: ToolSpec[] | undefined;
  private readonly cache: ToolCache;
  private connection?: Connection;
  private starting?: Promise<Connection>;
  private starts: number[] = [];
  private lastFailure = "";

  constructor(
    readonly config: ServerConfig,
    private readonly session: LiveSession,
  ) {
    this.cache = new ToolCache(session.config.paths.state, config.address);
  }

  async loadTools(signal: AbortSignal): Promise<void> {
    this.specs ??= this.cache.read();
    if (!this.specs) await this.connected(signal);
  }

  /** A start goes on when the turn that wanted it is cancelled: the next one finds the server ready. */
  connected(signal: AbortSignal): Promise<Connection> {
    if (!this.starting && this.connection && !this.connection.lost)
      return Promise.resolve(this.connection);
    this.starting ??= this.start().finally(() => {
      this.starting = undefined;
    });
    return unlessAborted(this.starting, signal);
  }

  private async start(): Promise<Connection> {
    const { config, session } = this;
    await this.connection?.close();
    this.starts = this.starts.filter(
      (at) => performance.now() - at < RESTART_WINDOW_MINUTES * 60_000,
    );
    if (this.starts.length > RESTARTS) {
      const rest = `is not tried again for up to ${RESTART_WINDOW_MINUTES} minutes, or until the session restarts`;
      throw new Error(
        `The MCP server ${config.name} was restarted ${RESTARTS} times and ${rest}. ${this.lastFailure}`,
      );
    }
    this.starts.push(performance.now());
    try {
      const { Connection } = await import("./mcp-connection.ts");
      return await withTimeLimit(config.startupTimeout, session.released, async ({ signal }) => {
        const connection: Connection = new Connection({
          address: config.address,
          workspace: session.workspace,
          version: JSON.parse(readFileSync(join(installRoot, "package.json"), "utf8")).version,
          log: session.log,
          onToolsChanged: () => this.listAgain(connection),
        });
        this.connection = connection;
        await connection.open(signal);
        await this.list(connection, signal);
        return connection;
      });
    } catch (error) {
      await this.connection?.close();
      this.lastFailure = messageOf(error);
      throw new Error(`The MCP server ${config.name} did not start. ${this.lastFailure}`);
    }
  }

  private async list(connection: Connection, signal: AbortSignal): Promise<void> {
    this.specs = await connection.listTools(signal);
    try {
      this.cache.write(this.specs);
    } catch (error) {
      this.session.log.warn({ server: this.config.name, err: error }, "cannot cache MCP tools");
    }
  }

  private listAgain(connection: Connection): void {
    const { config, session } = this;
    withTimeLimit(config.timeout, session.released, ({ signal }) =>
      this.list(connection, signal),
    ).catch((error) =>
      session.log.warn({ server: config.name, err: error }, "cannot list MCP tools"),
    );
  }

  /** A call that may have reached the server is never sent again. */
  async call(
    name: string,
    args: Record<string, unknown>,
    outer: AbortSignal,
    again = true,
  ): Promise<CallToolResult> {
    const connection = await this.connected(outer);
    try {
      return await withTimeLimit(this.config.timeout, outer, ({ signal }) =>
        connection.call(name, args, signal),
      );
    } catch (error) {
      outer.throwIfAborted();
      if (connection.expired && again) return this.call(name, args, outer, false);
      this.lastFailure = messageOf(error);
      throw new Error(`The call to the MCP server ${this.config.name} failed. ${this.lastFailure}`);
    }
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.starting]);
    await this.connection?.close();
  }
}
