import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "./dice.ts";
import { getMarksPath, type Sent } from "./evidence.ts";
import { listen } from "./listener.ts";
import { CLIENT_TOOL } from "./model.ts";
import { runByHand } from "./schedules.ts";
import type { Answer, World } from "./world.ts";

const ACTIVE_SESSIONS = 10;

type Act = (world: World, dice: Dice, id: string) => Promise<void>;

function record(world: World, session?: string): Sent {
  const sent = { text: world.uniqueText(), session, acknowledged: false };
  world.evidence.sent.push(sent);
  return sent;
}

/** Posts with a key, at times twice at once or again afterwards. Every answer must say the same. */
async function post(
  world: World,
  dice: Dice,
  sent: Sent,
  path: string,
  body: object,
  ...expected: string[]
) {
  const once = () => world.call(dice, "POST", path, body, sent.text);
  const answers = await Promise.all(dice.chance(15) ? [once(), once()] : [once()]);
  if (dice.chance(15)) answers.push(await once());
  const gist = ({ body }: Answer) =>
    [body.code, body.id, body.session?.id, body.turn_id, body.delivery].join();
  if (new Set(answers.map(gist)).size > 1) {
    world.evidence.surprises.push(
      `repeats of ${sent.text} gave ${answers.map(gist).join(" and ")}`,
    );
  }
  sent.acknowledged = world.succeeded(`POST ${path}`, answers[0], ...expected);
  sent.turn_id = answers[0].body.turn_id;
  return answers[0].body;
}

function noteEnding(world: World, session: string, turn_id: string, status?: string): void {
  if (status && status !== "running" && status !== "question")
    world.evidence.endings.push({ session, turn_id, status });
}

export async function create(world: World, dice: Dice): Promise<void> {
  const sent = record(world);
  const { session } = await post(world, dice, sent, "/v1/sessions", {
    dir: world.home.dir,
    worktree: dice.chance(50) ? {} : undefined,
    sandbox: dice.chance(40) ? "workspace" : undefined,
    client_tools: dice.chance(60) ? [CLIENT_TOOL] : undefined,
    prompt: sent.text,
  });
  if (!session) return;
  sent.session = session.id;
  void listen(world, session.id);
  // One that leaves the list keeps whatever work it has, and only the servers look after it.
  if (world.active.push(session.id) > ACTIVE_SESSIONS) world.active.shift();
}

const send =
  (delivery: string): Act =>
  async (world, dice, id) => {
    const sent = record(world, id);
    const path = `/v1/sessions/${id}/turns?wait=${dice.chance(15) ? 1 : 0}`;
    // A long message takes more than one write, on the socket and in the log.
    const prompt = sent.text + " filler".repeat(dice.chance(1) ? 12_000 : 0);
    const { outcome } = await post(world, dice, sent, path, { prompt, delivery });
    noteEnding(world, id, outcome?.turn_id, outcome?.status);
  };

const note: Act = async (world, dice, id) => {
  const sent = record(world, id);
  await post(world, dice, sent, `/v1/sessions/${id}/notes`, { text: sent.text });
};

const shell: Act = async (world, dice, id) => {
  const sent = record(world, id);
  const prompt = `!echo ${sent.text} >> ${getMarksPath(world.home)}; sleep 0.2`;
  await post(world, dice, sent, `/v1/sessions/${id}/turns`, { prompt, commands: true });
};

async function look(world: World, dice: Dice, id: string) {
  const answer = await world.call(dice, "GET", `/v1/sessions/${id}`);
  world.succeeded(`reading ${id}`, answer);
  return answer.body;
}

export const answer: Act = async (world, dice, id) => {
  const { question } = await look(world, dice, id);
  if (!question) return;
  const sent = record(world, id);
  const path = `/v1/sessions/${id}/questions/${question.id}/answer`;
  const reply = (body: object) => post(world, dice, sent, path, body, "already_answered");
  if (question.kind === "tool_call") return reply({ text: sent.text });

  const options = [dice.chance(80) ? question.options[0] : question.options.at(-1)];
  if (question.kind !== "question" && options[0] === question.options[0]) sent.allows = question.id;
  await reply({ options, text: sent.allows ? undefined : sent.text });
};

const cancel: Act = async (world, dice, id) => {
  const latest = world.evidence.sent.findLast(
    (sent) => sent.session === id && sent.turn_id,
  )?.turn_id;
  const turn_id = (dice.chance(70) && (await look(world, dice, id)).turn_id) || latest;
  const answer = await world.call(dice, "POST", `/v1/sessions/${id}/turns/${turn_id}/cancel`);
  if (world.succeeded(`cancelling ${turn_id}`, answer)) {
    world.evidence.endings.push({ session: id, turn_id, status: answer.body.status });
  }
};

const restart: Act = async (world, dice, id) => {
  const answer = await world.call(dice, "POST", `/v1/sessions/${id}/restart`, {
    when_idle: dice.chance(70),
  });
  world.succeeded(`restarting ${id}`, answer, "restart_refused");
};

const stop: Act = async (world, dice, id) => {
  world.succeeded(`stopping ${id}`, await world.call(dice, "POST", `/v1/sessions/${id}/stop`));
};

const list: Act = async (world, dice) => {
  const answer = await world.call(dice, "GET", "/v1/sessions?limit=100");
  if (!world.succeeded("listing", answer)) return;

  // A schedule removes the worktrees of its runs.
  const lasting = answer.body.items.filter(({ schedule, worktree }) => !(schedule && worktree));
  for (const { problem } of lasting) if (problem) world.evidence.surprises.push(problem);
};

/** Makes a worktree on a named branch, which a half-made one would hold, and removes it again. */
const createAndDelete: Act = async (world, dice) => {
  const name = world.uniqueText();
  const body = { dir: world.home.dir, worktree: { branch: `brief/${name}x` } };
  const made = await world.call(dice, "POST", "/v1/sessions", body, name);
  if (!world.succeeded("making a worktree", made)) return;

  // A delete whose answer was lost is repeated, and then finds no session.
  const deleted = await world.call(dice, "DELETE", `/v1/sessions/${made.body.session.id}`);
  world.succeeded("removing a worktree", deleted, "not_found");
};

const ACTS: Array<[number, Act]> = [
  [18, send("steer")],
  [8, send("queue")],
  [8, send("cut")],
  [8, note],
  [2, shell],
  [40, answer],
  [5, cancel],
  [2, restart],
  [1, stop],
  [3, list],
  [3, create],
  [3, createAndDelete],
  [2, runByHand],
];

export async function httpClient(world: World, name: string): Promise<void> {
  const dice = new Dice(`${world.seed} ${name}`);
  while (!world.calm) {
    await dice.weighted(ACTS)(world, dice, dice.pick(world.active));
    await sleep(dice.below(300));
  }
}

/** `chi send` and `chi note` with no server. One that is killed may have delivered its message, but never twice. */
export async function localClient(world: World): Promise<void> {
  const dice = new Dice(`${world.seed} local`);
  while (!world.calm) {
    while (world.dark) await sleep(20);

    const sent = record(world, dice.pick(world.active));
    const [command, ...flags] = dice.pick([
      ["send"],
      ["send", "--queue"],
      ["send", "--cut"],
      ["note"],
    ]);
    // Another environment means another worker, which competes with the servers' for sleeping sessions.
    const env = { WHO: dice.pick(["ann", "bob"]) };
    const { child, done } = world.home.start([command, sent.session, "-m", sent.text, ...flags], {
      env,
    });
    world.commands.add(child.pid);
    const { code, stderr } = await done;
    world.commands.delete(child.pid);
    sent.acknowledged = code === 0;
    if (code && !/worker|EMFILE|disk .* (failed|is full)/.test(stderr))
      world.evidence.surprises.push(`chi ${command} said ${stderr}`);
    await sleep(dice.below(1500));
  }
}
