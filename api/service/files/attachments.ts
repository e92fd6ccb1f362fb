// Files that go with a message. Each is a blob of its session, with its description beside it.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { link, mkdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { hasErrorCode } from "../../base/errors.ts";
import type { EventDraft } from "../../contract/events.ts";
import { AttachedFile, type Attachment } from "../../contract/files.ts";
import { Refusal } from "../../contract/refusal.ts";
import { blobFolder, blobPath } from "../../store/blobs.ts";
import { readIfPresent, replaceFileAsync } from "../../store/durable.ts";
import type { Store } from "../../store/store.ts";
import { fillSpool, hashSpool, withSpool } from "./spool.ts";

/** It starts with the session that took the upload, so that a new session can find it. */
const ATTACHMENT_ID = /^([0-9a-f-]{36})_[0-9a-f]{32}$/;

/** Stores an upload with a session. */
export function addAttachment(
  store: Store,
  sessionId: string,
  givenName: string | undefined,
  body: AsyncIterable<Uint8Array>,
): Promise<Attachment> {
  const name = basename(givenName ?? "") || "attachment";

  return withSpool(store.stateDir, async (spool) => {
    await fillSpool(spool, body);
    await spool.handle.chmod(0o400);
    await spool.handle.datasync();

    const sha256 = await hashSpool(spool);
    const { size: bytes } = await spool.handle.stat();
    const key = createHash("sha256").update(sha256).update(name).digest("hex").slice(0, 32);
    const id = `${sessionId}_${key}`;

    await keepAttachment(store, sessionId, { id, name, bytes, sha256, path: spool.path });
    return { id, name, bytes };
  });
}

/** Returns a session's attachments for an order, or refuses an id that it does not have. */
export function getAttachments(
  store: Store,
  sessionId: string,
  ids: string[] | undefined,
): AttachedFile[] | undefined {
  return ids?.length ? ids.map((id) => getAttachment(store, sessionId, id)) : undefined;
}

/** Returns attachments from the sessions that they were uploaded to, or refuses an unknown id. */
export function findUploads(
  store: Store,
  ids: string[] = [],
  isVisible: (sessionId: string) => boolean = () => true,
): AttachedFile[] {
  return ids.map((id) => {
    const sessionId = ATTACHMENT_ID.exec(id)?.[1];
    if (sessionId === undefined || !store.has(sessionId)) throw createUnknownError(id);
    if (!isVisible(sessionId)) throw createUnknownError(id);

    return getAttachment(store, sessionId, id);
  });
}

/** Gives a new session those attachments, and returns them for its first order. */
export async function adoptUploads(
  store: Store,
  sessionId: string,
  ids: string[] | undefined,
): Promise<AttachedFile[] | undefined> {
  // A repeated request finds them here, even if the session that they came from is gone.
  const sessionDir = store.sessionDir(sessionId);
  const lacking = ids?.filter((id) => !existsSync(descriptionPath(sessionDir, id)));

  for (const file of findUploads(store, lacking)) await keepAttachment(store, sessionId, file);
  return getAttachments(store, sessionId, ids);
}

/** Points the attachments of a copied event at the copies in the session that it goes to. */
export function relocateAttachments(event: EventDraft, sessionDir: string): EventDraft {
  // An imported event is unchecked in the fields that its type does not have.
  if (!("message" in event) || !Array.isArray(event.message?.files)) return event;

  const files = event.message.files.map((file) => locateIn(sessionDir, Object(file)));
  return { ...event, message: { ...event.message, files } };
}

function getAttachment(store: Store, sessionId: string, id: string): AttachedFile {
  const sessionDir = store.sessionDir(sessionId);
  const text = ATTACHMENT_ID.test(id) ? readIfPresent(descriptionPath(sessionDir, id)) : undefined;
  if (text === undefined) throw createUnknownError(id);

  return locateIn(sessionDir, AttachedFile.parse(JSON.parse(text)));
}

/** Gives a session the attachment whose content is at `file.path`. */
async function keepAttachment(store: Store, sessionId: string, file: AttachedFile): Promise<void> {
  const sessionDir = store.sessionDir(sessionId);
  const kept = locateIn(sessionDir, file);

  try {
    await mkdir(blobFolder(sessionDir), { mode: 0o700 }).catch(ignoreExisting);
    await link(file.path, kept.path).catch(ignoreExisting);
  } catch (error) {
    if (!hasErrorCode(error, "ENOENT")) throw error;
    throw new Refusal("not_found", "The session was deleted while its file was being attached.");
  }

  await replaceFileAsync(descriptionPath(sessionDir, file.id), JSON.stringify(kept));
}

function locateIn(sessionDir: string, file: AttachedFile): AttachedFile {
  return { ...file, path: blobPath(sessionDir, file.sha256) };
}

function descriptionPath(sessionDir: string, id: string): string {
  return join(blobFolder(sessionDir), `${id}.attachment`);
}

function ignoreExisting(error: unknown): void {
  if (!hasErrorCode(error, "EEXIST")) throw error;
}

function createUnknownError(id: string): Refusal {
  return new Refusal(
    "bad_attachment",
    `There is no attachment ${JSON.stringify(id)} here. \`files\` takes the ids that uploads to ` +
      "the session's `attachments` returned.",
  );
}
