// What 200 sessions do to a worker: its memory, and how long it keeps another session waiting.
import { eventually } from "../support/chi.ts";
import { runCommands } from "./commands.ts";
import { caller, findLongestWait, inHome, ms, row, rssMiB } from "./measure.ts";
import { storeWorkedSession } from "./stored-sessions.ts";

const SESSIONS = 200;

/** A model that holds back each session's command until all have asked. */
function createChorus() {
  const respond = runCommands(1);
  const chorus = { asked: 0, hold: undefined, respond: undefined };

  chorus.respond = (request) => {
    const reply = respond(request);
    if (reply === "pong") return reply;

    chorus.asked++;
    return { ...reply, hold: chorus.hold };
  };
  return chorus;
}

async function commandsAtOnce(home, chorus) {
  home.configure({ worker: { max_sessions: SESSIONS + 1 } });
  const call = caller(await home.serve());
  const create = async () =>
    (await call("/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" })).session.id;
  const [bystander, ...ids] = await Promise.all(Array.from({ length: SESSIONS + 1 }, create));

  const work = (id) => call(`/v1/sessions/${id}/turns?wait=120`, { prompt: "work" });
  await work(ids[0]);

  let finish: () => void;
  chorus.asked = 0;
  chorus.hold = new Promise((resolve) => {
    finish = resolve;
  });
  const turns = Promise.all(ids.map(work));
  await eventually(() => chorus.asked === SESSIONS);

  const start = performance.now();
  finish();
  const longest = await findLongestWait(
    () => call(`/v1/sessions/${bystander}/notes`, { text: "hi" }),
    () => turns,
  );
  row(`${SESSIONS} turns at once, of one command each`, ms(performance.now() - start));
  row("the longest that a note to another session takes meanwhile", ms(longest));
}

async function longSessions(home) {
  const server = await home.serve();
  const call = caller(server);

  for (let n = 0; n < SESSIONS; n++) {
    const id = await storeWorkedSession(home, "Read it all.", { steps: 300, bytes: 10_000 });
    await call(`/v1/sessions/${id}/turns?wait=60`, { prompt: "hi" });
  }

  const { items } = await call(`/v1/sessions?limit=${SESSIONS}`);
  const awake = items.filter(({ worker }) => worker).length;
  const memory = rssMiB([server.process.pid, ...home.workerPids()]);
  row(
    `${SESSIONS} sessions of 300 steps of 10 KB, after a turn each`,
    `${memory} MiB`,
    `${awake} are still awake`,
  );
}

export default async function crowds() {
  const chorus = createChorus();
  await inHome((home) => commandsAtOnce(home, chorus), { reply: chorus.respond });
  await inHome(longSessions, { window: 10_000_000 });
}
