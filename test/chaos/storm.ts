import { setTimeout as sleep } from "node:timers/promises";
import { eventually, Home } from "../support/chi.ts";
import { FaultyDisk } from "../support/faulty-disk.ts";
import { startMockModel } from "../support/mock-model.ts";
import { answer, create, httpClient, localClient } from "./clients.ts";
import { Dice } from "./dice.ts";
import { type Evidence, readEffects, readLogs } from "./evidence.ts";
import { unrulyModel } from "./model.ts";
import { dropUnsynced, killAll } from "./power-cut.ts";
import { livesIn, sharedLogs, signal, youngWorkers } from "./processes.ts";
import { addSchedules, readSchedules, stopSchedules } from "./schedules.ts";
import { checkWorktrees, createRepository } from "./worktrees.ts";
import { World } from "./world.ts";

const CLIENTS = 8;
const SETTLE_MS = 90_000;

const CONFIG = {
  execute: { timeout_sec: 1, on_timeout: "kill" },
  turn: { max_iterations: 6 },
  worker: { max_sessions: 6 },
  session: { idle_exit_minutes: 0.02 },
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
  /** How many processes of each kind got SIGKILL. */
  kills: Record<string, number>;
  /** What the disk did wrong, and how often. */
  diskFaults: Record<string, number>;
}

export interface StormOptions {
  /** May change the home before anything starts. */
  prepare?(home: Home): void;
  /** Sees the home before it is removed. */
  inspect?(home: Home, evidence: Evidence): void;
  /** The weight of a power cut among the faults, of which the others weigh about 100 together. */
  powerCuts?: number;
}

function workersOf({ home, servers, commands }: World): number[] {
  const parents = [...servers.map((server) => server.process.pid), ...commands];
  return [...new Set([...home.workerPids(), ...youngWorkers(parents)])];
}

/** Paced by the clients' progress and not by the clock, so that a slow machine gets as much done between kills. */
async function killAtRandom(
  world: World,
  wanted: number,
  powerCuts: number,
): Promise<Omit<Storm, "evidence">> {
  const { home, disk, servers, evidence } = world;
  const dice = new Dice(`${world.seed} killer`);
  const kills = { servers: 0, workers: 0, commands: 0 };
  const replacing = new Map<number, Promise<void>>();
  const kill = (kind: keyof typeof kills, pid?: number): void => {
    if (pid && signal(home, pid, "SIGKILL")) kills[kind]++;
  };
  const killServer = (slot: number): void => {
    if (replacing.has(slot)) return;
    kill("servers", servers[slot].process.pid);
    const replace = async () => {
      servers[slot] = await home.serve();
      replacing.delete(slot);
    };
    replacing.set(slot, replace());
  };
  const killEverything = (): void => {
    for (const pid of workersOf(world)) kill("workers", pid);
    for (const slot of servers.keys()) killServer(slot);
  };
  const diskFaults = { "power cuts": 0, "sessions that lost unsynced data": 0, "slow spells": 0 };
  const cutPower = async (): Promise<void> => {
    await Promise.all(replacing.values());

    // A slow disk has more to lose.
    disk.set({ delayMs: 300 });
    await sleep(300 + dice.below(600));

    world.dark = true;
    kills.workers += workersOf(world).length;
    kills.servers += servers.length;
    await killAll(home);
    diskFaults["power cuts"]++;
    diskFaults["sessions that lost unsynced data"] += dropUnsynced(home, disk, dice);

    disk.set({});
    world.dark = false;
    servers.splice(0, servers.length, ...(await Promise.all(servers.map(() => home.serve()))));
  };
  const slowDown = (): void => {
    diskFaults["slow spells"]++;
    disk.set({ delayMs: dice.pick([5, 30, 100]) });
  };
  const blows: Array<[number, () => unknown]> = [
    [64, () => kill("workers", dice.pick(workersOf(world)))],
    [18, () => killServer(dice.below(servers.length))],
    [7, () => kill("commands", dice.pick([...world.commands]))],
    [8, () => signal(home, dice.pick(workersOf(world)), "SIGTERM")],
    [3, killEverything],
    [powerCuts, cutPower],
    [8, slowDown],
    [8, () => disk.set({ failPercent: 20 })],
  ];
  while (kills.servers + kills.workers + kills.commands < wanted) {
    const [goal, deadline] = [world.progress + dice.below(40), Date.now() + 3000];
    do {
      evidence.sharedLogs.push(...sharedLogs(workersOf(world)));
      await sleep(dice.below(100));
    } while (world.progress < goal && Date.now() < deadline);

    // A slow or failing disk lasts for one more fault, half of the time.
    if (dice.chance(50)) disk.set({});
    await dice.weighted(blows)();
  }
  disk.set({});
  await Promise.all(replacing.values());
  return { kills, diskFaults: { ...diskFaults, "failed syncs": disk.countFailures() } };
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

/** One store, two servers, many clients and a killer. */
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
  try {
    home.configure(CONFIG);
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
    const faults = await killAtRandom(world, wanted, powerCuts);
    world.calm = true;
    await Promise.all(clients);
    await stopSchedules(world);
    await settle(world);
    await readSchedules(world);

    const alive = () =>
      readEffects(home).flatMap(([mark, pid]) => (livesIn(home, pid) ? [mark] : []));
    await eventually(() => alive().length === 0, "commands to end", 5000).catch(() =>
      world.evidence.survivors.push(...alive()),
    );
    world.evidence.ran = readEffects(home).map(([mark]) => mark);
    // A late restart may still add an event, so the logs and the streams are taken at a moment when they agree.
    await settle(world);
    const evidence = structuredClone(world.evidence);
    evidence.surprises.push(...(await checkWorktrees(home, evidence.logs)));
    inspect?.(home, evidence);
    return { evidence, ...faults };
  } finally {
    world.calm = world.over = true;
    for (const [, pid] of readEffects(home)) signal(home, pid, "SIGKILL");
    await home.close();
    await model.close();
  }
}
