import { messageOf } from "../base/errors.ts";
import { Refusal } from "../contract/refusal.ts";
import type { LiveSession } from "../engine/feature.ts";
import type { OrderResult } from "../engine/peers.ts";
import { restartHold } from "../session/busy.ts";
import type { OrderFields } from "../session/orders.ts";
import type { Owner } from "../store/owner.ts";
import { installedVersion } from "./install.ts";
import type { Pool } from "./pool.ts";
import { requestWorker } from "./server-spawner.ts";
import { spawnWorker } from "./spawn.ts";

type RestartRequest = OrderFields<"restart">;
type RestartResult = NonNullable<OrderResult["restart"]>;

/** Moves one session to a fresh worker on the installed version, at a time when nothing is lost. */
export class Restarter {
  /** Who asked for the deferred restart. It holds secrets, so it is not in the log. */
  private deferredCaller: RestartRequest["caller"];

  constructor(
    private readonly session: LiveSession,
    private readonly host: { self: Owner; pool: Pool },
    private readonly handOver: (successor: Owner) => Promise<void>,
  ) {}

  /** Whether a restart was deferred, and nothing holds it up any more. */
  get isDue(): boolean {
    const { state } = this.session;
    return state.restartRequested && !restartHold(state);
  }

  /** Restarts now. If the session is at work, it defers with `when_idle`, and else refuses. */
  async restart(request: RestartRequest): Promise<RestartResult> {
    const { session } = this;

    const hold = restartHold(session.state);
    if (hold) return this.deferOrThrow(request, hold);

    const successor = await this.startSuccessor(request);

    // Orders have waited meanwhile, but a reminder or a report may have started a turn.
    const laterHold = restartHold(session.state);
    if (laterHold) return this.deferOrThrow(request, laterHold);

    const versions = { from_version: this.host.self.version, version: successor.version };
    session.commit([{ type: "restart.finished", ...versions, by: request.by }]);
    await this.handOver(successor);
    return { ...versions, deferred: false };
  }

  /** Nobody waits for a deferred restart, so its failure is logged. */
  async restartIfDue(): Promise<void> {
    if (!this.isDue) return;

    try {
      await this.restart({ when_idle: true, caller: this.deferredCaller });
    } catch (error) {
      const { version } = this.host.self;
      const detail = messageOf(error);
      this.session.commit([{ type: "restart.finished", from_version: version, version, detail }]);
    }
  }

  private deferOrThrow({ when_idle, by, caller }: RestartRequest, hold: Refusal): RestartResult {
    if (!when_idle) throw hold;

    const { session } = this;
    this.deferredCaller = caller;
    if (!session.state.restartRequested) session.commit([{ type: "restart.requested", by }]);
    return { from_version: this.host.self.version, version: installedVersion(), deferred: true };
  }

  private async startSuccessor({ caller }: RestartRequest): Promise<Owner> {
    try {
      return await this.spawnFor(caller);
    } catch (error) {
      const detail = `The session stays on ${this.host.self.version}. ${messageOf(error)}`;
      throw new Refusal("restart_refused", detail, { reason: "failed" });
    }
  }

  /** The successor gets the caller's environment, except that a shell never replaces a server's. */
  private async spawnFor(caller: RestartRequest["caller"]): Promise<Owner> {
    const { pool } = this.host;
    const { stateDir } = pool;

    if (caller?.is_server) return spawnWorker(caller.env, stateDir, ["--solo", "--server"]);
    if (pool.hasServerEnv) return (await requestWorker(stateDir)) ?? pool.spawn(["--solo"]);
    return caller ? spawnWorker(caller.env, stateDir, ["--solo"]) : pool.spawn(["--solo"]);
  }
}
