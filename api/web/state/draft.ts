import { Observable } from "./observable.ts";
import type { Outgoing } from "./outgoing.ts";

export interface OutgoingMessage {
  text: string;
  files: File[];
}

/** The browser's storage holds a few megabytes in all. */
const MAX_STORED_CHARS = 500_000;

/** The name of the draft of a session that does not exist yet. Any other has its session's id. */
export const NEW_SESSION_DRAFT = "new";

const drafts = new Map<string, Draft>();

/**
 * A message that is being written. It outlives a visit to another session, and its text outlives a
 * reload.
 */
export class Draft extends Observable<OutgoingMessage & { problem?: string }> {
  private readonly storageKey: string;

  constructor(name: string) {
    const storageKey = `chi.draft ${name}`;
    super({ text: sessionStorage.getItem(storageKey) ?? "", files: [] });
    this.storageKey = storageKey;
  }

  get isEmpty(): boolean {
    return this.state.text === "" && this.state.files.length === 0;
  }

  setText(text: string): void {
    this.setNow({ text });

    if (text === "" || text.length > MAX_STORED_CHARS) sessionStorage.removeItem(this.storageKey);
    else sessionStorage.setItem(this.storageKey, text);
  }

  setFiles(files: File[]): void {
    this.setNow({ files });
  }

  /** Says why the message has not been sent. */
  setProblem(problem: string | undefined): void {
    this.setNow({ problem });
  }

  clear(): void {
    this.setText("");
    this.setNow({ files: [], problem: undefined });
  }

  /** Puts a message from the outbox back, after whatever has been written since. */
  restore({ action, files, status, problem, mayHaveArrived }: Outgoing): void {
    if (action.kind === "request") return;

    const doubt = mayHaveArrived ? "It may have reached chi. Check before you send it again." : "";
    const refusal = status === "refused" ? problem : "";
    this.setText([this.state.text, action.text].filter(Boolean).join("\n\n"));
    this.setFiles([...this.state.files, ...files]);
    this.setProblem([refusal, doubt].filter(Boolean).join(" "));
  }
}

export function getDraft(name: string): Draft {
  const draft = drafts.get(name) ?? new Draft(name);
  drafts.set(name, draft);
  return draft;
}

/** The name of the draft in which an action was written, if it is a message. */
export function getDraftName({ action }: Outgoing): string | undefined {
  if (action.kind === "request") return undefined;
  return action.kind === "start" ? NEW_SESSION_DRAFT : action.sessionId;
}

export function clearDrafts(): void {
  drafts.clear();
  sessionStorage.clear();
}
