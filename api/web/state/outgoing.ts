// What the page can ask of the server, as data that can be stored, and how each kind is sent.
import type { Chi, CreateSessionRequest, Schemas, Session } from "chi-sdk";

export interface MessageAction {
  kind: "message";
  sessionId: string;
  text: string;
  delivery?: Schemas["Delivery"];
  /** False keeps a text that begins with `/` or `!` from being run as a command. */
  commands?: boolean;
  /** The ids that the server gave to the files that have been uploaded so far, in their order. */
  uploads: string[];
}

export interface StartAction {
  kind: "start";
  settings: Omit<CreateSessionRequest, "prompt">;
  text: string;
}

export interface RequestAction {
  kind: "request";
  method: string;
  route: string;
  input: { path?: Record<string, string>; query?: unknown; body?: unknown };
  /** It does no harm if it arrives twice, so it is retried without asking. */
  repeatable: boolean;
}

export type Action = MessageAction | StartAction | RequestAction;

/**
 * - `sending`: it is on its way, or behind an earlier message.
 * - `offline`: the server cannot be reached, and it is tried until it can.
 * - `held`: it is not tried again until the person says so.
 * - `refused`: the server said no.
 */
type OutgoingStatus = "sending" | "offline" | "held" | "refused";

/** An action that the server has not yet confirmed. */
export interface Outgoing {
  /** Its idempotency key. */
  key: string;
  action: Action;
  /** What the person chose, in the words of its button. */
  label: string;
  /** What it acts on. The outbox holds one action for a subject. */
  subject?: string;
  files: File[];
  status: OutgoingStatus;
  /** Why it is held or was refused. */
  problem?: string;
  /** A try got no response, so the server may have acted on it. */
  mayHaveArrived?: boolean;
  /** When the person asked for it, in milliseconds. */
  at: number;
}

export interface Attempt {
  idempotencyKey: string;
  signal: AbortSignal;
  /** The outbox does the retrying, as it must know of each failure. */
  patience: 0;
}

/** Whether the model is shown a file as a picture. Browsers give HEIC files no type. */
export function isImage({ type, name }: File): boolean {
  return /^image\/(png|jpeg|gif|webp|avif|hei[cf]|tiff)/.test(type) || /\.hei[cf]$/i.test(name);
}

/** Stores one of a message's files with its session, and returns its id. */
export async function uploadFile(
  chi: Chi,
  sessionId: string,
  file: File,
  signal: AbortSignal,
): Promise<string> {
  const options = { name: file.name.slice(-255), signal };
  if (isImage(file)) return (await chi.uploadImage(sessionId, file, options)).id;
  return (await chi.uploadAttachment(sessionId, file, options)).id;
}

/** Sends a message whose files have all been uploaded. */
export function sendMessage(
  chi: Chi,
  { sessionId, text, delivery, commands = true, uploads }: MessageAction,
  files: File[],
  attempt: Attempt,
): Promise<unknown> {
  const areImages = files.map(isImage);
  const images = uploads.filter((_, place) => areImages[place]);
  const others = uploads.filter((_, place) => !areImages[place]);

  const attached = {
    ...(images.length > 0 && { images }),
    ...(others.length > 0 && { files: others }),
  };
  return chi.send(sessionId, { prompt: text, commands, delivery, ...attached }, attempt);
}

/** Creates a session. Files are uploaded to a session, so a message that has some is not sent. */
export async function startSession(
  chi: Chi,
  { settings, text }: StartAction,
  files: File[],
  attempt: Attempt,
): Promise<Session> {
  const first =
    files.length > 0 ? { expects_images: files.some(isImage) } : { prompt: text, commands: true };
  return (await chi.create({ ...settings, ...first }, attempt)).session;
}

/** Makes a call that was checked against the contract's types when it entered the outbox. */
export function sendRequest(
  chi: Chi,
  { method, route, input }: RequestAction,
  attempt: Attempt,
): Promise<unknown> {
  return Reflect.apply(chi.call, chi, [method, route, { ...input, ...attempt }]);
}
