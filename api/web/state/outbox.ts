import {
  type Chi,
  ChiError,
  type Method,
  type RouteInput,
  type RoutePath,
  type RouteResponse,
  type Session,
} from "chi-sdk";
import { getErrorMessage, isRefusal } from "./failure.ts";
import { Observable } from "./observable.ts";
import * as storage from "./outbox-storage.ts";
import {
  type Action,
  type Attempt,
  type MessageAction,
  type Outgoing,
  type RequestAction,
  type StartAction,
  sendMessage,
  sendRequest,
  startSession,
  uploadFile,
} from "./outgoing.ts";
import { isLoopback } from "./page-url.ts";

/** An action that has waited this long may no longer be what the person wants. */
const STALE_MS = 10 * 60_000;
const RETRY_MS = 1000;

const PROBLEMS = {
  stale: "It has waited for a long time, so it needs your word again.",
  foreign: "It was left in another tab, or from an earlier sign-in.",
  unknown: "The connection broke before chi responded.",
  filesLost: "The browser has lost its files.",
  noRoom: "The browser has no room to keep it: leave this page open.",
};

interface SendOptions<Response> {
  /** The same action on a subject again does nothing, and a different one takes its place. */
  subject?: string;
  /** Callbacks end with the page: an action that is sent after a reload has none. */
  onDone?(response: Response): void;
  /** Shows a refusal in place of the outbox, which then drops the action. */
  onRefused?(error: unknown): void;
}

interface RequestOptions<Response> extends SendOptions<Response> {
  label: string;
  /** By default every method but POST is taken to be harmless if it arrives twice. */
  repeatable?: boolean;
}

type MessageOptions<Response> = SendOptions<Response> & { files?: File[] };

/**
 * Every change that the page asks of the server. An action stays here, in view and in the
 * browser's storage, until the server has confirmed it or the person has discarded it. It keeps one
 * idempotency key through every try, and a session's messages go in the order they were entered.
 */
export class Outbox extends Observable<{ entries: readonly Outgoing[] }> {
  private readonly callbacks = new Map<string, SendOptions<unknown>>();
  /** By key, what stops the try that is under way or the pause after it. */
  private readonly tries = new Map<string, AbortController>();
  private readonly owner: string;
  /** Resolves when the files of every action so far are stored, or could not be. */
  private filesStored: Promise<unknown> = Promise.resolve();
  private isRunning = false;

  /** @param signInId Differs for each token. */
  constructor(
    private readonly chi: Chi,
    signInId: string,
  ) {
    super({ entries: [] });
    this.owner = `${storage.getTabId()} ${signInId}`;
  }

  /** Takes up what was left unsent, and starts sending. Returns a function that stops. */
  run(): () => void {
    const running = new AbortController();
    storage.watchRemovals((key) => this.forget(key), running.signal);

    Promise.all(storage.listStored().map((stored) => this.restore(stored))).then((restored) => {
      if (running.signal.aborted) return;

      const left = restored.filter(({ key }) => !this.get(key));
      this.isRunning = true;
      this.setNow({ entries: [...left, ...this.state.entries] });
      this.sendNext();
    });

    return () => {
      this.isRunning = false;
      running.abort();
      for (const controller of this.tries.values()) controller.abort();
    };
  }

  /** Sends a message or a slash command to a session. */
  send(
    message: Omit<MessageAction, "kind" | "uploads">,
    options: MessageOptions<unknown> = {},
  ): void {
    this.add({ kind: "message", ...message, uploads: [] }, "Message", options);
  }

  /** Creates a session with its first message. */
  start(start: Omit<StartAction, "kind">, options: MessageOptions<Session> = {}): void {
    this.add({ kind: "start", ...start }, "New session", options);
  }

  /** Calls any route whose input is JSON. */
  request<M extends Method, P extends RoutePath<M>>(
    method: M,
    route: P,
    input: RouteInput<M, P>,
    options: RequestOptions<RouteResponse<M, P>>,
  ): void;
  request(
    method: Method,
    route: string,
    input: RequestAction["input"],
    { label, repeatable = method !== "post", ...options }: RequestOptions<never>,
  ): void {
    this.add({ kind: "request", method, route, input, repeatable }, label, options);
  }

  /** The action on a subject that is on its way, if there is one. */
  findSending(subject: string): Outgoing | undefined {
    return this.state.entries.find((entry) => entry.subject === subject && isActive(entry));
  }

  isSending(subject: string): boolean {
    return this.findSending(subject) !== undefined;
  }

  /** Sends an action that is held or was refused. */
  retry(key: string): void {
    this.update(key, { status: "sending", problem: undefined, at: Date.now() });
    this.sendNext();
  }

  /** Gives an action up. What has reached the server by now stays done. */
  discard(key: string): void {
    storage.removeStored(key, Boolean(this.get(key)?.files.length));
    this.forget(key);
  }

  private get(key: string): Outgoing | undefined {
    return this.state.entries.find((entry) => entry.key === key);
  }

  private add(action: Action, label: string, options: MessageOptions<never>): void {
    const { subject, files = [] } = options;
    const earlier = this.state.entries.find((entry) => subject && entry.subject === subject);
    if (earlier && isActive(earlier) && isSameAction(earlier.action, action)) return;

    // No two have the same time, so that their order outlasts a reload.
    const at = Math.max(Date.now(), ...this.state.entries.map((entry) => entry.at + 1));
    const key = storage.createKey();
    const entry: Outgoing = { key, action, label, subject, files, status: "sending", at };
    this.callbacks.set(key, options);
    this.setNow({ entries: [...this.state.entries, entry] });
    this.update(key, {});

    if (files.length > 0) {
      // The browser finishes writes in the order that they were begun.
      this.filesStored = storage
        .storeFiles(key, files)
        .catch(() => this.update(key, { problem: PROBLEMS.noRoom }));
    }
    if (earlier) this.discard(earlier.key);
    this.sendNext();
  }

  private update(key: string, change: Partial<Outgoing>): void {
    const before = this.get(key);
    if (!before) return;

    const after = { ...before, ...change };
    if (!storage.storeOutgoing(after, this.owner)) after.problem ??= PROBLEMS.noRoom;
    this.setNow({ entries: this.state.entries.map((entry) => (entry === before ? after : entry)) });
  }

  private forget(key: string): void {
    this.tries.get(key)?.abort();
    this.callbacks.delete(key);
    this.setNow({ entries: this.state.entries.filter((entry) => entry.key !== key) });
    this.sendNext();
  }

  private async restore(stored: storage.StoredOutgoing): Promise<Outgoing> {
    const { owner, fileCount, ...rest } = stored;
    const entry = { ...rest, files: await storage.loadFiles(stored) };
    const hold = (problem: string): Outgoing => ({ ...entry, status: "held", problem });

    if (entry.files.length < fileCount) return hold(PROBLEMS.filesLost);
    if (!isActive(entry)) return entry;
    if (owner !== this.owner) return hold(PROBLEMS.foreign);
    if (isStale(entry)) return hold(PROBLEMS.stale);
    if (entry.mayHaveArrived && !isRepeatable(entry.action)) return hold(PROBLEMS.unknown);
    return entry;
  }

  /** Starts a try for each action that has none and need not wait for an earlier message. */
  private sendNext(): void {
    if (!this.isRunning) return;

    for (const entry of this.state.entries) {
      const { key } = entry;
      if (!isActive(entry) || this.tries.has(key) || findAhead(this.state.entries, entry)) continue;

      const controller = new AbortController();
      this.tries.set(key, controller);
      this.tryOnce(entry, controller.signal).finally(() => {
        this.tries.delete(key);
        this.sendNext();
      });
    }
  }

  private async tryOnce(entry: Outgoing, signal: AbortSignal): Promise<void> {
    const { key, action } = entry;
    if (isStale(entry) && entry.status === "offline") {
      return this.update(key, { status: "held", problem: PROBLEMS.stale });
    }

    // With no network nothing is tried, so the action is known not to have left.
    if (!navigator.onLine && !isLoopback()) return this.waitForConnection(key, signal);

    try {
      await this.deliver(entry, { idempotencyKey: key, signal, patience: 0 });
    } catch (error) {
      if (signal.aborted) return;

      if (!isRefusal(error, "unreachable")) this.refuse(entry, error);
      else if (isRepeatable(action)) await this.waitForConnection(key, signal);
      else this.update(key, { status: "held", problem: PROBLEMS.unknown });
    }
  }

  private async waitForConnection(key: string, signal: AbortSignal): Promise<void> {
    // To say that an action waits is to promise that it is kept.
    await this.filesStored;
    if (signal.aborted) return;
    if (this.get(key)?.status !== "offline") this.update(key, { status: "offline" });

    await new Promise((resolve) => {
      setTimeout(resolve, RETRY_MS);
      signal.addEventListener("abort", resolve);
    });
  }

  /** Takes an action's next step: an upload, or the request itself. */
  private async deliver({ key, action, files }: Outgoing, attempt: Attempt): Promise<void> {
    const nextFile = action.kind === "message" && files[action.uploads.length];
    if (nextFile) {
      const id = await uploadFile(this.chi, action.sessionId, nextFile, attempt.signal);
      return this.update(key, { action: { ...action, uploads: [...action.uploads, id] } });
    }

    this.update(key, { mayHaveArrived: true });
    if (action.kind === "request") {
      return this.finish(key, await sendRequest(this.chi, action, attempt));
    }
    if (action.kind === "message") {
      return this.finish(key, await sendMessage(this.chi, action, files, attempt));
    }

    const session = await startSession(this.chi, action, files, attempt);
    if (files.length === 0) return this.finish(key, session);

    const { onDone } = this.callbacks.get(key) ?? {};
    const message: Action = {
      kind: "message",
      sessionId: session.id,
      text: action.text,
      uploads: [],
    };
    this.callbacks.delete(key);
    this.update(key, { action: message, label: "Message", mayHaveArrived: false });
    onDone?.(session);
  }

  private finish(key: string, response: unknown): void {
    const { onDone } = this.callbacks.get(key) ?? {};
    this.discard(key);
    onDone?.(response);
  }

  private refuse({ key, action, mayHaveArrived }: Outgoing, error: unknown): void {
    const isDelete = action.kind === "request" && action.method === "delete";
    if (isDelete && mayHaveArrived && isRefusal(error, "not_found")) {
      this.finish(key, undefined);
      return;
    }

    const { onRefused } = this.callbacks.get(key) ?? {};
    if (onRefused) {
      this.discard(key);
      onRefused(error);
      return;
    }

    // After a fault of the server's, it is not known how far the request got.
    const isClear = error instanceof ChiError && (error.status ?? 500) < 500;
    const problem = getErrorMessage(error);
    this.update(key, { status: "refused", problem, mayHaveArrived: !isClear });
  }
}

/** Whether the outbox sends an action without another word from the person. */
export function isActive({ status }: Pick<Outgoing, "status">): boolean {
  return status === "sending" || status === "offline";
}

/** The earlier message to the same session that a message must wait for. */
export function findAhead(entries: readonly Outgoing[], entry: Outgoing): Outgoing | undefined {
  if (entry.action.kind !== "message") return undefined;

  const { sessionId } = entry.action;
  return entries
    .slice(0, entries.indexOf(entry))
    .find(({ action }) => action.kind === "message" && action.sessionId === sessionId);
}

function isStale({ at }: Outgoing): boolean {
  return Date.now() - at > STALE_MS;
}

function isRepeatable(action: Action): boolean {
  return action.kind !== "request" || action.repeatable;
}

function isSameAction(a: Action, b: Action): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
