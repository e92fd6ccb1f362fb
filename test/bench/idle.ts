import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { caller, inHome, row } from "./measure.ts";

const SECONDS = Number(process.env.IDLE_SECONDS ?? 120);

/** User and system time in hundredths of a second. */
function ticks(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return Number(fields[11]) + Number(fields[12]);
}

/** Returns the share of one core that these processes use together while nothing is asked of them. */
async function measureCpu(pids: number[]): Promise<string> {
  const total = () => pids.reduce((sum, pid) => sum + ticks(pid), 0);
  const before = total();
  await sleep(SECONDS * 1000);
  return `${((total() - before) / SECONDS).toFixed(2)} %`;
}

export default async function idle() {
  await idleSessions();
  await idleSchedules();
}

export function idleSchedules() {
  return inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);

    // Each has a time of its own, about half a day away.
    const hour = (new Date().getUTCHours() + 12) % 24;
    for (let n = 0; n < 1000; n++) {
      const cron = `${n % 60} ${Math.floor(n / 60)} ${hour} * * *`;
      await call("/v1/schedules", {
        name: `s${n}`,
        cron,
        prompt: "hi",
        session: { dir: home.dir },
      });
    }

    await sleep(2000);
    row("CPU while idle, 1,000 schedules", await measureCpu([server.process.pid]));
    row("workers for them", String(home.workerPids().length));
  });
}

function idleSessions() {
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
    row("CPU while idle, 1,000 sessions and 100 waiting clients", await measureCpu(pids));
    await server.stop();
    await Promise.all(waits);
  });
}
