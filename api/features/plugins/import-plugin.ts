import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { importModule } from "../../../runtime/launcher.ts";
import { findNode } from "../../base/find-node.ts";
import { sha256Hex } from "../../base/hash.ts";
import { objectOf } from "../../base/json.ts";
import type { Plugin } from "./plugin.ts";

const PARSE_TIMEOUT_MS = 10_000;

/** Imports a plugin's file as it is on disk. With `expectedHash`, a changed file is refused. */
export async function importPlugin(file: string, expectedHash?: string): Promise<Plugin> {
  const hash = sha256Hex(readFileSync(file));
  if (expectedHash !== undefined && hash !== expectedHash) {
    throw new Error(
      "The file is not the one that was installed. Install the bundle again, with --force.",
    );
  }

  // The hash keeps Node from reusing an earlier version that this process has loaded.
  const url = `${pathToFileURL(file)}?${hash}`;
  const exported = await importModule(url).catch(async (error) => {
    throw error instanceof SyntaxError ? await locateSyntaxError(error, url) : error;
  });

  const plugin = objectOf(exported).default;
  if (typeof plugin !== "function") {
    throw new Error("Its default export must be a function that takes `chi`.");
  }
  return (chi) => plugin(chi);
}

/**
 * Returns the error with its file and line, which may be in a module that `url` imports. Node tells
 * them only when the error ends a process, so another process parses the modules.
 */
async function locateSyntaxError(error: SyntaxError, url: string): Promise<Error> {
  // The second import cannot be linked, so none of the modules runs.
  const script = `import ${JSON.stringify(url)}; import { nothing } from "data:text/javascript,";`;
  const args = ["--input-type=module", "--eval", script];
  const report = await new Promise<string>((resolve) => {
    const options = { env: {}, timeout: PARSE_TIMEOUT_MS };
    execFile(findNode(), args, options, (_exit, _stdout, stderr) => resolve(stderr));
  });

  const [, file, line] = /^(file:.*):(\d+)$/m.exec(report) ?? [];
  if (file === undefined || !report.includes(error.message)) return error;
  return new Error(`${fileURLToPath(file)}:${line}: ${error.message}`, { cause: error });
}
