import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { expect } from "vitest";
import { formatShellCommand } from "../../cli/io/escape.ts";
import type { Home, Served } from "../support/chi.ts";

/** A valid PNG of one pixel. */
export const PIXEL = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
  "base64",
);

export function addRemote(home: Home, { url, token }: Pick<Served, "url" | "token">, name = "box") {
  home.write(
    `${home.configDir}/remotes.yml`,
    `remotes:\n  ${name}:\n    url: ${url}\n    token: ${token}\n`,
  );
}

/** Shorthands for `chi PREFIX …` in a home. */
export function commandsOf(home: Home, ...prefix: string[]) {
  const start = (args: string[], options?) => home.start([...prefix, ...args], options);
  const chi = (...args: string[]) => start(args).done;
  const json = async (...args: string[]) =>
    JSON.parse((await chi(...args, "--format", "json")).stdout);
  const fresh = ["send", "--new", "--dir", home.dir];
  return {
    start,
    chi,
    json,
    fresh,
    /** A session that has had one turn. */
    async session(...flags: string[]): Promise<string> {
      const outcome = await json(...fresh, "-m", "First", "--wait", ...flags);
      expect(outcome).toMatchObject({ status: "answered" });
      return outcome.session_id;
    },
    /** Runs a command that chi printed. */
    paste: (line: string, ...more: string[]) => home.run([...line.split(" ").slice(1), ...more]),
  };
}

/** One line on stderr, nothing on stdout, and this exit code. */
export function refusal(code: number, says: string | RegExp) {
  const source = typeof says === "string" ? says.replace(/[^\w ]/g, "\\$&") : says.source;
  return {
    code,
    stdout: "",
    stderr: expect.stringMatching(new RegExp(`^chi[\\w ]*: .*(${source}).*\\n$`)),
  };
}

export const lastPrompt = (model) =>
  model.requests.at(-1).messages.findLast(({ role }) => role === "user").content;

/** Runs chi with a terminal for its output. The test is skipped where none can be made. */
export function terminalOf(home, skip) {
  if (!spawnSync("script", ["--version"]).stdout?.includes("util-linux"))
    skip("util-linux's script is not installed");
  return (...args: string[]) => {
    const line = formatShellCommand([process.execPath, home.bin, ...args]);
    const child = spawn("script", ["-qec", line, "/dev/null"], { cwd: home.dir, env: home.env });
    const seen = { screen: "", code: once(child, "close").then(([code]) => code) };
    child.stdout.setEncoding("utf8").on("data", (text) => (seen.screen += text));
    return seen;
  };
}
