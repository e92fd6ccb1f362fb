import { caller, inHome, median, ms, row, rssMiB, timed } from "./measure.ts";

export default function turns() {
  return inHome(async (home) => {
    const server = await home.serve();
    const call = caller(server);
    const create = () => call("/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" });
    const { session } = await create();
    row("new session and one turn, warm", ms(await median(30, () => timed(create))));
    const later = () => call(`/v1/sessions/${session.id}/turns?wait=60`, { prompt: "hi" });
    row("a later turn in a live session", ms(await median(30, () => timed(later))));
    const fifty = () => timed(() => Promise.all(Array.from({ length: 50 }, create)));
    row("50 new sessions and turns at once", ms(await median(5, fifty, 0)));
    row("memory after that, server and workers", `${rssMiB([server.process.pid, ...home.workerPids()])} MiB`);
  });
}
