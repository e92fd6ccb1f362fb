// A rig for tests of the sandbox: a session of the built chi, in which a scripted model makes calls.
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import { onTestFinished } from "vitest";
import type { Client } from "./client.ts";
import { calls } from "./fixtures.ts";
import type { MockModel } from "./mock-model.ts";

/** True where bubblewrap is missing, or the kernel forbids what it needs. */
export const lacksSandbox =
  spawnSync("bwrap", ["--unshare-all", "--ro-bind", "/", "/", "true"]).status !== 0;

/**
 * Creates a sandboxed session. Give `{ sandbox: "off" }` to see the same calls succeed without one.
 * Turn the guardrails off first, unless they are under test: a call that asks has no result.
 */
export async function startSession(api: Client, model: MockModel, fields: object = {}) {
  const id = await api.create({ sandbox: "workspace", ...fields });

  /** Has the model call a tool in a turn of its own, and returns the result that it is given. */
  async function call(tool: string, args: object): Promise<string> {
    model.queue(calls(tool, args), "Done.");

    const outcome = await api.ask(id, "Go on");
    if (outcome.status !== "answered") throw new Error(`The turn gave ${JSON.stringify(outcome)}`);
    return (await api.log(id, "tool.finished")).at(-1).message.text;
  }

  return { id, call, run: (command: string) => call("execute", { command }) };
}

/** A server on the machine's loopback, which lasts for the test. `requests` has each one's URL. */
export async function startServer(respond: RequestListener = (_, answer) => answer.end("served")) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    respond(request, response);
  });

  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });

  const { port } = server.address();
  return { server, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests };
}

/** The machine's pids of the processes with `marker` in their command lines, in any sandbox. */
export function findProcesses(marker: string): number[] {
  const hasMarker = (pid: string): boolean => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch (error) {
      if (error.code === "ENOENT" || error.code === "ESRCH") return false;
      throw error;
    }
  };

  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && hasMarker(name))
    .map(Number);
}
