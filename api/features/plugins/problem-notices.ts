import type { SessionEvent } from "../../contract/events.ts";
import type { LiveSession } from "../../engine/feature.ts";

/** Tells a session of each mistake in its set-up once, and again after a restart, rather than at every wake. */
export class ProblemNotices {
  private readonly told = new Set<string>();

  constructor(
    private readonly session: LiveSession,
    private readonly code: string,
  ) {}

  fold(event: SessionEvent): void {
    if (event.type === "restart.finished") this.told.clear();
    else if (event.type === "notice" && event.code === this.code) this.told.add(event.text);
  }

  tell(text: string): void {
    if (this.told.has(text) || this.session.released.aborted) return;
    this.session.commit([{ type: "notice", code: this.code, text, level: "warn" }]);
  }
}
