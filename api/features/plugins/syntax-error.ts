import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

const PARSE_MS = 10_000;

/**
 * The error with its file and line, which may be in a module that `url` imports. Node tells them only when the error
 * ends a process, so another one parses the modules. Its last import cannot be linked, so none of them runs.
 */
export async function withFileAndLine(error: SyntaxError, url: string): Promise<Error> {
  const script = `import ${JSON.stringify(url)}; import { nothing } from "data:text/javascript,";`;
  const report = await new Promise<string>((resolve) => {
    const args = ["--input-type=module", "--eval", script];
    execFile(process.execPath, args, { env: {}, timeout: PARSE_MS }, (_exit, _stdout, stderr) =>
      resolve(stderr),
    );
  });
  const [, file, line] = /^(file:.*):(\d+)$/m.exec(report) ?? [];
  if (file === undefined || !report.includes(error.message)) return error;
  return new Error(`${fileURLToPath(file)}:${line}: ${error.message}`, { cause: error });
}
