import { caller, inHome, median, ms, row, timed, times } from "./measure.ts";
import { storeWorkedSession } from "./stored-sessions.ts";

const GROUPINGS = ["session", "model", "dir", "day", "token"];

const SEARCHES = {
  "a word in the oldest": "ticket-0.",
  "a word in all": "fox",
  "a word in all tools' output": "output",
  "three words": "lazy fix ticket-0.",
};

export default function reports() {
  return inHome(async (home) => {
    for (let count = 0; count < 10_000; count++)
      await storeWorkedSession(home, `Fix ticket-${count}.`);
    const call = caller(await home.serve());
    const measure = (path, runs) => median(runs, () => timed(() => call(path)), runs);

    const list = await measure("/v1/sessions", 20);
    for (const by of GROUPINGS) {
      const usage = await measure(`/v1/usage?since=24h&by=${by}`, 20);
      const name = `usage by ${by} of 10,000 sessions against the list's first page`;
      row(name, times(usage, list), `${ms(usage)} against ${ms(list)}`);
    }

    const first = await timed(() => call("/v1/sessions?text=nowhere"));
    row("search of 10,000 sessions of 100 kB, the first ever", ms(first));
    for (const [name, text] of Object.entries(SEARCHES)) {
      const search = await measure(`/v1/sessions?text=${encodeURIComponent(text)}`, 3);
      row(`search of 10,000 sessions of 100 kB, ${name}`, ms(search));
    }
  });
}
