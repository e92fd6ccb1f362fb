// A chain is a line of sessions, each of which continues the one before with a fresh context.
import type { Store } from "./store.ts";

/**
 * The session that continues this one. One that was deleted, or that a crash kept from being
 * created, does not count.
 */
export function nextLink(store: Store, id: string): string | undefined {
  const next = store.view(id).state.setup.continued_by;
  if (next === undefined || !store.has(next)) return undefined;
  return next;
}

/** The newest session of the chain that this one is in. */
export function lastLink(store: Store, id: string): string {
  // Imported logs could form a ring.
  const seen = new Set<string>();

  let last = id;
  for (;;) {
    seen.add(last);
    const next = nextLink(store, last);
    if (!next || seen.has(next)) return last;
    last = next;
  }
}
