import { setTimeout as sleep } from "node:timers/promises";
import { FaultyDisk } from "../support/faulty-disk.ts";
import { caller, inHome, median, ms, row, timed, times } from "./measure.ts";

const SYNC_MS = 100;
const AT_ONCE = 20;

/** Turns on a disk whose every sync takes `SYNC_MS` longer. */
export default function slowDisk() {
  return inHome(async (home) => {
    const disk = new FaultyDisk(home);
    const call = caller(await home.serve());
    const create = () => call("/v1/sessions?wait=60", { dir: home.dir, prompt: "hi" });
    const later = ({ session }) =>
      call(`/v1/sessions/${session.id}/turns?wait=60`, { prompt: "hi" });

    const sessions = await Promise.all(Array.from({ length: AT_ONCE }, create));
    disk.set({ delayMs: SYNC_MS });

    let isOver = false;
    let slowestHealth = 0;
    const watching = (async () => {
      for (; !isOver; await sleep(10)) {
        slowestHealth = Math.max(slowestHealth, await timed(() => call("/v1/health")));
      }
    })();

    for (const [name, work] of [
      ["later turns", later],
      ["new sessions and turns", create],
    ]) {
      const one = await median(3, () => timed(() => work(sessions[0])), 0);
      const all = await median(3, () => timed(() => Promise.all(sessions.map(work))), 0);
      const note = `${times(all, one)} one, which takes ${ms(one)}`;
      row(`${AT_ONCE} ${name} at once, ${SYNC_MS} ms a sync`, ms(all), note);
    }

    isOver = true;
    await watching;
    row("the slowest /v1/health meanwhile", ms(slowestHealth));
  });
}
