import type { AttachedFile } from "../contract/files.ts";

/** What the model is told of an attachment. New words would cost stored sessions their cache. */
export function describeAttachment({ name, bytes, path }: AttachedFile): string {
  return `[The attached file ${JSON.stringify(name)}, of ${bytes} bytes, is at ${path} to read]`;
}
