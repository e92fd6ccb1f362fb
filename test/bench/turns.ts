import { caller, inHome, median, ms, quantile, row, rssMiB, timed } from "./measure.ts";
import { withPi } from "./pi.ts";

const ROUNDS = 15;

const laterTurn = (turn) => median(30, () => timed(() => turn("hi")));

function chiRound() {
  return inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);
    const create = () => call("/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" });
    const { session } = await create();
    const later = () => call(`/v1/sessions/${session.id}/turns?wait=60`, { prompt: "hi" });
    const fifty = () => timed(() => Promise.all(Array.from({ length: 50 }, create)));
    return {
      first: await median(30, () => timed(create)),
      later: await median(30, () => timed(later)),
      fifty: await median(5, fifty, 0),
      memory: rssMiB([server.process.pid, ...home.workerPids()]),
    };
  });
}

/** With CHI_BENCH_PI set to pi's program, a round of pi follows each of chi's. */
export default async function turns() {
  const program = process.env.CHI_BENCH_PI;
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const chi = await chiRound();
    rounds.push({
      ...chi,
      pi: program && (await inHome((home, url) => withPi(program, home, url, laterTurn))),
    });
  }
  const show = (name, key, unit = ms) => {
    const at = (q) =>
      unit(
        quantile(
          rounds.map((round) => round[key]),
          q,
        ),
      );
    row(name, at(0.5), `quartiles ${at(0.25)} and ${at(0.75)}`);
  };
  show("new session and one turn, warm", "first");
  show("a later turn in a live session", "later");
  if (program) show("the same in pi --mode rpc", "pi");
  show("50 new sessions and turns at once", "fifty");
  show("memory after that, server and workers", "memory", (mib) => `${mib} MiB`);
}
