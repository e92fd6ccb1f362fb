// Turns an editor's prompt, a list of blocks, into one message with its images and files.
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { ContentBlock, EmbeddedResourceResource } from "@agentclientprotocol/sdk";
import type { Chi, FileContent, SendTurnRequest } from "chi-sdk";
import { checkUpload, readUpload } from "../io/streamed-file.ts";
import { LIMITS } from "../local.ts";
import { fence } from "./content.ts";
import { invalidParams } from "./errors.ts";
import type { SessionPaths } from "./folders.ts";

/** The types that models see. Any other, such as SVG, is attached as a file. */
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/i;

/** A message whose images and files have yet to be uploaded. */
export class Prompt {
  /** What was typed, with each mention of a file in its place. */
  #text = "";
  readonly #quotes: string[] = [];
  readonly #images: Array<{ name: string; bytes: Uint8Array }> = [];
  readonly #files: Array<{ name: string; content: FileContent }> = [];
  readonly #mayBeCommand: boolean;

  /** Throws if the blocks cannot be sent. */
  constructor(
    blocks: ContentBlock[],
    private readonly paths: SessionPaths,
  ) {
    for (const [index, block] of blocks.entries()) this.#add(block, blocks[index - 1]);

    if (!this.hasUploads && this.text.trim() === "") throw invalidParams("The prompt is empty.");
    checkCount(this.#images.length, LIMITS.images_per_turn, "images");
    checkCount(this.#files.length, LIMITS.files_per_turn, "files");

    // What an editor adds to `!CMD`, such as a file's content, must never reach a shell.
    const [first, ...others] = blocks;
    const typed = first?.type === "text" ? first.text.trimStart() : "";
    this.#mayBeCommand = typed.startsWith("/") || (typed.startsWith("!") && others.length === 0);
  }

  get text(): string {
    return [this.#text, ...this.#quotes].join("\n\n");
  }

  get hasUploads(): boolean {
    return this.#images.length + this.#files.length > 0;
  }

  /** Whether it is only words, and so can be the answer to a question. */
  get isPlain(): boolean {
    return !this.hasUploads && !this.#mayBeCommand;
  }

  /** Uploads the images and files, and returns the request that sends them. */
  async upload(chi: Chi, id: string, signal: AbortSignal): Promise<SendTurnRequest> {
    const prompt = this.text.trim() ? this.text : "See the attachment.";
    const request: SendTurnRequest = { prompt, commands: this.#mayBeCommand };

    for (const { name, bytes } of this.#images) {
      const image = await chi.uploadImage(id, bytes, { name, signal });
      request.images = [...(request.images ?? []), image.id];
    }
    for (const { name, content } of this.#files) {
      const file = await chi.uploadAttachment(id, content, { name, signal });
      request.files = [...(request.files ?? []), file.id];
    }
    return request;
  }

  #add(block: ContentBlock, previous: ContentBlock | undefined): void {
    switch (block.type) {
      case "text":
        this.#append(block.text, previous?.type === "text" ? "\n" : " ");
        break;

      case "image":
        this.#images.push({ name: getName(block.uri, "image"), bytes: decode(block.data) });
        break;

      case "resource_link":
        this.#append(this.#addLink(block.uri), " ");
        break;

      case "resource":
        this.#append(this.#addResource(block.resource), " ");
        break;

      default:
        throw invalidParams(`chi takes no ${block.type} in a prompt. Send text, images or files.`);
    }
  }

  #append(text: string, separator: string): void {
    const touches = /\S/.test(this.#text.slice(-1)) && /^\S/.test(text);
    this.#text += touches ? separator + text : text;
  }

  /** Returns the mention of a link. A file that the session cannot reach is attached. */
  #addLink(uri: string): string {
    const file = parseFileUri(uri);
    if (!file) return uri;

    const path = this.paths.toSession(file.path);
    if (path !== undefined) return path + file.fragment;

    checkUpload(file.path);
    const name = basename(file.path);
    this.#files.push({ name, content: readUpload(file.path) });
    return name + file.fragment;
  }

  /** Returns the mention of a resource whose content came with it, as an unsaved buffer's does. */
  #addResource(resource: EmbeddedResourceResource): string {
    if ("text" in resource) {
      const file = parseFileUri(resource.uri);
      const path = file && (this.paths.toSession(file.path) ?? file.path) + file.fragment;
      const mention = path ?? resource.uri;

      this.#quotes.push(`${mention}, as the editor has it:\n${fence(resource.text)}`);
      return mention;
    }

    const name = getName(resource.uri, "attachment");
    const bytes = decode(resource.blob);
    if (IMAGE_TYPES.test(resource.mimeType ?? "")) this.#images.push({ name, bytes });
    else this.#files.push({ name, content: bytes });
    return name;
  }
}

/** The fragment names a selection, such as `#L10:20`. */
function parseFileUri(uri: string): { path: string; fragment: string } | undefined {
  const url = URL.parse(uri);
  if (url?.protocol !== "file:" || url.host !== "") return undefined;

  // Some editors do not escape a path, and a bare `%` in it cannot be decoded.
  url.pathname = url.pathname.replace(/%(?![\da-f]{2})/gi, "%25");
  return { path: fileURLToPath(url), fragment: url.hash };
}

function getName(uri: string | null | undefined, fallback: string): string {
  const path = parseFileUri(uri ?? "")?.path;
  return path ? basename(path) : fallback;
}

function decode(base64: string): Uint8Array {
  // Node skips what is not base64, which would store something else than was sent.
  if (/[^\w+/=\s-]/.test(base64)) throw invalidParams("An image or a file is not in base64.");
  return Buffer.from(base64, "base64");
}

function checkCount(count: number, limit: number, what: string): void {
  if (count > limit) throw invalidParams(`A prompt takes at most ${limit} ${what}, not ${count}.`);
}
