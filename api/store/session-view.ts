import { join } from "node:path";
import { errnoOf } from "../base/errors.ts";
import type { SessionEvent } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { fold } from "../session/fold.ts";
import type { History } from "../session/outcome.ts";
import { emptyState, type SessionState } from "../session/state.ts";
import { LogReader } from "./log-reader.ts";

export function logPath(sessionDir: string): string {
  return join(sessionDir, "events.jsonl");
}

export function createNoSessionError(id: string): Refusal {
  return new Refusal(
    "not_found",
    `There is no session ${id.slice(0, 64)}. \`chi sessions list\` shows them.`,
  );
}

/** A session's state, folded from its log. */
export class SessionView implements History {
  /** Whoever waits for a turn asks for this as soon as it has been folded. */
  private lastEnding?: SessionEvent;

  constructor(
    id: string,
    readonly dir: string,
    readonly log: LogReader = new LogReader(logPath(dir)),
    readonly state: SessionState = emptyState(id),
  ) {}

  /** Folds what is new in the log, and passes each event on. `syncedSize` is LogReader.catchUp's. */
  refresh(syncedSize?: number, onEvent?: (event: SessionEvent) => void): this {
    const apply = (event: SessionEvent): void => {
      fold(this.state, event);
      if (event.type === "turn.ended") this.lastEnding = event;
      onEvent?.(event);
    };

    try {
      this.log.catchUp(apply, syncedSize);
    } catch (error) {
      if (errnoOf(error) === "ENOENT") throw createNoSessionError(this.state.id);
      throw error;
    }

    if (this.log.cursor === 0) {
      throw new Refusal("damaged", `${this.log.path}, line 1, is damaged: it is cut short.`);
    }
    return this;
  }

  read(seq: number): SessionEvent {
    return seq === this.lastEnding?.seq ? this.lastEnding : this.log.read(seq);
  }
}
