import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../base/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Image } from "../../contract/messages.ts";
import { ingestImage } from "../../images/ingest.ts";
import type { ToolContext, ToolResult } from "../../tools/tool.ts";
import { isWithin } from "../../workspace/folder.ts";
import type { ServerConfig } from "./server-config.ts";

const MOST_IMAGES = 8;
const IMAGE_PATH = /(?<![^\s"'`(])\/[^\s"'`()]{1,1000}\.(?:png|jpe?g|gif|webp)\b/gi;

type Picture = { name?: string; bytes(): Buffer };

function partOf(block: CallToolResult["content"][number]): string | Picture {
  const picture = (data: string): Picture => ({ bytes: () => Buffer.from(data, "base64") });
  if (block.type === "text") return block.text;
  if (block.type === "image") return picture(block.data);
  if (block.type === "audio") return `[Audio (${block.mimeType}), which chi cannot pass on]`;
  if (block.type === "resource_link")
    return `[${block.name}: ${block.uri}] ${block.description ?? ""}`.trim();
  const { resource } = block;
  if ("text" in resource) return `[${resource.uri}]\n${resource.text}`;
  if (resource.mimeType?.startsWith("image/")) return picture(resource.blob);
  return `[${resource.uri}: binary data (${resource.mimeType ?? "of no stated type"}), which chi cannot pass on]`;
}

/** Image files that the text names, if they are where the server would have saved them. */
function namedPictures(text: string, folders: string[]): Picture[] {
  const roots = folders.filter(existsSync).map((folder) => realpathSync(folder));
  return [...new Set(text.match(IMAGE_PATH))]
    .filter((path) => existsSync(path) && roots.some((root) => isWithin(realpathSync(path), root)))
    .filter((path) => statSync(path).isFile() && statSync(path).size <= LIMITS.image_bytes)
    .map((path) => ({ name: path, bytes: () => readFileSync(path) }));
}

/** A server's result as the model gets it. What cannot be passed on is named in the text. */
export async function toolResult(
  result: CallToolResult,
  server: ServerConfig,
  context: ToolContext,
): Promise<ToolResult> {
  const parts = result.content.map(partOf);
  const texts = parts.filter((part) => typeof part === "string");
  if (result.structuredContent && texts.length === 0)
    parts.push(JSON.stringify(result.structuredContent));
  if (server.attachImagePaths && "cwd" in server.address) {
    parts.push(
      ...namedPictures(texts.join("\n"), [
        server.address.cwd,
        context.workspace.env.TMPDIR ?? tmpdir(),
      ]),
    );
  }
  const images: Image[] = [];
  const attach = async ({ name, bytes }: Picture): Promise<string> => {
    if (!context.vision) return "[An image, which this model cannot see]";
    if (images.length === MOST_IMAGES)
      return `[An image left out: a result holds at most ${MOST_IMAGES}]`;
    try {
      images.push(await ingestImage(context.sessionDir, bytes(), name, context.config.image));
      return `[Image ${images.length} is attached]`;
    } catch (error) {
      return `[An image left out: ${messageOf(error)}]`;
    }
  };
  const lines: string[] = [];
  for (const part of parts) lines.push(typeof part === "string" ? part : await attach(part));
  return {
    text: lines.join("\n") || "(no output)",
    error: result.isError,
    ...(images.length > 0 && { images }),
  };
}
