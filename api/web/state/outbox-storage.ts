// The outbox in the browser's storage. Each action has an item of its own in local storage, which
// is written before the tap that made it returns. Files are too large for that, and go to IndexedDB.
import { del, get, set } from "idb-keyval";
import type { Outgoing } from "./outgoing.ts";
import { PAGE_URL } from "./page-url.ts";

const PREFIX = `chi.outbox ${PAGE_URL} `;
const OWNER_KEY = "chi.outbox-owner";

export interface StoredOutgoing extends Omit<Outgoing, "files"> {
  fileCount: number;
  /** The tab that sends it, and its sign-in. An idempotency key holds for one token only. */
  owner: string;
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
export function createKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Names this tab. The name outlasts a reload, and ends with the tab. */
export function getTabId(): string {
  const id = sessionStorage.getItem(OWNER_KEY) ?? createKey();
  sessionStorage.setItem(OWNER_KEY, id);
  return id;
}

/** Returns false if the browser has no room for it. */
export function storeOutgoing({ files, ...outgoing }: Outgoing, owner: string): boolean {
  const stored: StoredOutgoing = { ...outgoing, fileCount: files.length, owner };
  try {
    localStorage.setItem(PREFIX + outgoing.key, JSON.stringify(stored));
    return true;
  } catch (error) {
    if (error instanceof DOMException && error.name === "QuotaExceededError") return false;
    throw error;
  }
}

/** Leaving the page would lose files that are still being stored, so the browser asks first. */
export async function storeFiles(key: string, files: File[]): Promise<void> {
  const askBeforeLeaving = (event: Event): void => event.preventDefault();

  addEventListener("beforeunload", askBeforeLeaving);
  try {
    await set(PREFIX + key, files);
  } finally {
    removeEventListener("beforeunload", askBeforeLeaving);
  }
}

/** Returns none if they were not stored in time, or the browser has dropped them. */
export async function loadFiles({ key, fileCount }: StoredOutgoing): Promise<File[]> {
  if (fileCount === 0) return [];
  return (await get<File[]>(PREFIX + key).catch(reportError)) ?? [];
}

/** What every tab has left in the outbox, oldest first. */
export function listStored(): StoredOutgoing[] {
  return Object.entries(localStorage)
    .filter(([name]) => name.startsWith(PREFIX))
    .map(([, json]): StoredOutgoing => JSON.parse(json))
    .sort((a, b) => a.at - b.at);
}

export function removeStored(key: string, hasFiles: boolean): void {
  localStorage.removeItem(PREFIX + key);
  if (hasFiles) del(PREFIX + key).catch(reportError);
}

export function clearStored(): void {
  for (const { key, fileCount } of listStored()) removeStored(key, fileCount > 0);
}

/** Calls `onRemoved` with the key of each action that another tab sends or discards. */
export function watchRemovals(onRemoved: (key: string) => void, signal: AbortSignal): void {
  const onStorage = ({ key, newValue }: StorageEvent): void => {
    if (key?.startsWith(PREFIX) && newValue === null) onRemoved(key.slice(PREFIX.length));
  };
  addEventListener("storage", onStorage, { signal });
}
