// What a snapshot costs in a large repository. It counts CPU time, git's included.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  advanceTurnState,
  saveTurnState,
  startTurnState,
} from "../../api/workspace/snapshots/checkpoint.ts";
import { findPlace, withScope } from "../../api/workspace/snapshots/place.ts";
import { median, ms, row, times } from "./measure.ts";

const FILES = 100_000;
const FILES_PER_FOLDER = 50;

/** The user and system time of this process, and of the children that it has waited for. */
function readCpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ");
  return 10 * fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

async function measureCpu(work: () => unknown): Promise<number> {
  const start = readCpuMs();
  await work();
  return readCpuMs() - start;
}

export default async function snapshots() {
  const root = mkdtempSync(join(tmpdir(), "chi-bench-"));
  const dir = join(root, "project");
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...args) => execFileSync("git", args, { cwd: dir, env });

  try {
    for (let n = 0; n < FILES; n++) {
      const folder = join(dir, `package-${n % 40}`, `folder-${n % (FILES / FILES_PER_FOLDER)}`);
      if (n < FILES / FILES_PER_FOLDER) mkdirSync(folder, { recursive: true });
      writeFileSync(join(folder, `file-${n}.ts`), `export const n = ${n};\n`);
    }
    git("init", "-q");
    git("-c", "core.bigFileThreshold=1", "add", ".");
    git("-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "First");

    const status = await median(5, () => measureCpu(() => git("status")), 3);
    row("git status, 100,000 files (CPU)", ms(status));

    const owner = { sessionId: "bench", dir, stateDir: join(root, "state"), env };
    await withScope(owner, findPlace(owner), async (scope) => {
      const turn = { turn: "t", isFinal: false, periods: [{ id: "call", start: 0 }] };
      let state;
      const start = async () => {
        state = await startTurnState(scope, { scan: true });
        await saveTurnState(scope, state, turn);
      };
      const edit = async () => {
        writeFileSync(join(dir, "package-0/folder-0/file-0.ts"), String(Math.random()));
        await saveTurnState(scope, await advanceTurnState(scope, state, turn), turn);
      };

      row("the repository's first snapshot (CPU)", ms(await measureCpu(start)));
      for (const [name, work] of [
        ["at a turn's start", start],
        ["after an edit", edit],
      ]) {
        const cpu = await median(5, () => measureCpu(work));
        row(`a later snapshot, ${name} (CPU)`, ms(cpu), `${times(cpu, status)} git status`);
      }
    });
  } finally {
    rmSync(root, { recursive: true });
  }
}
