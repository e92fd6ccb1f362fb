import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { caller, inHome, row } from "./measure.ts";

const SECONDS = 120;

/** User and system time in hundredths of a second. */
function ticks(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return Number(fields[11]) + Number(fields[12]);
}

export default function idle() {
  return inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);
    const ids = [];
    while (ids.length < 1000)
      ids.push((await call("/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" })).session.id);
    const waits = ids
      .filter((_, index) => index % 10 === 0)
      .map((id) => call(`/v1/sessions/${id}/wait?timeout=300`));
    // Long enough for the waits to arrive. V8's collection of the set-up's garbage comes later, and is counted.
    await sleep(2000);
    const pids = [server.process.pid, ...home.workerPids()];
    const total = () => pids.reduce((sum, pid) => sum + ticks(pid), 0);
    const before = total();
    await sleep(SECONDS * 1000);
    row(
      "CPU while idle, 1,000 sessions and 100 waiting clients",
      `${((total() - before) / SECONDS).toFixed(2)} %`,
    );
    await server.stop();
    await Promise.all(waits);
  });
}
