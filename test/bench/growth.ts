import { killAndWait } from "../support/chi.ts";
import { caller, inHome, median, ms, row, timed, times } from "./measure.ts";
import { storeSession } from "./stored-sessions.ts";

const compare = (name, large, small) =>
  row(name, times(large, small), `${ms(large)} against ${ms(small)}`);

const firstPage = (sessions) =>
  inHome(async (home) => {
    for (let count = 0; count < sessions; count++) await storeSession(home, 6);
    const call = caller(await home.serve());
    return median(30, () => timed(() => call("/v1/sessions")), 20);
  });

const longSession = (events) =>
  inHome(async (home) => {
    const [id, other] = [await storeSession(home, events), await storeSession(home, 6)];
    const turn = (call, session) =>
      timed(() => call(`/v1/sessions/${session}/turns?wait=60`, { prompt: "hi" }));
    const [attach, wake] = [[], []];
    let warm = 0;
    for (let run = 0; run < 3; run++) {
      const server = await home.serve();
      const call = caller(server);
      // Processes are started and warmed on another session first, so that only this one's length is measured.
      for (let count = 0; count < 20; count++) await turn(call, other);
      attach.push(await timed(() => call(`/v1/sessions/${id}/log?order=desc&limit=200`)));
      wake.push(await turn(call, id));
      if (run === 0) warm = await median(20, () => turn(call, id));
      await server.stop();
      await Promise.all(home.workerPids().map(killAndWait));
    }
    const middle = (samples) => samples.sort((a, b) => a - b)[1];
    return { warm, attach: middle(attach), wake: middle(wake) };
  });

export default async function growth() {
  compare(
    "first page of the list, 10,000 sessions against 100",
    await firstPage(10_000),
    await firstPage(100),
  );
  const [small, medium, large] = [
    await longSession(100),
    await longSession(10_000),
    await longSession(100_000),
  ];
  compare("a turn after 10,000 events against 100", medium.warm, small.warm);
  compare("waking, 100,000 events against 10,000", large.wake, medium.wake);
  compare("attaching, 100,000 events against 10,000", large.attach, medium.attach);
}
