import { setImmediate as breathe } from "node:timers/promises";
import type { SessionEvent } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Session } from "../../contract/sessions.ts";
import { ENDINGS } from "../../contract/turns.ts";
import { copiedUntil } from "../../session/fork.ts";
import type { Store } from "../../store/store.ts";
import { Family, Histogram } from "./exposition.ts";

/** What sessions have done since it was made. A scrape reads what is new in their logs, so a turn pays nothing. */
export class WorkTally {
  private readonly since = new Date().toISOString();
  private readonly readUntil = new Map<string, number>();
  private readonly firstToken = new Histogram([0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300]);
  private readonly turns = new Family("chi_turns_total", "counter", "Turns ended.").expect(
    "status",
    ENDINGS,
  );
  private readonly toolCalls = new Family(
    "chi_tool_calls_total",
    "counter",
    "Tool calls ended.",
  ).expect("status", ["ok", "error", "denied"]);
  private readonly tokens = new Family(
    "chi_tokens_total",
    "counter",
    "Tokens; input includes cached.",
  ).expect("kind", ["input", "cached", "output"]);

  async families(store: Store, sessions: readonly Session[]): Promise<Family[]> {
    for (const id of this.readUntil.keys()) if (!store.has(id)) this.readUntil.delete(id);
    for (const { id, updated_at, cursor } of sessions) {
      if (updated_at < this.since || cursor <= (this.readUntil.get(id) ?? 0)) continue;
      this.catchUp(store, id);
      await breathe();
    }
    const firstToken = new Family(
      "chi_first_token_seconds",
      "histogram",
      "Time to a reply's first token.",
    );
    return [this.turns, this.toolCalls, this.tokens, this.firstToken.addTo(firstToken)];
  }

  private catchUp(store: Store, id: string): void {
    try {
      const { log } = store.view(id);
      const from = this.readUntil.get(id) ?? copiedUntil(log.events(0));
      this.readUntil.set(id, log.cursor);
      for (const event of log.events(from)) if (event.at >= this.since) this.count(event);
    } catch (error) {
      // A session that is damaged, or was just deleted, adds nothing; the list of sessions reports it.
      if (!(error instanceof Refusal) && store.has(id)) throw error;
    }
  }

  private count(event: SessionEvent): void {
    if (event.type === "turn.ended") this.turns.add(1, { status: event.status });
    if (event.type === "tool.finished")
      this.toolCalls.add(1, { status: event.message.tool_status ?? "ok" });
    if (event.type !== "message.added") return;
    const { usage, timing } = event.message;
    if (timing) this.firstToken.observe(timing.first_token_ms / 1000);
    for (const kind of ["input", "cached", "output"] as const)
      this.tokens.add(usage?.[`${kind}_tokens`] ?? 0, { kind });
  }
}
