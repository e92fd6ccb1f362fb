// The schedules that run through a storm, and the evidence that they leave.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually } from "../support/chi.ts";
import { Dice } from "./dice.ts";
import type { World } from "./world.ts";

/** The prompt of every run that starts a session. */
export const SCHEDULED_JOB = "A job on a schedule.";

const ON_EVEN_SECONDS = "test $(($(date +%s) % 2)) = 0";

export async function addSchedules(world: World): Promise<void> {
  const dice = new Dice(`${world.seed} schedules`);
  const { dir } = world.home;
  const prompt = SCHEDULED_JOB;

  for (const [seconds, fields] of [
    [2, { name: "plain", prompt, session: { dir } }],
    [5, { name: "apart", prompt, session: { dir, worktree: {} }, if: ON_EVEN_SECONDS }],
    [3, { name: "queued", prompt: "Go on.", session_id: world.active[0], if: ON_EVEN_SECONDS }],
  ] as const) {
    const body = { ...fields, cron: `*/${seconds} * * * * *` };
    const answer = await world.call(dice, "POST", "/v1/schedules", body, fields.name);
    if (!world.succeeded("adding a schedule", answer)) continue;

    const { id, next_times } = answer.body;
    world.evidence.schedules.push({ id, seconds, firstDue: next_times[0], runs: [] });
  }
}

/** Runs a schedule by hand, twice with one key. Both requests must mean the same run. */
export async function runByHand(world: World, dice: Dice): Promise<void> {
  const path = `/v1/schedules/${dice.pick(world.evidence.schedules).id}/runs`;
  const key = world.uniqueText();

  const first = await world.call(dice, "POST", path, undefined, key);
  if (!world.succeeded(`POST ${path}`, first, "busy")) return;

  const second = await world.call(dice, "POST", path, undefined, key);
  if (second.body.number === first.body.number) return;
  world.evidence.surprises.push(
    `a repeat of run ${first.body.number} gave ${JSON.stringify(second.body)}`,
  );
}

/** Disables the schedules, and waits until none is making or removing a session. */
export async function stopSchedules(world: World): Promise<void> {
  const dice = new Dice(`${world.seed} stop`);

  for (const { id } of world.evidence.schedules) {
    const answer = await world.call(dice, "PATCH", `/v1/schedules/${id}`, { enabled: false });
    world.succeeded("disabling a schedule", answer);
  }

  await waitForAll(world, "start their runs", ({ last_run, leftovers }) => {
    return !["starting", "checking"].includes(last_run?.status) && leftovers.length === 0;
  });
}

/** Reads the records without chi's own reader, once the servers have ended every run. */
export async function readSchedules(world: World): Promise<void> {
  await waitForAll(world, "end their runs", ({ last_run }) => !last_run || last_run.ended_at);

  for (const schedule of world.evidence.schedules) {
    const { last_run, disabled } = readStored(world, schedule.id);
    const folder = join(world.home.stateDir, "schedules", schedule.id, "runs");

    const filed = (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.endsWith(".json") && name !== `${last_run?.number}.json`)
      .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));

    schedule.runs = filed.concat(last_run ?? []).sort((a, b) => a.number - b.number);
    schedule.stoppedAt = disabled.reason === "requested" ? disabled.at : undefined;
  }
}

function readStored({ home }: World, id: string) {
  return JSON.parse(home.read(join(home.stateDir, "schedules", id, "schedule.json")));
}

async function waitForAll(world: World, what: string, isDone: (stored) => unknown): Promise<void> {
  const areDone = () => world.evidence.schedules.every(({ id }) => isDone(readStored(world, id)));

  await eventually(areDone, `the schedules to ${what}`, 90_000).catch(({ message }) =>
    world.evidence.surprises.push(message),
  );
}
