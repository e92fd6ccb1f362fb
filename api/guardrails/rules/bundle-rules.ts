import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isNode, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../../contract/refusal.ts";
import { isRecord, joined, mistakeAt, parseRules, type RuleFile } from "./parse-rules.ts";
import type { LoadedRules } from "./rule.ts";

type BundleFile = Omit<RuleFile, "lineOf"> & { version: string };

function namesIn(folder: string): string[] {
  const names = existsSync(`${folder}/`) ? readdirSync(folder) : [];
  return names.filter((name) => !name.startsWith(".")).sort();
}

function filesIn(bundles: string): BundleFile[] {
  return namesIn(bundles).flatMap((bundle) =>
    namesIn(join(bundles, bundle, "guardrails"))
      .filter((name) => /\.ya?ml$/i.test(name))
      .map((name) => {
        const file = join(bundles, bundle, "guardrails", name);
        const stats = statSync(file, { throwIfNoEntry: false });
        return { source: `bundle ${bundle}`, file, version: `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}` };
      }),
  );
}

function textOf(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

function load(from: BundleFile): LoadedRules {
  const lineCounter = new LineCounter();
  try {
    const document = parseDocument(textOf(readFileSync(from.file)), { lineCounter, merge: true, prettyErrors: false });
    const [error] = document.errors;
    if (error) return mistakeAt(from, lineCounter.linePos(error.pos[0]).line, error.message);
    const content: unknown = document.toJS() ?? { rules: [] };
    if (!isRecord(content) || !("rules" in content)) return mistakeAt(from, 1, "the file needs a rules key");
    return parseRules(content.rules, {
      ...from,
      lineOf(path) {
        const node = document.getIn(["rules", ...path], true);
        return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
      },
    });
  } catch (error) {
    return mistakeAt(from, undefined, messageOf(error));
  }
}

/** The rules of installed bundles, parsed again whenever a file changes. */
export class BundleRules {
  private last?: { version: string; loaded: LoadedRules };

  constructor(private readonly folder: string) {}

  current(): LoadedRules {
    let files: BundleFile[];
    try {
      files = filesIn(this.folder);
    } catch (error) {
      return mistakeAt({ source: "bundles", file: this.folder }, undefined, messageOf(error));
    }
    const version = JSON.stringify(files);
    if (this.last?.version !== version) this.last = { version, loaded: joined(files.map(load)) };
    return this.last.loaded;
  }
}
