import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { installRoot } from "../../../runtime/launcher.ts";
import { messageOf } from "../../base/errors.ts";
import { unlessAborted, withTimeLimit } from "../../base/time-limit.ts";
import type { ToolSpec } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { HttpClient } from "./http-client.ts";
import type { ConnectionOptions, McpConnection } from "./mcp-connection.ts";
import type { ServerConfig } from "./server-config.ts";
import { type Listing, ToolCache } from "./tool-cache.ts";

/** The wait for a server that gave no sign of the modern revision, and may stay silent. */
const GUESS_SECONDS = 5;
const MAX_RESTARTS = 3;
const RESTART_WINDOW_MINUTES = 10;

/**
 * One session's use of one MCP server. It is started when it is first needed. A process that dies is
 * started again a limited number of times.
 */
export class McpServer {
  /** Undefined until its tools have been listed. */
  listing: Listing | undefined;
  private readonly cache: ToolCache;
  private connection?: McpConnection;
  private starting?: Promise<McpConnection>;
  /** Settles when every change that the server has announced is in `listing`. */
  private refreshed = Promise.resolve();
  private isRefreshQueued = false;
  private isModern = false;
  private startTimes: number[] = [];
  private lastFailure = "";

  constructor(
    readonly config: ServerConfig,
    private readonly session: LiveSession,
  ) {
    this.cache = new ToolCache(session.config.paths.state, config);
  }

  /** Brings `listing` up to date. It starts the server only if there is none in the cache. */
  async loadTools(signal: AbortSignal): Promise<void> {
    this.listing ??= this.cache.read();
    if (!this.listing) await this.connect(signal);
    await unlessAborted(this.refreshed, signal);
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
    spec: ToolSpec,
    args: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    for (let attempt = 1; ; attempt++) {
      const connection = await this.connect(signal);
      try {
        return await withTimeLimit(this.config.timeout, signal, (clock) =>
          connection.call(spec, args, clock.signal),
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
    if (this.config.address.kind === "stdio") this.countStart();

    try {
      return await this.negotiate();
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

  /**
   * Tries the older revisions first, since some older servers exit or hang at any other opening
   * than `initialize`. A server that speaks only the modern one refuses that with an error.
   */
  private async negotiate(): Promise<McpConnection> {
    const { HandshakeRefusedError } = await import("./mcp-connection.ts");
    const { startupTimeout } = this.config;

    try {
      return await this.openConnection(this.isModern, startupTimeout);
    } catch (error) {
      if (!(error instanceof HandshakeRefusedError)) throw error;
      await this.connection?.close();

      const seconds = error.namesRevision ? startupTimeout : GUESS_SECONDS;
      return this.openConnection(!this.isModern, seconds).catch((second: unknown) => {
        throw error.namesRevision ? second : error;
      });
    }
  }

  private async openConnection(isModern: boolean, seconds: number): Promise<McpConnection> {
    const { config, session } = this;
    const { McpConnection } = await import("./mcp-connection.ts");
    const http = await this.createHttpClient();

    return withTimeLimit(seconds, session.released, async ({ signal }) => {
      const connection = new McpConnection({
        address: config.address,
        isModern,
        http,
        workspace: session.workspace,
        version: JSON.parse(readFileSync(join(installRoot, "package.json"), "utf8")).version,
        log: session.log,
        onToolsChanged: () => this.queueRefresh(),
      });
      this.connection = connection;

      await connection.open(signal);
      await this.fetchTools(connection, signal);
      this.isModern = isModern;
      return connection;
    });
  }

  private async createHttpClient(): Promise<ConnectionOptions["http"]> {
    const { reach, signIn } = this.config;
    const { env, config } = this.session;
    const http = new HttpClient(env, reach);
    if (!signIn) return http;

    const { SignedInClient } = await import("./sign-in/signed-in-client.ts");
    return new SignedInClient(http, { ...signIn, env, stateDir: config.paths.state });
  }

  private async fetchTools(connection: McpConnection, signal: AbortSignal): Promise<void> {
    this.listing = await connection.list(signal);
    try {
      this.cache.write(this.listing);
    } catch (error) {
      this.session.log.warn({ server: this.config.name, err: error }, "cannot cache MCP tools");
    }
  }

  /** Listings run one at a time, so that an older one never replaces a newer. */
  private queueRefresh(): void {
    if (this.isRefreshQueued) return;
    this.isRefreshQueued = true;

    this.refreshed = this.refreshed
      .then(() => this.refresh())
      .catch((error) => {
        this.session.log.warn({ server: this.config.name, err: error }, "cannot list MCP tools");
      });
  }

  private async refresh(): Promise<void> {
    await Promise.allSettled([this.starting]);
    this.isRefreshQueued = false;

    const { config, session, connection } = this;
    if (!connection || connection.lost) return;

    await withTimeLimit(config.timeout, session.released, ({ signal }) =>
      this.fetchTools(connection, signal),
    );
  }
}
