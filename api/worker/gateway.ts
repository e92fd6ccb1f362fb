import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Outcome } from "../contract/turns.ts";
import type { Order, OrderResult, Peers, WaitOptions } from "../engine/peers.ts";
import { getOutcome, type WaitPoint } from "../session/outcome.ts";
import { SessionIndex } from "../store/session-index.ts";
import { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Pool } from "./pool.ts";
import type { FromWorker } from "./protocol.ts";
import { Subscription, type Watcher } from "./subscription.ts";

const JOURNAL_BURST_MS = 25;

/** A process's way to every session: it reads them from the store, and has their workers change them. */
export class WorkerGateway implements Peers {
  readonly store: Store;
  readonly index: SessionIndex;
  readonly pool: Pool;
  private readonly dispatcher: Dispatcher;
  private readonly followed = new Map<string, Subscription>();
  private readonly journalListeners = new Set<() => void>();
  private unwatchJournal?: () => void;
  private closed = false;

  constructor(
    env: Env,
    stateDir: string,
    private readonly log: Logger,
  ) {
    this.store = new Store(stateDir);
    this.index = new SessionIndex(this.store);
    this.pool = new Pool(env, stateDir, {
      message: (link, message) => this.hear(link, message),
      closed: (link) => this.lose(link),
    });
    this.dispatcher = new Dispatcher(this.store, this.pool);
  }

  order(id: string, order: Order): Promise<OrderResult> {
    return this.dispatcher.order(id, order);
  }

  watch(id: string, onChange: () => void, { wake }: { wake: boolean }): () => void {
    return this.follow(id, { changed: onChange, wake });
  }

  /** The watcher is called soon, never at once, and then at each change. */
  follow(id: string, watcher: Watcher): () => void {
    const { store, dispatcher, log } = this;
    const followed =
      this.followed.get(id) ??
      new Subscription(id, { store, dispatcher, log, needJournal: () => this.watchJournal() });
    this.followed.set(id, followed);
    store.pinned.add(id);
    followed.add(watcher);
    return () => {
      followed.remove(watcher);
      if (followed.watchers.size > 0 || this.followed.get(id) !== followed) return;
      this.followed.delete(id);
      store.pinned.delete(id);
    };
  }

  wait(
    id: string,
    from: Partial<WaitPoint>,
    { seconds, signal, wake, justOrdered }: WaitOptions,
  ): Promise<Outcome> {
    const now = this.store.view(id, justOrdered ? this.dispatcher.vouched(id) : undefined);
    const point = { turn_id: from.turn_id, cursor: from.cursor ?? now.state.cursor };
    let latest = getOutcome(now, point);
    if (latest.status !== "running" || signal?.aborted) return Promise.resolve(latest);
    return new Promise((resolve, reject) => {
      const finish = (error?: unknown): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", runOut);
        unfollow();
        if (error) reject(error);
        else resolve(latest);
      };
      const runOut = (): void => finish();
      const timer = setTimeout(runOut, seconds * 1000);
      signal?.addEventListener("abort", runOut);
      const unfollow = this.follow(id, {
        wake,
        changed(view) {
          if (view instanceof Error) return finish(view);
          latest = getOutcome(view, point);
          if (latest.status !== "running") finish();
        },
      });
    });
  }

  /** Calls back whenever any session may have changed. */
  onAnyChange(listener: () => void): () => void {
    this.watchJournal();
    this.journalListeners.add(listener);
    return () => this.journalListeners.delete(listener);
  }

  private hear(link: WorkerConnection, message: FromWorker): void {
    if (!("session" in message)) return;
    const { owners } = this.dispatcher;
    if (message.op === "appended") this.store.markSynced(message.session, message.size);
    if (message.op !== "released") owners.set(message.session, link);
    else if (owners.get(message.session) === link) owners.delete(message.session);
    this.followed.get(message.session)?.hear(link, message);
  }

  private lose(link: WorkerConnection): void {
    if (this.closed) return;
    for (const [id, owner] of this.dispatcher.owners) {
      if (owner !== link) continue;
      this.dispatcher.owners.delete(id);
      // The worker may have died between writing to the log and to the journal.
      this.store.journal.record(id);
    }
    for (const followed of this.followed.values()) if (followed.link === link) followed.lose();
  }

  private watchJournal(): void {
    if (this.unwatchJournal || this.closed) return;
    const changes = this.store.journal.createReader();
    const check = (): void => {
      const changed = changes();
      for (const id of changed === "all" ? this.followed.keys() : changed) {
        const followed = this.followed.get(id);
        if (!followed?.link || followed.link !== this.dispatcher.owners.get(id)) followed?.attach();
      }
      for (const listener of this.journalListeners) listener();
    };
    // The first change is looked at at once; a burst of them, as every turn makes, in one more look.
    let burst: NodeJS.Timeout | undefined;
    let missed = false;
    const look = (): void => {
      missed = burst !== undefined;
      if (missed) return;
      burst = setTimeout(() => {
        burst = undefined;
        if (missed && !this.closed) look();
      }, JOURNAL_BURST_MS).unref();
      check();
    };
    this.unwatchJournal = this.store.journal.watch(look);
    // A worker may have taken a followed session just before the watch began.
    setImmediate(() => {
      for (const followed of this.followed.values()) followed.attach();
    });
  }

  close(): void {
    this.closed = true;
    this.unwatchJournal?.();
    this.pool.close();
  }
}
