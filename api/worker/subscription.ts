import { isOutOfDescriptors } from "../base/descriptors.ts";
import type { Logger } from "../base/logger.ts";
import { Refusal } from "../contract/refusal.ts";
import { needsWorker } from "../session/busy.ts";
import type { SessionView } from "../store/session-view.ts";
import type { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { applyDelta, type LiveText } from "./live-text.ts";
import type { SessionNews } from "./protocol.ts";

const MAX_WAKE_PAUSE_MS = 30_000;

export interface Watcher {
  /** Called with the session as it is now, or with why it cannot be read any more. */
  changed(view: SessionView | Error, live?: LiveText): void;
  /** Start a worker whenever the session has work and none. */
  wake: boolean;
  /** Also call back for each piece of live text. */
  deltas?: boolean;
}

export interface SubscriptionServices {
  store: Store;
  dispatcher: Dispatcher;
  log: Logger;
  /** Called when only the journal can tell which worker holds the session. */
  watchJournal(): void;
}

/**
 * One session that somebody in this process is watching. It stays connected to whichever worker
 * holds the session.
 */
export class Subscription {
  worker?: WorkerConnection;

  private readonly watchers = new Set<Watcher>();
  private view?: SessionView;
  private live?: LiveText;
  private receivesDeltas = false;

  private isAttaching = false;
  private mustAttachAgain = false;
  private wakePauseMs = 0;
  private wakeTimer?: NodeJS.Timeout;

  constructor(
    private readonly id: string,
    private readonly services: SubscriptionServices,
  ) {}

  get hasWatchers(): boolean {
    return this.watchers.size > 0;
  }

  /** Whether its worker has spoken of the session, and so will tell when it lets go. */
  get isAttachedToOwner(): boolean {
    const owner = this.services.dispatcher.owners.get(this.id);
    return owner !== undefined && owner === this.worker;
  }

  add(watcher: Watcher): void {
    this.watchers.add(watcher);

    if (this.worker) queueMicrotask(() => this.notify(this.getSyncedSize(), [watcher]));
    else this.attach();
    this.updateDeltaRequest();
  }

  remove(watcher: Watcher): void {
    this.watchers.delete(watcher);

    this.updateDeltaRequest();
    if (!this.hasWatchers) clearTimeout(this.wakeTimer);
  }

  handleNews(worker: WorkerConnection, news: SessionNews): void {
    if (worker !== this.worker) {
      // A release counts too: an attach that is under way may be about to settle on that worker.
      if (news.op === "appended" || news.op === "released") this.attach();
      return;
    }

    switch (news.op) {
      case "released":
        this.reattach();
        break;

      case "appended":
        this.wakePauseMs = 0;
        this.notify(news.size);
        break;

      case "delta":
        this.handleDelta(news);
        break;
    }
  }

  /** Looks for another worker, after this one has let go or died. */
  reattach(): void {
    this.setWorker(undefined);
    this.attach();
  }

  /** Looks for the session's worker, starts one if that is called for, and tells the watchers. */
  attach(): void {
    this.mustAttachAgain = this.isAttaching;
    if (this.isAttaching) return;

    this.isAttaching = true;
    this.connect()
      .catch((error) => {
        const isDeleted = error instanceof Refusal && error.code === "not_found";
        if (isDeleted) return;
        this.services.log.warn({ session: this.id, err: error }, "cannot wake a session");
        this.attachLater();
      })
      .finally(() => {
        this.isAttaching = false;
        if (this.mustAttachAgain && this.hasWatchers) this.attach();
      });
  }

  private async connect(): Promise<void> {
    const { dispatcher, watchJournal } = this.services;

    const worker = await dispatcher.connectToOwner(this.id);
    if (worker !== this.worker) this.setWorker(worker?.isOpen ? worker : undefined);

    // Until it has been heard from, a worker may let go unnoticed. The journal tells of that too.
    if (!this.isAttachedToOwner) watchJournal();

    this.notify(this.getSyncedSize());
    this.updateDeltaRequest();
    if (this.shouldWake()) await this.wake();
  }

  private shouldWake(): boolean {
    if (this.worker || this.wakeTimer) return false;
    if (!this.view || !needsWorker(this.view.state)) return false;

    return [...this.watchers].some((watcher) => watcher.wake);
  }

  private async wake(): Promise<void> {
    // The wake may fail, or its worker die at once.
    this.attachLater();

    await this.services.dispatcher.order(this.id, { type: "wake" });
    this.mustAttachAgain = true;
  }

  /** Tries again after a pause, which grows until the session's worker writes something. */
  private attachLater(): void {
    if (this.wakeTimer || !this.hasWatchers) return;

    this.wakePauseMs = Math.min(this.wakePauseMs * 2 + 50, MAX_WAKE_PAUSE_MS);
    this.wakeTimer = setTimeout(() => {
      this.wakeTimer = undefined;
      this.attach();
    }, this.wakePauseMs);
  }

  private setWorker(worker: WorkerConnection | undefined): void {
    this.worker = worker;
    this.live = undefined;
    this.receivesDeltas = false;
  }

  private getSyncedSize(): number | undefined {
    return this.isAttachedToOwner ? this.services.dispatcher.getSyncedSize(this.id) : undefined;
  }

  /** Has the worker send live text for as long as a watcher wants it. */
  private updateDeltaRequest(): void {
    const isWanted = [...this.watchers].some((watcher) => watcher.deltas);
    if (!this.worker || isWanted === this.receivesDeltas) return;

    this.worker.requestDeltas(this.id, isWanted);
    this.receivesDeltas = isWanted;
    this.live = undefined;
  }

  private handleDelta({ since, delta }: Extract<SessionNews, { op: "delta" }>): void {
    if (!this.view) return;

    this.live = applyDelta(this.live, since, delta);
    for (const watcher of this.watchers) {
      if (watcher.deltas) watcher.changed(this.view, this.live);
    }
  }

  private notify(syncedSize?: number, watchers: Iterable<Watcher> = this.watchers): void {
    const view = this.readView(syncedSize);
    if (isOutOfDescriptors(view)) {
      this.attachLater();
      return;
    }

    this.view = view instanceof Error ? undefined : view;

    // One watcher may remove another.
    for (const watcher of [...watchers]) {
      if (this.watchers.has(watcher)) watcher.changed(view, this.live);
    }
  }

  private readView(syncedSize: number | undefined): SessionView | Error {
    try {
      return this.services.store.view(this.id, syncedSize);
    } catch (error) {
      return error instanceof Error ? error : new Error(String(error));
    }
  }
}
