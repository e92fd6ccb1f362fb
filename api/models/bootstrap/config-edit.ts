import { constants, copyFileSync, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { Document, isMap, isScalar, parseDocument } from "yaml";
import { rewriteText } from "../../base/text-rewrite.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { replaceFile } from "../../store/durable.ts";
import { type Endpoint, listConfiguredHosts } from "../hosts/endpoints.ts";

/** What to write to config.yml so that it has a host. */
export interface HostChange {
  name: string;
  /** The keys to set. There are none when the config has the host as it is. */
  entry: Record<string, string>;
  /** The new `default.model`, if it is to change. */
  defaultModel?: string;
}

/** Works out the change that adds a host, or brings its entry up to date. */
export function planHostChange(
  config: Config,
  host: Endpoint,
  model: string,
  wantedName: string | undefined,
): HostChange {
  const configured = listConfiguredHosts(config);
  const existing = configured.find(
    ({ name, base }) =>
      Object.hasOwn(config.hosts, name) && base === host.base && (wantedName ?? name) === name,
  );
  const takenNames = [...Object.keys(config.hosts), ...configured.map(({ name }) => name)];
  const name = existing?.name ?? pickFreeName(takenNames, host.name, wantedName);

  const { api_key_env, dialect } = host.config;
  const entry = {
    ...(!existing && { url: host.base + host.query }),
    ...(host.api !== existing?.api && { api: host.api }),
    ...(api_key_env && { api_key_env }),
    ...(dialect && { dialect }),
  };

  // Adding a second host does not take the default from the first.
  const hasOtherHosts = configured.some((each) => each !== existing);
  if (hasOtherHosts && config.default.model !== undefined) return { name, entry };
  return { name, entry, defaultModel: `${name}:${model}` };
}

function pickFreeName(taken: string[], usual: string, wanted: string | undefined): string {
  if (wanted && taken.includes(wanted)) {
    const message = `config.yml has another host named ${wanted}. Pick another --name.`;
    throw new Refusal("invalid_request", message);
  }

  let name = wanted ?? usual;
  for (let suffix = 2; taken.includes(name); suffix++) name = `${usual}-${suffix}`;
  return name;
}

/** Returns config.yml's text with the change, and its comments. `config` is what `text` means. */
export function applyHostChange(text: string, config: Config, change: HostChange): string {
  const { name, entry, defaultModel } = change;
  const document = parseForEditing(text);
  if (defaultModel) setValue(document, ["default", "model"], defaultModel);

  // `server` names the model's host only while there are no `hosts`, so that host moves there.
  const addsFirstHost = Object.keys(config.hosts).length === 0 && Object.keys(entry).length > 0;
  if (addsFirstHost && name !== "default") {
    const { host, port } = config.server;
    if (host !== undefined) setValue(document, ["hosts", "default", "host"], host);
    if (port !== undefined) setValue(document, ["hosts", "default", "port"], port);
  }

  for (const [key, value] of Object.entries(entry)) setValue(document, ["hosts", name, key], value);
  return document.toString({ lineWidth: 0 });
}

function parseForEditing(text: string): Document {
  const document: Document = text.trim() ? parseDocument(text) : new Document({});
  const [error] = document.errors;
  if (error) {
    const [problem] = error.message.split("\n");
    throw new Refusal("bad_config", `config.yml cannot be edited: ${problem} Mend it first.`);
  }

  if (!isMap(document.contents)) document.contents = document.createNode({});
  return document;
}

function setValue(document: Document, path: string[], value: unknown): void {
  for (let depth = 1; depth < path.length; depth++) {
    const section = path.slice(0, depth);
    const node = document.getIn(section, true);
    if (isMap(node)) continue;

    // A key with nothing under it may still have comments.
    const comments = isScalar(node) ? [node.commentBefore, node.comment] : [];
    const map = document.createNode({});
    map.commentBefore = comments.filter(Boolean).join("\n") || undefined;
    document.setIn(section, map);
  }

  document.setIn(path, value);
}

/**
 * Replaces the file that had the bytes `old`, and returns the path of its backup. It writes through
 * a link, as dotfile managers make them, and keeps the file's mode and line ends.
 */
export function saveConfig(
  file: string,
  text: string,
  old: Buffer | undefined,
): string | undefined {
  if (old === undefined) {
    replaceFile(file, text);
    return undefined;
  }
  if (!readFileSync(file).equals(old)) {
    throw new Refusal("conflict", `${file} changed meanwhile. Run chi bootstrap again.`);
  }

  let backup = `${file}.bak`;
  for (let suffix = 2; existsSync(backup); suffix++) backup = `${file}.bak${suffix}`;
  copyFileSync(file, backup, constants.COPYFILE_EXCL);

  // Text that the old encoding cannot hold is saved as UTF-8, and the backup has the old bytes.
  const bytes = rewriteText(old, text) ?? text;
  replaceFile(realpathSync(file), bytes, { mode: statSync(file).mode & 0o777 });
  return backup;
}
