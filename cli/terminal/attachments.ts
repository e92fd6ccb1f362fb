// Finds the files that a message names, and gives them to its session.
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Chi, Download, SendTurnRequest } from "chi-sdk";
import { isChiError } from "../failure.ts";
import { formatSize } from "../io/output.ts";
import { LIMITS } from "../local.ts";
import { type ImageFile, readImage } from "../turns/delivery.ts";
import { findImagePaths, findOtherMentions } from "./mentions.ts";
import type { FileEntry, LookupOptions, ProjectFiles } from "./project-files.ts";

/** A project's file is copied by way of this machine, and the model can read it where it is. */
const MAX_PROJECT_FILE_BYTES = LIMITS.image_bytes;

/** Each takes a request, and a pasted text may have thousands. */
const MAX_MENTIONS = 50;

/** What a message attaches. */
export interface Attachments {
  /** Images of this machine. */
  localImages: ImageFile[];
  projectImages: FileEntry[];
  projectFiles: FileEntry[];
}

export interface Uploads {
  fields: Pick<SendTurnRequest, "images" | "files">;
  /** A sentence for each file that the message only names, since it could not be attached. */
  warnings: string[];
}

export const NO_ATTACHMENTS: Attachments = { localImages: [], projectImages: [], projectFiles: [] };

/**
 * Looks up what a message names. An image is this machine's if it is here, and otherwise the
 * project's; a missing one throws. Any other `@word` is the project's file, or else only a word.
 */
export async function findAttachments(
  message: string,
  { home, project }: { home: string; project: ProjectFiles },
  options: LookupOptions,
): Promise<Attachments> {
  const found: Attachments = { localImages: [], projectImages: [], projectFiles: [] };

  const imagePaths = findImagePaths(message, home);
  if (imagePaths.length > LIMITS.images_per_turn) {
    throw new Error(`A message takes at most ${LIMITS.images_per_turn} images.`);
  }

  for (const path of imagePaths) {
    const entry = existsSync(path) ? undefined : await project.find(path, options);
    if (entry) found.projectImages.push(entry);
    else found.localImages.push(readImage(path));
  }

  const mentions = findOtherMentions(message).slice(0, MAX_MENTIONS);
  for (const entry of await Promise.all(mentions.map((path) => project.find(path, options)))) {
    const isNew = !found.projectFiles.some(({ path }) => path === entry?.path);
    if (entry && isNew) found.projectFiles.push(entry);
  }

  if (found.projectFiles.length > LIMITS.files_per_turn) {
    throw new Error(`A message takes at most ${LIMITS.files_per_turn} files.`);
  }
  return found;
}

export function hasAttachments(attachments: Attachments): boolean {
  return hasImages(attachments) || attachments.projectFiles.length > 0;
}

export function hasImages({ localImages, projectImages }: Attachments): boolean {
  return localImages.length + projectImages.length > 0;
}

/** Stores the attachments in a session, and returns the fields with which a send takes them. */
export async function uploadAttachments(
  chi: Chi,
  id: string,
  { localImages, projectImages, projectFiles }: Attachments,
  signal: AbortSignal,
): Promise<Uploads> {
  const images: string[] = [];
  const files: string[] = [];
  const warnings: string[] = [];

  const download = ({ path }: FileEntry): Promise<Download> =>
    chi.download("/v1/sessions/{id}/files/content", { path: { id }, query: { path }, signal });

  async function addImage({ path, bytes }: ImageFile): Promise<void> {
    images.push((await chi.uploadImage(id, bytes, { name: posix.basename(path), signal })).id);
  }

  async function addFile(entry: FileEntry): Promise<void> {
    const bytes = await buffer((await download(entry)).body);
    files.push((await chi.uploadAttachment(id, bytes, { name: entry.name, signal })).id);
  }

  for (const image of localImages) await addImage(image);

  for (const entry of projectImages) {
    if (isTooLarge(entry)) throw new Error(describeTooLarge(entry));
    await addImage({ path: entry.path, bytes: await buffer((await download(entry)).body) });
  }

  for (const entry of projectFiles) {
    const refusal = isTooLarge(entry)
      ? describeTooLarge(entry)
      : await addFile(entry).catch(describeRefusal);
    if (refusal) warnings.push(`Named, but not attached: ${refusal}`);
  }

  // A server of release 0.1.0 refuses `files`, even when it is empty.
  const fields = { ...(images.length > 0 && { images }), ...(files.length > 0 && { files }) };
  return { fields, warnings };
}

function isTooLarge({ bytes = 0 }: FileEntry): boolean {
  return bytes > MAX_PROJECT_FILE_BYTES;
}

function describeTooLarge({ path }: FileEntry): string {
  return `"${path}" is over ${formatSize(MAX_PROJECT_FILE_BYTES)}.`;
}

/** A file may be secret, or missing from a new worktree. Any other failure is thrown again. */
function describeRefusal(error: unknown): string {
  if (isChiError(error, "forbidden", "not_found", "bad_path")) return error.message;
  throw error;
}
