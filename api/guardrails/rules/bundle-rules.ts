import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isNode, LineCounter, parseDocument } from "yaml";
import { messageOf } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { decodeText } from "../../base/text-file.ts";
import { savedRules } from "../../store/bundle-journal.ts";
import { combineRules, createMistake, parseRules, type RuleFile } from "./parse-rules.ts";
import type { LoadedRules } from "./rule.ts";

const MAX_TRIES = 10;

/** `saved` is the content, in base64, when that is not to be read from `file`. */
type BundleFile = Omit<RuleFile, "lineOf"> & { version?: string; saved?: string };

/** Returns the names that are not hidden, sorted and without repeats. */
function sortVisible(names: string[]): string[] {
  return [...new Set(names)].filter((name) => !name.startsWith(".")).sort();
}

function listFolder(folder: string): string[] {
  return existsSync(`${folder}/`) ? readdirSync(folder) : [];
}

/** A bundle that a command is changing, or was when it was killed, keeps its earlier rules. */
function listRuleFiles(folder: string): BundleFile[] {
  const changing = savedRules(folder);
  const bundles = listFolder(folder);
  if (changing) bundles.push(changing.bundle);

  return sortVisible(bundles).flatMap((bundle) => {
    const saved = bundle === changing?.bundle ? changing.rules : undefined;
    return listBundleFiles(join(folder, bundle, "guardrails"), `bundle ${bundle}`, saved);
  });
}

function listBundleFiles(
  folder: string,
  source: string,
  saved?: Record<string, string>,
): BundleFile[] {
  const names = sortVisible(saved ? Object.keys(saved) : listFolder(folder));

  return names
    .filter((name) => /\.ya?ml$/i.test(name))
    .map((name) => {
      const file = join(folder, name);
      if (saved) return { source, file, saved: saved[name] };

      const stats = statSync(file, { throwIfNoEntry: false });
      return { source, file, version: `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}` };
    });
}

function loadRuleFile(from: BundleFile): LoadedRules {
  try {
    const { file, saved } = from;
    const bytes = saved === undefined ? readFileSync(file) : Buffer.from(saved, "base64");
    return parseRuleFile(decodeText(bytes), from);
  } catch (error) {
    return createMistake(from, undefined, messageOf(error));
  }
}

function parseRuleFile(text: string, from: BundleFile): LoadedRules {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false });

  const [error] = document.errors;
  if (error) return createMistake(from, lineCounter.linePos(error.pos[0]).line, error.message);

  const content: unknown = document.toJS() ?? { rules: [] };
  if (!isObject(content) || !("rules" in content)) {
    return createMistake(from, 1, "the file needs a rules key");
  }

  return parseRules(content.rules, {
    ...from,
    lineOf(path) {
      const node = document.getIn(["rules", ...path], true);
      return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
    },
  });
}

/** The rules of installed bundles, parsed again whenever a file changes. */
export class BundleRules {
  private last?: { version: string; loaded: LoadedRules };

  constructor(private readonly folder: string) {}

  current(): LoadedRules {
    try {
      // The files are listed again once read, as a command may have begun to replace them.
      for (let tries = 0; tries < MAX_TRIES; tries++) {
        const files = listRuleFiles(this.folder);
        const version = JSON.stringify(files);
        if (this.last?.version === version) return this.last.loaded;

        this.last = { version, loaded: combineRules(files.map(loadRuleFile)) };
      }
      throw new Error("its rule files keep changing");
    } catch (error) {
      return createMistake({ source: "bundles", file: this.folder }, undefined, messageOf(error));
    }
  }
}
