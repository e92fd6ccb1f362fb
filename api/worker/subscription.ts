import type { Logger } from "../base/logger.ts";
import { Refusal } from "../contract/refusal.ts";
import { needsWorker } from "../session/busy.ts";
import type { SessionView } from "../store/session-view.ts";
import type { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { type LiveText, withDelta } from "./live-text.ts";
import type { FromWorker } from "./protocol.ts";

const LONGEST_PAUSE_MS = 30_000;

export interface Watcher {
  /** Called with the session as it is now, or with why it cannot be read any more. */
  changed(view: SessionView | Error, live?: LiveText): void;
  /** Start a worker whenever the session has work and none. */
  wake: boolean;
  deltas?: boolean;
}

export interface FollowServices {
  store: Store;
  dispatcher: Dispatcher;
  log: Logger;
  /** No worker holds the session, so only the journal will tell when one does. */
  needJournal(): void;
}

/** One session that somebody in this process is waiting on. It stays connected to whichever worker holds it. */
export class Subscription {
  readonly watchers = new Set<Watcher>();
  link?: WorkerConnection;
  private view?: SessionView;
  private live?: LiveText;
  private deltasOn = false;
  private attaching = false;
  private again = false;
  private pause = 0;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly id: string,
    private readonly services: FollowServices,
  ) {}

  add(watcher: Watcher): void {
    this.watchers.add(watcher);
    if (this.link) queueMicrotask(() => this.notify(this.vouched(), [watcher]));
    else this.attach();
    this.matchDeltas();
  }

  remove(watcher: Watcher): void {
    this.watchers.delete(watcher);
    this.matchDeltas();
    if (this.watchers.size === 0) clearTimeout(this.retry);
  }

  hear(link: WorkerConnection, message: FromWorker): void {
    if (link !== this.link) {
      // A release counts too: an attach that is under way may be about to settle on that worker.
      if (message.op === "appended" || message.op === "released") this.attach();
    } else if (message.op === "released") this.lose();
    else if (message.op === "appended") {
      this.pause = 0;
      this.notify(message.size);
    } else if (message.op === "delta" && this.view) {
      this.live = withDelta(this.live, message.since, message.delta);
      for (const watcher of this.watchers)
        if (watcher.deltas) watcher.changed(this.view, this.live);
    }
  }

  /** The worker let go, or died. */
  lose(): void {
    [this.link, this.live, this.deltasOn] = [undefined, undefined, false];
    this.attach();
  }

  /** Looks for the session's worker, starting one if that is called for, and tells the watchers what is new. */
  attach(): void {
    this.again = this.attaching;
    if (this.attaching) return;
    this.attaching = true;
    this.connect()
      .catch((error) => {
        if (!(error instanceof Refusal && error.code === "not_found")) {
          this.services.log.warn({ session: this.id, err: error }, "cannot wake a session");
        }
      })
      .finally(() => {
        this.attaching = false;
        if (this.again && this.watchers.size > 0) this.attach();
      });
  }

  private async connect(): Promise<void> {
    const { dispatcher, needJournal } = this.services;
    const link = await dispatcher.owner(this.id);
    // Until it has been heard from, a worker may let go unnoticed; the journal tells of that too.
    if (!link || dispatcher.owners.get(this.id) !== link) needJournal();
    if (link !== this.link)
      [this.link, this.live, this.deltasOn] = [link?.open ? link : undefined, undefined, false];
    this.notify(this.vouched());
    this.matchDeltas();
    const wanted = [...this.watchers].some((watcher) => watcher.wake);
    if (this.link || !wanted || !this.view || !needsWorker(this.view.state) || this.retry) return;
    // Should the wake fail, or its worker die at once, the next try waits longer.
    this.pause = Math.min(this.pause * 2 + 50, LONGEST_PAUSE_MS);
    this.retry = setTimeout(() => {
      this.retry = undefined;
      if (!this.link) this.attach();
    }, this.pause);
    await dispatcher.order(this.id, { type: "wake" });
    this.again = true;
  }

  private vouched(): number | undefined {
    const { dispatcher } = this.services;
    return this.link && dispatcher.owners.get(this.id) === this.link
      ? dispatcher.vouched(this.id)
      : undefined;
  }

  private matchDeltas(): void {
    const wanted = [...this.watchers].some((watcher) => watcher.deltas);
    if (!this.link || wanted === this.deltasOn) return;
    this.link.wantDeltas(this.id, wanted);
    this.deltasOn = wanted;
    this.live = undefined;
  }

  private notify(synced?: number, watchers: Iterable<Watcher> = this.watchers): void {
    let news: SessionView | Error;
    try {
      news = this.services.store.view(this.id, synced);
    } catch (error) {
      news = error instanceof Error ? error : new Error(String(error));
    }
    this.view = news instanceof Error ? undefined : news;
    for (const watcher of [...watchers])
      if (this.watchers.has(watcher)) watcher.changed(news, this.live);
  }
}
