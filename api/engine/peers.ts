import type { EventDraft } from "../contract/events.ts";
import type { Outcome } from "../contract/turns.ts";
import type { Order } from "../session/orders.ts";
import type { WaitPoint } from "../session/outcome.ts";
import type { Accepted, SessionState } from "../session/state.ts";
import type { SessionIndex } from "../store/session-index.ts";
import type { Store } from "../store/store.ts";

/** What a worker says of an order that it has carried out. */
export interface OrderResult extends Accepted {
  restart?: { from_version: string; version: string; deferred: boolean };
}

export interface WaitOptions {
  seconds: number;
  signal?: AbortSignal;
  /** Start a worker if the session has work and none. */
  wake: boolean;
  /**
   * This process has just had an order answered, so what the worker has told it is recent enough
   * to start from.
   */
  justOrdered?: boolean;
}

/** A child session to create. It inherits from `parent` what is not given here. */
export interface DelegateRequest {
  id: string;
  parent: SessionState;
  /** An absolute path in the parent's repository, or in one of its worktrees. */
  dir: string;
  model?: string;
  toolkit?: string;
  /** Whether it gets a worktree of its own. */
  worktree?: boolean;
  /** Returns the child's first events. It is called last, once all else has been accepted. */
  prepareEvents(): EventDraft[] | Promise<EventDraft[]>;
}

/** Any session of the store, whichever worker holds it. */
export interface Peers {
  readonly store: Store;
  readonly index: SessionIndex;
  /** Wakes the session if need be. The order takes effect once, even if a worker dies on it. */
  order(id: string, order: Order): Promise<OrderResult>;
  /** Waits for an ending or a question. With no cursor, it waits from now. */
  wait(id: string, point: Partial<WaitPoint>, options: WaitOptions): Promise<Outcome>;
  /** Calls back whenever the session may have changed, until the returned function is called. */
  watch(id: string, onChange: () => void, options: { wake: boolean }): () => void;
}
