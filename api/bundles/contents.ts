// Checks a source's files against its manifest, and sorts them into memories and assets.
import { objectOf } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { parseRules } from "../guardrails/rules/parse-rules.ts";
import { isPlainFileName } from "../memory/bundle-records.ts";
import { hasChecksum } from "./checksum.ts";
import { isJavaScript } from "./installed-plugins.ts";
import { findMemoryFileFault, type Manifest, parseManifest, parseYaml } from "./manifest.ts";
import { BUNDLE_FORMAT, satisfies } from "./requirements.ts";
import type { BundleSource } from "./source.ts";

/** A bundle that has been read and checked. */
export interface Bundle {
  source: BundleSource;
  manifest: Manifest;
  /** By file name. */
  memories: Map<string, Buffer>;
  /** Rules, scripts and the plugin, by their path inside the installed bundle's folder. */
  assets: Map<string, Buffer>;
  warnings: string[];
}

/** Markdown that describes the repository, and so is no memory. */
const REPOSITORY_DOCUMENT =
  /^(readme|changelog|licen[sc]e|contributing|code_of_conduct|security)\.md$/i;

/**
 * Refuses a bundle that has a fault. With `force`, a wrong checksum, an unmet `requires_chi` and a
 * mistaken rule are only warnings.
 */
export function checkBundle(source: BundleSource, force: boolean): Bundle {
  const manifestFile = source.files.get("manifest.yml");
  if (!manifestFile) {
    throw new Refusal(
      "invalid_request",
      `${source.origin} has no manifest.yml. \`chi bundle build\` makes a bundle.`,
    );
  }

  const manifest = parseManifest(manifestFile);
  const bundle: Bundle = { source, manifest, memories: new Map(), assets: new Map(), warnings: [] };
  const checker = new BundleChecker(bundle, force);
  checker.checkFormatVersion();
  checker.addMemories();
  checker.addRules();
  checker.addScripts();
  checker.addPlugin();

  if (manifest.unused.length > 0) {
    bundle.warnings.push(`Skipped what chi has no use for: ${manifest.unused.join(", ")}.`);
  }
  return bundle;
}

/** Fills in a bundle from its source, one kind of file at a time. */
class BundleChecker {
  constructor(
    private readonly bundle: Bundle,
    private readonly force: boolean,
  ) {}

  checkFormatVersion(): void {
    const { name, requiresChi } = this.bundle.manifest;
    if (!requiresChi) return;

    const isMet = satisfies(BUNDLE_FORMAT, requiresChi);
    if (isMet === undefined) {
      this.#refuseUnlessForced(
        `requires_chi is ${requiresChi}, not a requirement such as ">= 0.75"`,
      );
    } else if (!isMet) {
      this.#refuseUnlessForced(
        `${name} requires chi ${requiresChi}, and this chi reads bundles as ${BUNDLE_FORMAT} does`,
      );
    }
  }

  addMemories(): void {
    const { manifest, memories } = this.bundle;
    const isMemory = (path: string): boolean =>
      !findMemoryFileFault(path) && !REPOSITORY_DOCUMENT.test(path);
    const files = manifest.files.size > 0 ? manifest.files.keys() : this.#listPaths(isMemory);

    for (const file of files)
      memories.set(file, this.#read(file, manifest.files.get(file)?.sha256));
  }

  addRules(): void {
    for (const path of this.#listPaths((each) => /^guardrails($|\/)/.test(each))) {
      const bytes = this.#read(path);
      if (!/\.ya?ml$/i.test(path) || !isPlainFileName(path.slice("guardrails/".length))) {
        this.bundle.warnings.push(`Skipped ${path}: rules are the files guardrails/*.yml.`);
        continue;
      }

      // Found before installing, because an installed rule with a mistake denies every tool call.
      for (const mistake of findRuleMistakes(path, bytes)) this.#refuseUnlessForced(mistake);
      this.bundle.assets.set(path, bytes);
    }
  }

  addScripts(): void {
    for (const [file, checksum] of this.bundle.manifest.scripts) {
      const path = `scripts/${file}`;
      this.bundle.assets.set(path, this.#read(path, checksum));
    }
  }

  addPlugin(): void {
    const { plugin } = this.bundle.manifest;
    if (!plugin) return;

    if (isJavaScript(plugin.file)) {
      this.bundle.assets.set(`plugin/${plugin.file}`, this.#read(plugin.file, plugin.sha256));
      return;
    }

    const outlook = plugin.required
      ? "The bundle calls it required, so expect little of the rest"
      : "The rest works";
    this.bundle.warnings.push(
      `Skipped the Ruby plugin ${plugin.file}: chi runs JavaScript plugins only. ${outlook}.`,
    );
  }

  #listPaths(isWanted: (path: string) => boolean): string[] {
    return [...this.bundle.source.files.keys()].filter(isWanted).sort();
  }

  #read(path: string, checksum?: string): Buffer {
    const bytes = this.bundle.source.files.get(path);
    if (!bytes) {
      const fault =
        bytes === null
          ? "is a link, and links are never followed"
          : "is in its manifest, but is missing";
      throw new Refusal(
        "invalid_request",
        `${path} of the bundle ${this.bundle.manifest.name} ${fault}. Nothing was changed.`,
      );
    }

    if (checksum && !hasChecksum(bytes, checksum)) {
      this.#refuseUnlessForced(`${path} does not match its checksum in the manifest`);
    }
    return bytes;
  }

  #refuseUnlessForced(fault: string): void {
    if (!this.force) {
      throw new Refusal(
        "invalid_request",
        `${fault}. Nothing was changed; --force installs it anyway.`,
      );
    }
    this.bundle.warnings.push(`${fault}.`);
  }
}

/** A sentence for each, without its full stop. */
function findRuleMistakes(file: string, bytes: Buffer): string[] {
  const content = objectOf(parseYaml(file, bytes, { merge: true }) ?? { rules: [] });
  if (content.rules === undefined) return [`${file} needs a rules key`];

  const { mistakes } = parseRules(content.rules, {
    source: "bundle",
    file,
    lineOf: () => undefined,
  });
  return mistakes.map((mistake) => mistake.text.replace(/\.$/, ""));
}
