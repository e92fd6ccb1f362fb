// Chooses a storm's faults, and when each comes.
import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "./dice.ts";
import { dropUnsynced, killAll } from "./power-cut.ts";
import { listWorkers, sharedLogs, signal } from "./processes.ts";
import type { Shortages } from "./shortages.ts";
import type { Storm } from "./storm.ts";
import type { World } from "./world.ts";

/** Its weight, its name, and what makes it. That returns false if it found nothing to strike. */
type Fault = [number, string, () => unknown];

/** Paced by the clients' progress, so that a slow machine gets as much done between faults. */
async function waitForProgress(world: World, dice: Dice): Promise<void> {
  const goal = world.progress + dice.below(40);
  const deadline = Date.now() + 3000;

  do {
    world.evidence.sharedLogs.push(...sharedLogs(listWorkers(world.home)));
    await sleep(dice.below(100));
  } while (world.progress < goal && Date.now() < deadline);
}

export async function strikeAtRandom(
  world: World,
  shortages: Shortages,
  { wanted, powerCuts }: { wanted: number; powerCuts: number },
): Promise<Omit<Storm, "evidence">> {
  const { home, disk, servers } = world;
  const dice = new Dice(`${world.seed} faults`);
  const replacing = new Map<number, Promise<void>>();
  let lostSessions = 0;

  const pickWorker = () => dice.pick(listWorkers(home));
  const kill = (pid?: number) => signal(home, pid, "SIGKILL");

  const killServer = (slot: number): boolean => {
    if (replacing.has(slot)) return false;

    const replace = async () => {
      servers[slot] = await home.serve();
      replacing.delete(slot);
    };
    kill(servers[slot].process.pid);
    replacing.set(slot, replace());
    return true;
  };

  const killEverything = (): void => {
    for (const pid of listWorkers(home)) kill(pid);
    for (const slot of servers.keys()) killServer(slot);
  };

  const cutPower = async (): Promise<void> => {
    await Promise.all([...replacing.values(), shortages.end()]);

    // A slow disk has more to lose.
    disk.set({ delayMs: 300 });
    await sleep(300 + dice.below(600));

    world.dark = true;
    await killAll(home);
    lostSessions += dropUnsynced(home, disk, dice);

    disk.set({});
    world.dark = false;
    servers.splice(0, servers.length, ...(await Promise.all(servers.map(() => home.serve()))));
  };

  const kinds: Fault[] = [
    [45, "workers killed", () => kill(pickWorker())],
    [14, "servers killed", () => killServer(dice.below(servers.length))],
    [5, "local commands killed", () => kill(dice.pick([...world.commands]))],
    [3, "kills of every server and worker", killEverything],
    [6, "workers told to exit", () => signal(home, pickWorker(), "SIGTERM")],
    [5, "workers frozen", () => shortages.freeze(pickWorker())],
    [powerCuts, "power cuts", cutPower],
    [6, "spells of slow syncs", () => disk.set({ delayMs: dice.pick([5, 30, 100]) })],
    [6, "spells of failing syncs", () => disk.set({ failPercent: 20 })],
    [4, "full disks", () => shortages.fillDisk()],
    [3, "workers short of descriptors", () => shortages.starve(pickWorker())],
    [2, "servers short of descriptors", () => shortages.starve(dice.pick(servers).process.pid)],
    [1, "floods of connections", () => shortages.flood()],
  ];

  const faults = Object.fromEntries(kinds.map(([, name]) => [name, 0]));
  for (let made = 0; made < wanted; ) {
    await waitForProgress(world, dice);

    // A slow or failing disk lasts for one more fault, half of the time.
    if (dice.chance(50)) disk.set({});

    const [, name, strike] = dice.weighted(kinds.map((kind) => [kind[0], kind]));
    if ((await strike()) === false) continue;
    faults[name]++;
    made++;
  }

  disk.set({});
  await Promise.all([...replacing.values(), shortages.end()]);

  const losses = {
    "syncs that failed": disk.countFailures(),
    "sessions that lost unsynced data": lostSessions,
  };
  return { faults, losses };
}
