import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { startTurn } from "../../api/session/turn-events.ts";
import { lockPath } from "../../api/store/owner.ts";
import { Store } from "../../api/store/store.ts";
import { registerTurn } from "../../api/workspace/running-turns.ts";
import { Home } from "../support/chi.ts";
import { CAN_FAULT_DISK, FaultyDisk } from "../support/faulty-disk.ts";
import { test } from "../tools/workspace.ts";

async function storeRunningSession(store, dir) {
  const id = randomUUID();
  await store.create(id, [
    { type: "session.created", format: 1, session_id: id, dir, setup: {} },
    ...startTurn({ turn_id: "t_1", message: { id: "m_1", role: "user", text: "Go" } }),
  ]);

  registerTurn(store, store.view(id).state);
  return id;
}

test.skipIf(!CAN_FAULT_DISK)(
  "a neighbour whose log cannot be synced costs a turn only its warning",
  async ({ ws }) => {
    const home = new Home();
    onTestFinished(() => home.close());
    execFileSync("git", ["init", "-q", home.dir]);
    const store = new Store(home.stateDir);
    const own = await storeRunningSession(store, home.dir);
    const neighbour = await storeRunningSession(store, home.dir);

    // Its worker died before it had synced anything, so a reader has to.
    writeFileSync(lockPath(store.sessionDir(neighbour)), '{"pid":0,"synced":"0"}\n');

    const disk = new FaultyDisk(home);
    const script = ws.script(`
      import { Store } from "./api/store/store.ts";
      import { getSharedFolderWarning } from "./api/workspace/running-turns.ts";
      const store = new Store(${JSON.stringify(home.stateDir)});
      console.log(getSharedFolderWarning(store, store.view("${own}").state));`);
    const getWarning = () => String(execFileSync(process.execPath, [script], { env: home.env }));

    disk.set({ failPercent: 100 });
    expect([getWarning(), disk.countFailures()]).toEqual(["undefined\n", 1]);

    disk.set({});
    expect(getWarning()).toContain("--worktree");
  },
);
