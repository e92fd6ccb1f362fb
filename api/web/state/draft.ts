import { type Chi, ChiError, type Schemas } from "chi-sdk";
import { useRef, useState } from "preact/hooks";

export interface OutgoingMessage {
  text: string;
  files: File[];
  /** The same for each try at sending the same message, so that it arrives once. */
  key: string;
}

export interface MessageDraft {
  text: string;
  files: File[];
  setText(text: string): void;
  setFiles(files: File[]): void;
  /** What was sent leaves the draft only once `deliver` has succeeded. */
  send(deliver: (message: OutgoingMessage) => Promise<unknown>): Promise<void>;
}

/** The browser's storage holds a few megabytes in all. */
const MAX_STORED_CHARS = 500_000;

/** The text that was last typed under a draft's name, in this tab. */
export function readStoredDraft(name: string): string {
  return sessionStorage.getItem(getStorageKey(name)) ?? "";
}

/** Uploads a message's images, then sends it to a session. */
export async function sendMessage(
  chi: Chi,
  id: string,
  { text, files, key }: OutgoingMessage,
  delivery?: Schemas["Delivery"],
): Promise<void> {
  const images: string[] = [];
  for (const file of files) {
    const image = await chi.uploadImage(id, file, { name: file.name.slice(-255) });
    images.push(image.id);
  }

  const message = { prompt: text, commands: true, delivery, ...(images.length > 0 && { images }) };
  await chi.send(id, message, { idempotencyKey: key });
}

function getStorageKey(name: string): string {
  return `chi.draft ${name}`;
}

/** `crypto.randomUUID` is missing on a page that is served over plain HTTP. */
function createIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** A message that is being written. Its text outlives a reload, and a visit to another session. */
export function useDraft(name: string): MessageDraft {
  const storageKey = getStorageKey(name);
  const [text, showText] = useState(() => readStoredDraft(name));
  const [files, setFiles] = useState<File[]>([]);
  const latest = useRef(text);
  /** The last message, for as long as it is unknown whether the server has it. */
  const unconfirmed = useRef<OutgoingMessage | undefined>(undefined);

  const setText = (next: string): void => {
    latest.current = next;
    showText(next);

    if (next === "" || next.length > MAX_STORED_CHARS) sessionStorage.removeItem(storageKey);
    else sessionStorage.setItem(storageKey, next);
  };

  const send = async (deliver: (message: OutgoingMessage) => Promise<unknown>): Promise<void> => {
    const sent = latest.current;
    const last = unconfirmed.current;
    const isRetry = last?.text === sent && last.files === files;
    unconfirmed.current = isRetry ? last : { text: sent, files, key: createIdempotencyKey() };

    try {
      await deliver(unconfirmed.current);
    } catch (error) {
      if (error instanceof ChiError && error.problem) unconfirmed.current = undefined;
      throw error;
    }
    unconfirmed.current = undefined;
    if (latest.current.startsWith(sent)) setText(latest.current.slice(sent.length));
    setFiles((now) => now.filter((file) => !files.includes(file)));
  };

  return { text, files, setText, setFiles, send };
}
