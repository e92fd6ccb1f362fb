import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { messageOf } from "../../base/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Image } from "../../contract/messages.ts";
import { ingestImage } from "../../images/ingest.ts";
import type { ToolContext, ToolResult } from "../../tools/tool.ts";
import { isWithin } from "../../workspace/folder.ts";
import type { ServerConfig } from "./server-config.ts";

const MAX_IMAGES = 8;
const IMAGE_PATH = /(?<![^\s"'`(])\/[^\s"'`()]{1,1000}\.(?:png|jpe?g|gif|webp)\b/gi;

type ImagePart = { kind: "image"; name?: string; readBytes(): Buffer };
type Part = { kind: "text"; text: string } | ImagePart;

/** Converts a server's result for the model. What cannot be passed on is named in the text. */
export async function toToolResult(
  result: CallToolResult,
  server: ServerConfig,
  context: ToolContext,
): Promise<ToolResult> {
  const parts = result.content.map(toPart);
  const texts = parts.flatMap((part) => (part.kind === "text" ? part.text : []));
  if (server.attachImagePaths && server.address.kind === "stdio") {
    const folders = [server.address.cwd, context.workspace.env.TMPDIR ?? tmpdir()];
    parts.push(...findImageFiles(texts.join("\n"), folders));
  }

  const images: Image[] = [];
  const lines: string[] = [];
  for (const part of parts) {
    lines.push(part.kind === "text" ? part.text : await attachImage(part, images, context));
  }

  const converted: ToolResult = { text: lines.join("\n") || "(no output)", error: result.isError };
  if (images.length > 0) converted.images = images;
  return converted;
}

function textPart(text: string): Part {
  return { kind: "text", text };
}

function imagePart(base64: string): Part {
  return { kind: "image", readBytes: () => Buffer.from(base64, "base64") };
}

function toPart(block: CallToolResult["content"][number]): Part {
  switch (block.type) {
    case "text":
      return textPart(block.text);
    case "image":
      return imagePart(block.data);
    case "audio":
      return textPart(`[Audio (${block.mimeType}), which chi cannot pass on]`);
    case "resource_link":
      return textPart(`[${block.name}: ${block.uri}] ${block.description ?? ""}`.trim());
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return textPart(`[${resource.uri}]\n${resource.text}`);
      if (resource.mimeType?.startsWith("image/")) return imagePart(resource.blob);

      const type = resource.mimeType ?? "of no stated type";
      return textPart(`[${resource.uri}: binary data (${type}), which chi cannot pass on]`);
    }
  }
}

/** Finds the image files that a text names, if they are in a folder where a server saves them. */
function findImageFiles(text: string, folders: string[]): ImagePart[] {
  const roots = folders.filter(existsSync).map((folder) => realpathSync(folder));

  function canAttach(path: string): boolean {
    if (!existsSync(path)) return false;
    if (!roots.some((root) => isWithin(realpathSync(path), root))) return false;

    const stats = statSync(path);
    return stats.isFile() && stats.size <= LIMITS.image_bytes;
  }

  const paths = [...new Set(text.match(IMAGE_PATH))].filter(canAttach);
  return paths.map((path) => ({ kind: "image", name: path, readBytes: () => readFileSync(path) }));
}

/** Adds an image to `images` if it can, and returns the line that stands for it in the text. */
async function attachImage(
  { name, readBytes }: ImagePart,
  images: Image[],
  context: ToolContext,
): Promise<string> {
  if (!context.vision) return "[An image, which this model cannot see]";
  if (images.length === MAX_IMAGES) {
    return `[An image left out: a result holds at most ${MAX_IMAGES}]`;
  }

  try {
    images.push(await ingestImage(context.sessionDir, readBytes(), name, context.config.image));
    return `[Image ${images.length} is attached]`;
  } catch (error) {
    return `[An image left out: ${messageOf(error)}]`;
  }
}
