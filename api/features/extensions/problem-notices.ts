import type { SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";

/**
 * Warns a session of mistakes in the set-up of its plugins or MCP servers. Each is logged once, and
 * again after a restart, rather than every time that the session wakes.
 */
export class ProblemNotices {
  private readonly logged = new Set<string>();

  /** @param code The `code` of the notices. */
  constructor(
    private readonly session: LiveSession,
    private readonly code: string,
  ) {}

  fold(event: SessionEvent): void {
    if (event.type === "restart.finished") this.logged.clear();
    if (event.type === "notice" && event.code === this.code) this.logged.add(event.text);
  }

  warn(text: string): void {
    if (this.logged.has(text) || this.session.released.aborted) return;
    this.session.commit([{ type: "notice", code: this.code, text, level: "warn" }]);
  }
}
