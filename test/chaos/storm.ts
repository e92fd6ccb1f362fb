import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Home } from "../support/chi.ts";
import { FaultyDisk } from "../support/faulty-disk.ts";
import { startMockModel } from "../support/mock-model.ts";
import { answer, create, httpClient, localClient } from "./clients.ts";
import { Dice } from "./dice.ts";
import { type Evidence, getMarksPath, readLogs, readMarks } from "./evidence.ts";
import { strikeAtRandom } from "./faults.ts";
import { unrulyModel } from "./model.ts";
import { killAll } from "./power-cut.ts";
import { listRunningMarks } from "./processes.ts";
import { addSchedules, readSchedules, stopSchedules } from "./schedules.ts";
import { Shortages } from "./shortages.ts";
import { checkWorktrees, createRepository } from "./worktrees.ts";
import { World } from "./world.ts";

const CLIENTS = 8;
const SETTLE_MS = 90_000;

const CONFIG = {
  execute: { timeout_sec: 1, on_timeout: "kill" },
  turn: { max_iterations: 6 },
  worker: { max_sessions: 6 },
  session: { idle_exit_minutes: 0.02 },
  sandbox: { writable: ["~/effects"] },
  // A recap is a request on the side, which the next one does not extend.
  recap: { enabled: false },
  guardrails: {
    rules: [
      { id: "careful", tool: "shell", command: "echo careful", verdict: "ask", reason: "Asked." },
    ],
  },
};

export interface Storm {
  evidence: Evidence;
  /** How many faults of each kind were made. */
  faults: Record<string, number>;
  /** What the faults of the disk led to. */
  losses: Record<string, number>;
}

export interface StormOptions {
  /** May change the home before anything starts. */
  prepare?(home: Home): void;
  /** Sees the home before it is removed. */
  inspect?(home: Home, evidence: Evidence): void;
  /** The weight of a power cut among the faults, of which the others weigh about 100 together. */
  powerCuts?: number;
}

const OPENS = { "turn.queued": 1, "turn.started": 1, "task.started": 1, "delegate.started": 1 };
const CLOSES = { "turn.ended": 1, "task.reported": 1, "delegate.reported": 1 };

function hasWork(log): boolean {
  const open = new Set();
  for (const { type, turn_id, task, task_id, delegation } of log) {
    const name = task?.id ?? task_id ?? (delegation ? `job ${delegation.turn_id}` : turn_id);
    if (type in OPENS) open.add(name);
    else if (type in CLOSES) open.delete(name);
    // A stopped session is not told of its tasks until it is next used.
    else if (type === "session.stopped") open.clear();
  }
  return open.size > 0;
}

/** Only answers questions and cancels reminders. Whatever else is left, chi must finish unasked. */
async function settle(world: World): Promise<void> {
  const { home, evidence } = world;
  const dice = new Dice(`${world.seed} settle`);
  let [size, changedAt] = [0, Date.now()];
  for (;;) {
    evidence.logs = readLogs(home);
    const logs = Object.entries(evidence.logs);
    const reminded = logs.filter(
      ([, log]) => log.findLast(({ type }) => /^reminder|stopped/.test(type))?.reminder,
    );
    for (const [id] of reminded)
      await world.call(dice, "DELETE", `/v1/sessions/${id}/reminders/look`);
    evidence.unfinished = logs.filter(([, log]) => hasWork(log)).map(([id]) => id);
    const behind = logs.some(
      ([id, log]) => evidence.streams[id] && evidence.streams[id].length !== log.length,
    );
    if (evidence.unfinished.length + reminded.length === 0 && !behind) return;
    const now = logs.reduce((sum, [, log]) => sum + log.length, 0);
    if (now !== size) [size, changedAt] = [now, Date.now()];
    if (Date.now() - changedAt > SETTLE_MS) return;
    for (const id of evidence.unfinished) await answer(world, dice, id);
    await sleep(200);
  }
}

/** One store, two servers, many clients, and `wanted` faults. */
export async function storm(
  seed: string,
  wanted: number,
  { prepare, inspect, powerCuts = 4 }: StormOptions = {},
): Promise<Storm> {
  const world = new World(seed);
  const model = await startMockModel(unrulyModel(world), {
    keepRequests: false,
    window: 2_000_000,
  });
  const home = new Home(model.url);
  world.home = home;
  const shortages = new Shortages(world);
  try {
    home.configure(CONFIG);
    home.write(getMarksPath(home), "");
    createRepository(home);
    world.disk = new FaultyDisk(home);
    prepare?.(home);
    world.servers.push(await home.serve(), await home.serve());
    for (let n = 0; n < 6; n++) await create(world, new Dice(`${seed} first ${n}`));
    await addSchedules(world);
    const clients = [
      localClient(world),
      ...Array.from({ length: CLIENTS }, (_, n) => httpClient(world, `client ${n}`)),
    ];
    const faults = await strikeAtRandom(world, shortages, { wanted, powerCuts });
    world.calm = true;
    await Promise.all(clients);
    await stopSchedules(world);
    await settle(world);
    await readSchedules(world);

    const alive = () => listRunningMarks(home);
    await eventually(() => alive().length === 0, "commands to end", 5000).catch(() =>
      world.evidence.survivors.push(...alive()),
    );
    world.evidence.ran = readMarks(home);
    // A late restart may still add an event, so the logs and the streams are taken at a moment when they agree.
    await settle(world);
    const evidence = structuredClone(world.evidence);
    evidence.surprises.push(...(await checkWorktrees(home, evidence.logs)));
    inspect?.(home, evidence);
    return { evidence, ...faults };
  } finally {
    world.calm = world.over = true;
    await killAll(home);
    await home.close();
    shortages.unmount();
    await model.close();
  }
}
