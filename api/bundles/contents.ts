import { createHash } from "node:crypto";
import { decodeText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";
import { parseRules } from "../guardrails/rules/parse-rules.ts";
import { type Manifest, memoryFileFault, parseManifest, parseYaml } from "./manifest.ts";
import { isJavaScript, isPlainFileName, mappingOf } from "./records.ts";
import { BUNDLE_FORMAT, satisfies } from "./requirement.ts";
import type { Source } from "./source.ts";

export const sha256 = (content: Buffer | string): string =>
  createHash("sha256").update(content).digest("hex");

/** Also when an editor or git changed only the line ends or the encoding. */
export const hasChecksum = (content: Buffer, checksum: string): boolean =>
  sha256(content) === checksum || sha256(decodeText(content)) === checksum;

/** A bundle that has been read and checked. */
export interface Bundle {
  source: Source;
  manifest: Manifest;
  memories: Map<string, Buffer>;
  /** Rules, scripts and the plugin, by their path inside the installed bundle's folder. */
  assets: Map<string, Buffer>;
  warnings: string[];
}

const ABOUT_THE_REPOSITORY =
  /^(readme|changelog|licen[sc]e|contributing|code_of_conduct|security)\.md$/i;

/** Found before installing, because an installed rule with a mistake denies every tool call. */
function ruleMistakes(file: string, bytes: Buffer): string[] {
  const content = mappingOf(parseYaml(file, bytes, { merge: true }) ?? { rules: [] });
  if (!("rules" in content)) return [`${file} needs a rules key`];
  return parseRules(content.rules, {
    source: "bundle",
    file,
    lineOf: () => undefined,
  }).mistakes.map(({ text }) => text);
}

export function checkBundle(source: Source, force: boolean): Bundle {
  const { files } = source;
  const manifestFile = files.get("manifest.yml");
  if (!manifestFile) {
    throw new Refusal(
      "invalid_request",
      `${source.origin} has no manifest.yml. \`chi bundle build\` makes a bundle.`,
    );
  }
  const manifest = parseManifest(manifestFile);
  const { name, plugin, requiresChi } = manifest;
  const warnings: string[] = [];
  const object = (what: string): void => {
    if (!force)
      throw new Refusal(
        "invalid_request",
        `${what}. Nothing was changed; --force installs it anyway.`,
      );
    warnings.push(`${what}.`);
  };
  const content = (path: string, checksum = ""): Buffer => {
    const bytes = files.get(path);
    if (!bytes) {
      const fault =
        bytes === null
          ? "is a link, and links are never followed"
          : "is in its manifest, but is missing";
      throw new Refusal(
        "invalid_request",
        `${path} of the bundle ${name} ${fault}. Nothing was changed.`,
      );
    }
    if (checksum && !hasChecksum(bytes, checksum))
      object(`${path} does not match its checksum in the manifest`);
    return bytes;
  };

  const met = requiresChi ? satisfies(BUNDLE_FORMAT, requiresChi) : true;
  if (met === undefined)
    object(`requires_chi is ${requiresChi}, not a requirement such as ">= 0.75"`);
  if (met === false)
    object(
      `${name} requires chi ${requiresChi}, and this chi reads bundles as ${BUNDLE_FORMAT} does`,
    );

  const memories = new Map<string, Buffer>();
  const found = [...files.keys()].filter(
    (path) => !memoryFileFault(path) && !ABOUT_THE_REPOSITORY.test(path),
  );
  for (const file of manifest.files.size > 0 ? manifest.files.keys() : found.sort()) {
    memories.set(file, content(file, manifest.files.get(file)?.sha256));
  }

  const assets = new Map<string, Buffer>();
  for (const path of [...files.keys()].filter((each) => /^guardrails($|\/)/.test(each)).sort()) {
    const bytes = content(path);
    if (/\.ya?ml$/i.test(path) && isPlainFileName(path.slice("guardrails/".length))) {
      for (const mistake of ruleMistakes(path, bytes)) object(mistake.replace(/\.$/, ""));
      assets.set(path, bytes);
    } else warnings.push(`Skipped ${path}: rules are the files guardrails/*.yml.`);
  }
  for (const [file, checksum] of manifest.scripts)
    assets.set(`scripts/${file}`, content(`scripts/${file}`, checksum));
  if (plugin && isJavaScript(plugin.file))
    assets.set(`plugin/${plugin.file}`, content(plugin.file, plugin.sha256));
  else if (plugin) {
    const weight = plugin.required
      ? "The bundle calls it required, so expect little of the rest"
      : "The rest works";
    warnings.push(
      `Skipped the Ruby plugin ${plugin.file}: chi runs JavaScript plugins only. ${weight}.`,
    );
  }
  if (manifest.unused.length > 0)
    warnings.push(`Skipped what chi has no use for: ${manifest.unused.join(", ")}.`);
  return { source, manifest, memories, assets, warnings };
}
