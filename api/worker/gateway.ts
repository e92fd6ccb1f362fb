import type { Env } from "../base/env.ts";
import type { Logger } from "../base/logger.ts";
import type { Outcome } from "../contract/turns.ts";
import type { OrderResult, Peers, WaitOptions } from "../engine/peers.ts";
import type { Order } from "../session/orders.ts";
import { getOutcome, type WaitPoint } from "../session/outcome.ts";
import { findOwner, type Owner } from "../store/owner.ts";
import { SessionIndex } from "../store/session-index.ts";
import { Store } from "../store/store.ts";
import type { WorkerConnection } from "./connection.ts";
import { Dispatcher } from "./dispatcher.ts";
import { Pool } from "./pool.ts";
import type { SessionNews } from "./protocol.ts";
import { Subscription, type Watcher } from "./subscription.ts";

/** Every turn writes to the journal in a burst, which is read at most once in this time. */
const JOURNAL_THROTTLE_MS = 25;

/**
 * A process's way to every session. It reads them from the store, and has their workers change
 * them.
 */
export class WorkerGateway implements Peers {
  readonly store: Store;
  readonly index: SessionIndex;
  readonly pool: Pool;

  private readonly dispatcher: Dispatcher;
  private readonly subscriptions = new Map<string, Subscription>();
  private readonly journalListeners = new Set<() => void>();
  private unwatchJournal?: () => void;
  private isClosed = false;

  constructor(
    env: Env,
    stateDir: string,
    private readonly log: Logger,
  ) {
    this.store = new Store(stateDir);
    this.index = new SessionIndex(this.store);
    this.pool = new Pool(env, stateDir, {
      message: (worker, news) => this.handleNews(worker, news),
      closed: (worker) => this.handleDisconnect(worker),
      frozen: ({ pid, path }) => log.warn({ worker: pid, socket: path }, "a worker is frozen"),
    });
    this.dispatcher = new Dispatcher(this.store, this.pool);
  }

  order(id: string, order: Order): Promise<OrderResult> {
    return this.dispatcher.order(id, order);
  }

  /** Returns the live worker that holds a session, if one does. */
  findOwner(id: string): Owner | undefined {
    return findOwner(this.store.sessionDir(id), this.dispatcher.owners.get(id)?.pid);
  }

  keepAsleep<T>(id: string, work: () => Promise<T>): Promise<T> {
    return this.dispatcher.keepAsleep(id, work);
  }

  watch(id: string, onChange: () => void, { wake }: { wake: boolean }): () => void {
    return this.follow(id, { changed: onChange, wake });
  }

  /**
   * Calls a watcher soon, though never at once, and then at each change of the session. Returns a
   * function that ends the calls.
   */
  follow(id: string, watcher: Watcher): () => void {
    const subscription = this.subscriptions.get(id) ?? this.subscribe(id);
    subscription.add(watcher);

    return () => {
      subscription.remove(watcher);
      if (subscription.hasWatchers || this.subscriptions.get(id) !== subscription) return;

      this.subscriptions.delete(id);
      this.store.pinned.delete(id);
    };
  }

  wait(id: string, from: Partial<WaitPoint>, options: WaitOptions): Promise<Outcome> {
    const { seconds, signal, wake, justOrdered } = options;
    const now = this.store.view(id, justOrdered ? this.dispatcher.getSyncedSize(id) : undefined);
    const point = { turn_id: from.turn_id, cursor: from.cursor ?? now.state.cursor };

    let outcome = getOutcome(now, point);
    if (outcome.status !== "running" || signal?.aborted) return Promise.resolve(outcome);

    return new Promise((resolve, reject) => {
      const timer = setTimeout(finish, seconds * 1000);
      signal?.addEventListener("abort", finish);

      const unfollow = this.follow(id, {
        wake,
        changed(view) {
          if (view instanceof Error) {
            cleanUp();
            return reject(view);
          }

          outcome = getOutcome(view, point);
          if (outcome.status !== "running") finish();
        },
      });

      function finish(): void {
        cleanUp();
        resolve(outcome);
      }

      function cleanUp(): void {
        clearTimeout(timer);
        signal?.removeEventListener("abort", finish);
        unfollow();
      }
    });
  }

  /** Calls back whenever any session may have changed, until the returned function is called. */
  onAnyChange(listener: () => void): () => void {
    this.watchJournal();
    this.journalListeners.add(listener);
    return () => this.journalListeners.delete(listener);
  }

  /** Closes this process's connections. Workers and their turns go on. */
  close(): void {
    this.isClosed = true;
    this.unwatchJournal?.();
    this.pool.close();
  }

  private subscribe(id: string): Subscription {
    const { store, dispatcher, log } = this;
    const watchJournal = (): void => this.watchJournal();
    const subscription = new Subscription(id, { store, dispatcher, log, watchJournal });

    this.subscriptions.set(id, subscription);
    store.pinned.add(id);
    return subscription;
  }

  private handleNews(worker: WorkerConnection, news: SessionNews): void {
    // A newer worker may say things that are about no session.
    const id = news.session;
    if (id === undefined) return;

    if (news.op === "appended") this.store.markSynced(id, news.size);

    const { owners } = this.dispatcher;
    if (news.op !== "released") owners.set(id, worker);
    else if (owners.get(id) === worker) owners.delete(id);

    this.subscriptions.get(id)?.handleNews(worker, news);
  }

  private handleDisconnect(worker: WorkerConnection): void {
    if (this.isClosed) return;

    for (const [id, owner] of this.dispatcher.owners) {
      if (owner !== worker) continue;
      this.dispatcher.owners.delete(id);

      // The worker may have died between writing to the log and to the journal.
      this.store.journal.record(id);
    }

    for (const subscription of this.subscriptions.values()) {
      if (subscription.worker === worker) subscription.reattach();
    }
  }

  private watchJournal(): void {
    if (this.unwatchJournal || this.isClosed) return;

    const readChanges = this.store.journal.createReader();
    const onWrite = throttle(JOURNAL_THROTTLE_MS, () => {
      if (!this.isClosed) this.handleJournal(readChanges());
    });
    this.unwatchJournal = this.store.journal.watch(onWrite);

    // A worker may have taken a followed session just before the watch began.
    setImmediate(() => {
      for (const subscription of this.subscriptions.values()) subscription.attach();
    });
  }

  private handleJournal(changed: Iterable<string> | "all"): void {
    for (const id of changed === "all" ? this.subscriptions.keys() : changed) {
      const subscription = this.subscriptions.get(id);

      // A worker that is known to hold the session tells of its changes itself.
      if (subscription && !subscription.isAttachedToOwner) subscription.attach();
    }

    for (const listener of this.journalListeners) listener();
  }
}

/** The first call runs `work` at once. All calls in the next `ms` run it once more, afterwards. */
function throttle(ms: number, work: () => void): () => void {
  let isWaiting = false;
  let wasCalled = false;

  return function call(): void {
    wasCalled = isWaiting;
    if (isWaiting) return;

    isWaiting = true;
    setTimeout(() => {
      isWaiting = false;
      if (wasCalled) call();
    }, ms).unref();
    work();
  };
}
