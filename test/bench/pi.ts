import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Home } from "../support/chi.ts";

/** Runs `pi --mode rpc` in the same home and against the same model as chi, and gives `work` its turns. */
export async function withPi<T>(
  program: string,
  home: Home,
  baseUrl: string,
  work: (turn: (message: string) => Promise<void>) => Promise<T>,
): Promise<T> {
  const save = (name, value) =>
    home.write(join(home.root, ".pi/agent", name), JSON.stringify(value));
  const mock = { baseUrl, api: "openai-completions", apiKey: "none", models: [{ id: "m" }] };
  save("models.json", { providers: { mock } });
  save("settings.json", { defaultProvider: "mock", defaultModel: "m" });
  const env = { ...home.env, PI_OFFLINE: "1", PI_TELEMETRY: "0" };
  const pi = spawn(program, ["--mode", "rpc"], { cwd: home.dir, env });
  const lines = createInterface({ input: pi.stdout })[Symbol.asyncIterator]();
  const turn = async (message: string) => {
    pi.stdin.write(`${JSON.stringify({ type: "prompt", message })}\n`);
    let line = "";
    do line = (await lines.next()).value;
    while (JSON.parse(line).type !== "agent_end");
    if (!line.includes("pong")) throw new Error(line);
  };
  try {
    await turn("hi");
    return await work(turn);
  } finally {
    pi.kill();
    await once(pi, "close");
  }
}
