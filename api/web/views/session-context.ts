import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Client } from "../state/account.ts";

export interface OpenSession extends Client {
  /** As the SDK's calls take it. */
  path: { id: string };
}

export const SessionContext = createContext<OpenSession | undefined>(undefined);

/** The session that a view is part of. */
export function useSession(): OpenSession {
  const open = useContext(SessionContext);
  if (!open) throw new Error("This view belongs inside a session's.");
  return open;
}
