import { ChiError } from "chi-sdk";
import { useRef, useState } from "preact/hooks";

export interface Outgoing {
  text: string;
  files: File[];
  /** The same for each try at sending the same message, so that it arrives once. */
  key: string;
}

export interface Draft {
  text: string;
  files: File[];
  setText(text: string): void;
  setFiles(files: File[]): void;
  /** What was sent leaves the draft only once `deliver` has succeeded. */
  send(deliver: (message: Outgoing) => Promise<unknown>): Promise<void>;
}

// `crypto.randomUUID` is missing on a page that is served over plain HTTP.
const newKey = (): string => crypto.getRandomValues(new Uint32Array(4)).join("-");

const storageKeyOf = (name: string): string => `chi.draft ${name}`;
export const storedDraft = (name: string): string =>
  sessionStorage.getItem(storageKeyOf(name)) ?? "";

/** A message that is being written. Its text outlives a reload, and a visit to another session. */
export function useDraft(name: string): Draft {
  const storageKey = storageKeyOf(name);
  const [text, showText] = useState(() => storedDraft(name));
  const [files, setFiles] = useState<File[]>([]);
  const latest = useRef(text);
  const unsure = useRef<Outgoing | undefined>(undefined);

  const setText = (next: string): void => {
    latest.current = next;
    showText(next);
    // The browser's storage holds a few megabytes in all.
    if (next === "" || next.length > 500_000) sessionStorage.removeItem(storageKey);
    else sessionStorage.setItem(storageKey, next);
  };
  const send = async (deliver: (message: Outgoing) => Promise<unknown>): Promise<void> => {
    const sent = latest.current;
    const again =
      unsure.current?.text === sent && unsure.current.files === files ? unsure.current : undefined;
    unsure.current = again ?? { text: sent, files, key: newKey() };
    try {
      await deliver(unsure.current);
    } catch (error) {
      if (error instanceof ChiError && error.problem) unsure.current = undefined;
      throw error;
    }
    unsure.current = undefined;
    if (latest.current.startsWith(sent)) setText(latest.current.slice(sent.length));
    setFiles((now) => now.filter((file) => !files.includes(file)));
  };
  return { text, files, setText, setFiles, send };
}
