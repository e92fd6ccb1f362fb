import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { ownPort } from "./ports.ts";

const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "llama-server"));

/** CHI_TEST_LLAMA_SERVER, else llama-server on the PATH. */
export const llamaServerPath =
  process.env.CHI_TEST_LLAMA_SERVER || onPath.find((path) => existsSync(path));

/** For `describe.skipIf`: true, after saying so, when there is no llama-server. */
export function lacksLlamaServer(what: string): boolean {
  if (!llamaServerPath) {
    process.stderr.write(
      `Skipping ${what}: put llama-server on the PATH, or set CHI_TEST_LLAMA_SERVER.\n`,
    );
  }
  return !llamaServerPath;
}

/** A `sampling` section that makes the model write exactly this. llama.cpp takes no grammar while it may call tools. */
export function forcing(text: string): Record<string, string> {
  return { grammar: `root ::= ${JSON.stringify(text)}`, tool_choice: "none" };
}

export interface LlamaOptions {
  window?: number;
  /** Leaves the number of slots to the server, whose default ones share one window. */
  sharedSlots?: boolean;
  /** A Jinja chat template, in place of ChatML. */
  template?: string;
}

export interface LlamaServer {
  /** Ends in `/v1`. */
  url: string;
  close(): Promise<void>;
}

/**
 * A real llama-server with a tiny random model, whose tokens are bytes. It talks nonsense without end, so give each
 * request a cap, or force its words with `forcing`.
 */
export async function startLlamaServer({
  window = 8192,
  sharedSlots = false,
  template,
}: LlamaOptions = {}): Promise<LlamaServer> {
  if (!llamaServerPath) throw new Error("There is no llama-server.");
  const folder = mkdtempSync(join(tmpdir(), "chi-llama-"));
  const model = join(folder, "tiny.gguf");
  execFileSync(process.execPath, [fileURLToPath(new URL("tiny-gguf.mjs", import.meta.url)), model]);
  const templateFile = join(folder, "template.jinja");
  if (template) writeFileSync(templateFile, template);
  const port = await ownPort();
  const flags =
    `--host 127.0.0.1 --port ${port} -c ${window} -np ${sharedSlots ? -1 : 1} -t 1 --alias tiny --offline --jinja`.split(
      " ",
    );
  const chat = template ? ["--chat-template-file", templateFile] : ["--chat-template", "chatml"];
  const child = spawn(llamaServerPath, ["-m", model, ...flags, ...chat], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  let ended = false;
  child.stderr.on("data", (chunk) => {
    log = (log + chunk).slice(-4000);
  });
  child.on("error", (error) => {
    log += error.message;
  });
  const closed = new Promise((resolve) => child.on("close", resolve)).then(() => {
    ended = true;
    rmSync(folder, { recursive: true, force: true });
  });

  const root = `http://127.0.0.1:${port}`;
  const healthy = () =>
    fetch(`${root}/health`).then(
      (response) => response.ok,
      () => false,
    );
  while (!(await healthy())) {
    if (ended) throw new Error(`llama-server did not start:\n${log}`);
    await sleep(50);
  }
  return {
    url: `${root}/v1`,
    close() {
      child.kill("SIGKILL");
      return closed;
    },
  };
}
