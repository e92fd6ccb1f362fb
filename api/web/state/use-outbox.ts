import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { useObserved } from "./observable.ts";
import type { Outbox } from "./outbox.ts";

export const OutboxContext = createContext<Outbox | undefined>(undefined);

/** The page's outbox. The view is drawn again whenever it changes. */
export function useOutbox(): Outbox {
  const outbox = useContext(OutboxContext);
  if (!outbox) throw new Error("This view belongs inside a page that is signed in.");

  useObserved(outbox);
  return outbox;
}
