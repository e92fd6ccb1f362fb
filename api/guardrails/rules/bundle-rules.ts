import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isNode, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../../base/errors.ts";
import { savedRules } from "../../bundles/journal-file.ts";
import { isRecord, joined, mistakeAt, parseRules, type RuleFile } from "./parse-rules.ts";
import type { LoadedRules } from "./rule.ts";

const MOST_TRIES = 10;

/** `saved` is the content, in base64, when that is not to be read from `file`. */
type BundleFile = Omit<RuleFile, "lineOf"> & { version?: string; saved?: string };

function namesIn(folder: string): string[] {
  return existsSync(`${folder}/`) ? readdirSync(folder) : [];
}

function visible(names: string[]): string[] {
  return [...new Set(names)].filter((name) => !name.startsWith(".")).sort();
}

/** A bundle that a command is changing, or was when it was killed, has the rules that it had before. */
function filesIn(bundles: string): BundleFile[] {
  const changing = savedRules(bundles);
  return visible([...namesIn(bundles), ...(changing ? [changing.bundle] : [])]).flatMap(
    (bundle) => {
      const saved = bundle === changing?.bundle ? changing.rules : undefined;
      return visible(saved ? Object.keys(saved) : namesIn(join(bundles, bundle, "guardrails")))
        .filter((name) => /\.ya?ml$/i.test(name))
        .map((name) => {
          const from = {
            source: `bundle ${bundle}`,
            file: join(bundles, bundle, "guardrails", name),
          };
          if (saved) return { ...from, saved: saved[name] };
          const stats = statSync(from.file, { throwIfNoEntry: false });
          return { ...from, version: `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}` };
        });
    },
  );
}

function textOf(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}

function load(from: BundleFile): LoadedRules {
  const lineCounter = new LineCounter();
  try {
    const bytes =
      from.saved === undefined ? readFileSync(from.file) : Buffer.from(from.saved, "base64");
    const document = parseDocument(textOf(bytes), {
      lineCounter,
      merge: true,
      prettyErrors: false,
    });
    const [error] = document.errors;
    if (error) return mistakeAt(from, lineCounter.linePos(error.pos[0]).line, error.message);
    const content: unknown = document.toJS() ?? { rules: [] };
    if (!isRecord(content) || !("rules" in content))
      return mistakeAt(from, 1, "the file needs a rules key");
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
    try {
      // The files are listed again after they are read, as a command may have begun to replace them meanwhile.
      for (let tries = 0; tries < MOST_TRIES; tries++) {
        const files = filesIn(this.folder);
        const version = JSON.stringify(files);
        if (this.last?.version === version) return this.last.loaded;
        this.last = { version, loaded: joined(files.map(load)) };
      }
      throw new Error("its rule files keep changing");
    } catch (error) {
      return mistakeAt({ source: "bundles", file: this.folder }, undefined, messageOf(error));
    }
  }
}
