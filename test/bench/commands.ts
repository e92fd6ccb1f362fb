// A turn that does real work: 20 shell commands in a repository of 2,000 files.
import { execFileSync } from "node:child_process";
import type { Home } from "../support/chi.ts";
import { caller, inHome, median, ms, row, timed, times } from "./measure.ts";
import { withPi } from "./pi.ts";

const STEPS = 20;
const FILES = 2000;

/** A model that answers the prompt "work" with this many commands, and then "pong". */
export function runCommands(steps: number) {
  let count = 0;

  return ({ messages, tools = [] }) => {
    const asked = messages.findLastIndex(({ role }) => role === "user");
    const done = messages.slice(asked).filter(({ role }) => role === "tool").length;
    const isWork = /"work"/.test(JSON.stringify(messages[asked]?.content ?? ""));
    if (!isWork || done >= steps) return "pong";

    const name = tools.some((tool) => tool.function.name === "bash") ? "bash" : "execute";
    return { tool_calls: [{ name, arguments: { command: `echo ${++count} | tee -a steps.txt` } }] };
  };
}

function commitFiles(home: Home): void {
  for (let n = 0; n < FILES; n++) home.write(`src/${n % 40}/${n}.txt`, `file ${n}\n`.repeat(100));

  const script = "git add . && git -c user.name=chi -c user.email=chi@example.com commit -qm Files";
  execFileSync("sh", ["-c", script], { cwd: home.dir, env: home.env });
}

function timeTurns(home: Home, turn: () => Promise<unknown>): Promise<number> {
  return median(9, async () => {
    home.write("steps.txt", "");
    const took = await timed(turn);
    if (home.read("steps.txt").split("\n").length !== STEPS + 1)
      throw new Error("Steps are missing.");
    return took;
  });
}

/** With CHI_BENCH_PI set to pi's program, pi does the same work first. */
export default function commands() {
  const measure = async (home: Home, modelUrl: string) => {
    commitFiles(home);

    const program = process.env.CHI_BENCH_PI;
    const timePi = (turn) => timeTurns(home, () => turn("work"));
    const pi = program && (await withPi(program, home, modelUrl, timePi));
    if (pi) row(`a turn of ${STEPS} commands in pi --mode rpc`, ms(pi));

    const call = caller(await home.serve());
    for (const sandbox of ["off", "workspace"]) {
      const body = { dir: home.dir, sandbox, prompt: "work" };
      const took = await timeTurns(home, () => call("/v1/sessions?wait=60", body));
      row(
        `a turn of ${STEPS} commands, sandbox ${sandbox}`,
        ms(took),
        pi && `${times(took, pi)} pi`,
      );
    }
  };
  return inHome(measure, { reply: runCommands(STEPS) });
}
