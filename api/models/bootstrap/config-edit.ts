import { Document, isMap, isScalar, parseDocument } from "yaml";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";

export interface HostChange {
  name: string;
  /** The host's keys; none when the config has the host already. */
  entry: Record<string, string>;
  /** The new `default.model`, if it is to change. */
  model?: string;
}

/** The text of config.yml with a host added and its comments kept. `config` is what that text means. */
export function withHost(text: string, config: Config, { name, entry, model }: HostChange): string {
  const document: Document = text.trim() ? parseDocument(text) : new Document({});
  const [broken] = document.errors;
  if (broken)
    throw new Refusal(
      "bad_config",
      `config.yml cannot be edited: ${broken.message.split("\n")[0]} Mend it first.`,
    );
  if (!isMap(document.contents)) document.contents = document.createNode({});
  const set = (path: string[], value: unknown): void => {
    for (let depth = 1; depth < path.length; depth++) {
      const section = path.slice(0, depth);
      const node = document.getIn(section, true);
      if (isMap(node)) continue;
      // A key with nothing under it, but perhaps comments.
      const map = document.createNode({});
      if (isScalar(node))
        map.commentBefore =
          [node.commentBefore, node.comment].filter(Boolean).join("\n") || undefined;
      document.setIn(section, map);
    }
    document.setIn(path, value);
  };

  if (model) set(["default", "model"], model);
  const { host, port } = config.server;
  // `server` names the model's host only while there are no `hosts`, so that host moves there.
  if (
    Object.keys(config.hosts).length === 0 &&
    Object.keys(entry).length > 0 &&
    name !== "default"
  ) {
    if (host !== undefined) set(["hosts", "default", "host"], host);
    if (port !== undefined) set(["hosts", "default", "port"], port);
  }
  for (const [key, value] of Object.entries(entry)) set(["hosts", name, key], value);
  return document.toString({ lineWidth: 0 });
}
