import { spawn } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CAN_FAULT_DISK } from "../support/faulty-disk.ts";
import { scratchFolder } from "../support/folders.ts";
import { install } from "../support/install.ts";
import { lacksSandbox } from "../support/sandbox.ts";
import { RULES, violations } from "./check.ts";
import { type Evidence, noEvidence } from "./evidence.ts";
import { sharedLogs } from "./processes.ts";
import { storm } from "./storm.ts";

const numbered = (events) =>
  events.map((event, index) => ({ at: "10:00", ...event, seq: index + 1 }));
const added = (turn_id, message) => ({ type: "message.added", turn_id, message });

const second = (n) => `2030-01-01T00:00:0${n}.000Z`;

/** The log of a session that a run of the schedule `s` started. */
function scheduledLog(run, turn_id, from, to) {
  const schedule = { id: "s", run };
  return numbered([
    { type: "session.created", session_id: turn_id, setup: { schedule } },
    { type: "turn.started", at: second(from), turn_id, schedule },
    { type: "turn.ended", at: second(to), turn_id, status: "answered" },
  ]);
}

function soundSchedule() {
  const runs = [
    { number: 1, due_at: second(0), due_count: 1, status: "succeeded", turn_id: "r1" },
    { number: 2, due_at: second(1), due_count: 1, status: "skipped" },
    { number: 3, due_at: second(2), due_count: 3, status: "succeeded", turn_id: "r3" },
    { number: 4, due_at: second(5), due_count: 1, status: "skipped" },
  ];
  return { id: "s", seconds: 1, firstDue: second(0), stoppedAt: second(5), runs };
}

/** A run in which all went well, with something for each rule to look at. */
function soundEvidence(): Evidence {
  const call = { id: "c", name: "execute", arguments: { command: "echo mark-1" } };
  const result = { tool_call_id: "c", tool_name: "execute", tool_status: "ok", text: "" };
  const parent = numbered([
    { type: "session.created", session_id: "parent" },
    { type: "turn.started", turn_id: "t1" },
    added("t1", { text: "said-1." }),
    added("t1", { text: "", tool_calls: [call] }),
    { type: "question.asked", turn_id: "t1", question: { id: "q" } },
    { type: "question.answered", turn_id: "t1", question_id: "q", answer: { text: "said-2." } },
    { type: "tool.started", turn_id: "t1", call },
    { type: "tool.finished", turn_id: "t1", message: result },
    { type: "task.started", task: { id: "k" } },
    { type: "delegate.started", turn_id: "t1", delegation: { session_id: "child", turn_id: "j" } },
    { type: "reminder.set", reminder: { due_at: "10:01" } },
    { type: "turn.ended", turn_id: "t1", status: "answered" },
    { type: "task.ended", task: { id: "k" } },
    added(undefined, { source: "task k", text: "It ended." }),
    added(undefined, { text: "done-job-1." }),
    { type: "reminder.set", at: "10:01", reminder: { due_at: "10:02" } },
    { type: "turn.started", turn_id: "t2" },
    added("t2", { kind: "reminder", text: "Look." }),
    { type: "turn.ended", turn_id: "t2", status: "answered" },
  ]);
  const child = numbered([
    { type: "session.created", session_id: "child", parent_id: "parent" },
    { type: "turn.started", turn_id: "j" },
    { type: "turn.ended", turn_id: "j", status: "answered", text: "done-job-1." },
  ]);
  const said = ["said-1.", "reply", "more"].map((content, n) => ({
    role: n === 1 ? "assistant" : "user",
    content,
  }));
  return {
    ...noEvidence(),
    sent: ["said-1.", "said-2."].map((text) => ({
      text,
      session: "parent",
      acknowledged: true,
      turn_id: "t1",
    })),
    endings: [{ session: "parent", turn_id: "t1", status: "answered" }],
    logs: { parent, child, r1: scheduledLog(1, "r1", 0, 2), r3: scheduledLog(3, "r3", 4, 6) },
    schedules: [soundSchedule()],
    streams: { child: structuredClone(child) },
    requests: {
      "said-1.": [said.slice(0, 1), said].map((each) => ({
        model: "m",
        messages: structuredClone(each),
      })),
    },
    ran: ["mark-1"],
  };
}

const times = (copies, seq) => (evidence) => {
  evidence.logs.parent = numbered(
    evidence.logs.parent.flatMap((event) => Array(event.seq === seq ? copies : 1).fill(event)),
  );
};
const lose = (seq) => times(0, seq);
const repeat = (seq) => times(2, seq);

const PLANTED: Record<keyof typeof RULES, Array<(evidence: Evidence) => unknown>> = {
  "each acknowledged message is there once": [
    lose(3),
    repeat(3),
    (e) => Object.assign(e.sent[0], { turn_id: "t2" }),
    (e) => Object.assign(e.sent[1], { allows: "other" }),
  ],
  "each turn ends once": [
    lose(19),
    repeat(19),
    repeat(2),
    (e) => Object.assign(e.logs.parent[18], { status: "failed" }),
  ],
  "an ending that a client was told stands": [
    (e) => Object.assign(e.endings[0], { status: "canceled" }),
  ],
  "no command runs twice": [
    (e) => e.ran.push("mark-1"),
    (e) => e.ran.push("mark-2"),
    (e) => e.ran.pop(),
  ],
  "every call has one result": [lose(8), repeat(8)],
  "every question is settled once": [
    (e) => Object.assign(e.logs.parent[5], { question_id: "other" }),
  ],
  "seq has no gap": [(e) => e.logs.parent.at(-1).seq++],
  "no session has two owners": [(e) => e.sharedLogs.push("parent/events.jsonl")],
  "each SSE client saw exactly the log": [
    (e) => e.streams.child.pop(),
    (e) => e.streams.child.push(e.streams.child[2]),
    (e) => Object.assign(e.streams.child[2], { text: "other" }),
  ],
  "no command outlives its worker's successor": [(e) => e.survivors.push("mark-1")],
  "each request extends the one before": [
    (e) => Object.assign(e.requests["said-1."][1].messages[0], { content: "x" }),
  ],
  "each request is a valid history": [(e) => e.requests["said-1."][1].messages.pop()],
  "a task's end is reported once": [lose(13), repeat(13), lose(14), repeat(14)],
  "a delegate's reply arrives once": [lose(15), repeat(15), lose(10)],
  "a reminder comes once an interval": [(e) => Object.assign(e.logs.parent[15], { at: "10:00" })],
  "each due time is recorded once": [
    (e) => e.schedules[0].runs.splice(1, 1),
    (e) => e.schedules[0].runs.pop(),
    (e) => e.schedules[0].runs.push({ ...e.schedules[0].runs[3], number: 5 }),
    (e) => e.schedules[0].runs[2].due_count++,
    (e) => e.schedules[0].runs[3].due_count++,
  ],
  "no scheduled run is doubled or lost": [
    (e) => Object.assign(e.logs, { again: scheduledLog(3, "again", 7, 8) }),
    (e) => Object.assign(e.logs, { empty: scheduledLog(3, "empty", 7, 8).slice(0, 1) }),
    (e) => Object.assign(e.logs, { skipped: scheduledLog(4, "skipped", 7, 8) }),
    (e) => Reflect.deleteProperty(e.logs, "r3"),
    (e) => Object.assign(e.logs.r1[0].setup, { schedule: { id: "s", run: 1, condition: true } }),
  ],
  "a schedule's runs never overlap": [(e) => Object.assign(e.logs.r1[2], { at: second(5) })],
  "everything finishes": [(e) => e.unfinished.push("parent")],
  "no request gets an unexpected answer": [(e) => e.surprises.push("500")],
};

test("the checker passes a sound run", () => {
  expect(violations(soundEvidence())).toEqual([]);
});

test.for(Object.keys(RULES))("a planted fault breaks this rule and no other: %s", (rule) => {
  for (const plant of PLANTED[rule]) {
    const evidence = soundEvidence();
    plant(evidence);
    expect([...new Set(violations(evidence).map((found) => found.rule))], String(plant)).toEqual([
      rule,
    ]);
  }
});

test.skipIf(process.platform !== "linux")(
  "two writers of one log are seen, and a reader is not taken for one",
  () => {
    const log = join(scratchFolder({ "events.jsonl": "" }), "events.jsonl");
    const [writer, reader, intruder] = ["r+", "r", "r+"].map((flags) => {
      const fd = openSync(log, flags);
      const child = spawn("cat", { stdio: ["pipe", "ignore", "ignore", fd] });
      closeSync(fd);
      onTestFinished(() => child.stdin.end());
      return child.pid;
    });
    expect([sharedLogs([writer, reader]), sharedLogs([writer, reader, intruder])]).toEqual([
      [],
      [log],
    ]);
  },
);

/** Installs a build with a fault. It must keep the length, since chunks are found by offset. */
function installFaulty(home, pattern, replacement) {
  const dist = join(install(home, "0.0.0"), "dist");
  const code = readFileSync(join(dist, "chunks.txt"), "utf8");
  const patched = code.replace(pattern, replacement);

  expect(patched === code, "the build has no such line to patch").toBe(false);
  writeFileSync(join(dist, "chunks.txt"), patched);
  rmSync(join(dist, "chunks.cache"));
}

test.skipIf(!CAN_FAULT_DISK || lacksSandbox)(
  "a power cut catches a build that acknowledges before its sync",
  { timeout: 600_000 },
  async () => {
    const waitForSync = /\.finally\(\(\)\s*=>\s*\w+\.synced\(\)\)/;
    const prepare = (home) => installFaulty(home, waitForSync, (text) => " ".repeat(text.length));

    let found = [];
    for (let seed = 0; seed < 8 && found.length === 0; seed++) {
      const { evidence } = await storm(`early ${seed}`, 10, { prepare, powerCuts: 1000 });
      found = violations(evidence).filter(({ rule }) => rule.startsWith("each acknowledged"));
    }
    expect(found[0]?.fault).toMatch(/said-\d+/);
  },
);

test.skipIf(!CAN_FAULT_DISK || lacksSandbox)(
  "a storm catches a build that forgets which calls had started",
  { timeout: 600_000 },
  async () => {
    const prepare = (home) => installFaulty(home, /(started:\s*)!0/g, "$1!1");

    // Kills fall at random, and a storm's may all miss the commands.
    let found = [];
    for (let seed = 0; seed < 8 && found.length === 0; seed++) {
      const { evidence } = await storm(`planted ${seed}`, 8, { prepare });
      found = violations(evidence).filter(({ rule }) => rule === "no command runs twice");
    }
    expect(found[0]?.fault).toMatch(/^mark-\d+ ran \d+ times$/);
  },
);
