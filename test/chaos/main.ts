// npm run chaos [-- --faults N --seed S]. docs/reliability.md gives the method. Needs Linux, for /proc.
import { execFileSync, spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { cpSync, mkdtempSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Home } from "../support/chi.ts";
import { install } from "../support/install.ts";
import { violations } from "./check.ts";
import type { Evidence } from "./evidence.ts";
import { CAN_MOUNT } from "./shortages.ts";
import { storm } from "./storm.ts";

/**
 * Each storm has a new store, which bounds the checker's memory. This many make one outlast a minute, which is the
 * soonest that a reminder comes.
 */
const FAULTS_PER_STORM = 200;

const { values } = parseArgs({
  options: {
    faults: { type: "string", default: "100" },
    seed: { type: "string", default: String(randomInt(1e6)) },
  },
});
if (!/^[1-9]\d*$/.test(values.faults)) throw new Error("--faults takes a whole number, 1 or more.");

// A disk that can be filled is mounted where only this run sees it.
const unshare = ["--mount", ...(process.getuid() === 0 ? [] : ["--map-root-user"])];
if (spawnSync("unshare", [...unshare, "true"]).status !== 0) {
  console.log("This machine gives no mount namespace, so no disk will be filled.");
} else if (!process.env[CAN_MOUNT]) {
  const again = [process.execPath, "scripts/run.mjs", "test/chaos/main.ts"];
  const flags = ["--faults", values.faults, "--seed", values.seed];
  const env = { ...process.env, [CAN_MOUNT]: "1" };

  const run = spawnSync("unshare", [...unshare, ...again, ...flags], { env, stdio: "inherit" });
  process.exit(run.status ?? 1);
}
execFileSync(process.execPath, ["scripts/ready.mjs", "--build"], { stdio: "inherit" });

const totals = new Map<string, number>();
const add = (name: string, more: number) => totals.set(name, (totals.get(name) ?? 0) + more);

function tally({ sent, logs, ran, requests, schedules }: Evidence): void {
  const events = Object.values(logs).flat();
  const count = (test) => events.filter(test).length;
  add("sessions", Object.keys(logs).length);
  add("messages, notes and answers acknowledged", sent.filter((each) => each.acknowledged).length);
  for (const name of ["worktree", "sandbox"])
    add(
      `sessions with a ${name}`,
      count(({ setup }) => setup?.[name] && setup[name] !== "off"),
    );
  add(
    "calls of client tools",
    count(({ question }) => question?.kind === "tool_call"),
  );
  add("events", events.length);
  add("model requests", Object.values(requests).flat().length);
  add("commands run", ran.length);
  for (const { trigger, status } of schedules.flatMap(({ runs }) => runs))
    add(`scheduled runs, ${trigger} and ${status}`, 1);
  add(
    "calls whose result is unknown",
    count((event) => event.message?.tool_status === "unknown"),
  );
  add(
    "reminders that came",
    count((event) => event.message?.kind === "reminder"),
  );
  for (const type of [
    "turn.resumed",
    "question.asked",
    "restart.finished",
    "task.started",
    "delegate.started",
  ]) {
    add(
      type,
      count((event) => event.type === type),
    );
  }
  for (const { type, status } of events)
    if (type === "turn.ended") add(`turn.ended as ${status}`, 1);
}

function judge(home: Home, evidence: Evidence): void {
  const found = violations(evidence);
  add("violations", found.length);
  if (found.length === 0) return;
  process.exitCode = 1;
  for (const { rule, fault } of found.slice(0, 40)) console.log(`VIOLATED: ${rule}: ${fault}`);
  const kept = mkdtempSync(join(tmpdir(), "chi-chaos-"));
  const filter = (path: string) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() || /\.(jsonl|log)$/.test(path);
  cpSync(home.stateDir, kept, { recursive: true, filter });
  writeFileSync(join(kept, "evidence.json"), JSON.stringify({ ...evidence, requests: undefined }));
  console.log(`The logs and the evidence are in ${kept}.`);
}

console.log(`seed ${values.seed}`);
for (let round = 1, done = 0; done < Number(values.faults); round++) {
  const wanted = Math.min(FAULTS_PER_STORM, Number(values.faults) - done);
  // A copy of the build, which a rebuild during the run cannot take away.
  const prepare = (home: Home) => install(home, "0.0.0");
  const { evidence, faults, losses } = await storm(`${values.seed}/${round}`, wanted, {
    prepare,
    inspect: judge,
  });
  for (const count of Object.values(faults)) done += count;
  for (const [name, count] of Object.entries({ ...faults, ...losses })) add(name, count);
  tally(evidence);
  console.log(
    `${done} faults, ${totals.get("violations")} violations, ${Math.round(process.uptime())} s`,
  );
}
for (const [name, total] of totals) console.log(`${String(total).padStart(8)}  ${name}`);
