import type { Store } from "./store.ts";

/** The session that continues this one. One that was deleted, or that a crash kept from being made, does not count. */
export function nextLink(store: Store, id: string): string | undefined {
  const next = store.view(id).state.setup.continued_by;
  return next !== undefined && store.has(next) ? next : undefined;
}

/** The newest session of the chain that this one is in. */
export function lastLink(store: Store, id: string): string {
  const seen = new Set([id]);
  let last = id;
  // Imported logs could form a ring.
  for (let next = nextLink(store, last); next && !seen.has(next); next = nextLink(store, last)) {
    seen.add(next);
    last = next;
  }
  return last;
}
