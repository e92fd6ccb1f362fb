import { randomUUID } from "node:crypto";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { emptyConversation, foldConversation } from "../../api/session/conversation.ts";
import { checkSession } from "../../api/store/doctor/check-session.ts";
import { logPath, SessionView } from "../../api/store/session-view.ts";
import { Store } from "../../api/store/store.ts";
import { RULES } from "../chaos/check.ts";
import { noEvidence } from "../chaos/evidence.ts";
import { assertCallsHaveResults } from "../session/valid-history.ts";
import { scratchFolder } from "../support/folders.ts";
import { eventsIn, logsOf, RECORDED } from "./recorded-stores.ts";

const source = logsOf(RECORDED[0]).find((path) => eventsIn(path)[0].setup.title === "finished");
const lines = readFileSync(source, "utf8").split(/(?<=\n)/);

const HARMS = {
  lost: () => "",
  zeroed: (line) => "\0".repeat(line.length),
  cut: (line) => line.slice(0, 40),
  fused: (line) => line.trimEnd(),
  doubled: (line) => line + line,
  hollow: (line) => `${line.match(/^.*?"at":"[^"]*"/)[0]}}\n`,
};

/** Repairs a copy of the log with these harms, and checks all that a repair promises. */
function mend(store, harms) {
  const id = randomUUID();
  const dir = store.sessionDir(id);
  cpSync(dirname(source), dir, { recursive: true });
  const harmed = new Map(harms);
  const damaged = lines
    .map((line, index) => (harmed.has(index) ? HARMS[harmed.get(index)](line) : line))
    .join("");
  writeFileSync(logPath(dir), damaged);

  const [finding] = checkSession(store, id, true, "/");
  // Harm to the last batch alone looks like a crash, and needs no repair.
  if (finding)
    expect([finding.status, readFileSync(finding.backup, "utf8")]).toEqual(["repaired", damaged]);
  expect(checkSession(store, id, false, "/")).toEqual([]);
  const [conversation, log] = [emptyConversation(), []];
  const { state } = new SessionView(id, dir).refresh(undefined, (event) => {
    log.push(event);
    foldConversation(conversation, event);
  });
  rmSync(dir, { recursive: true });
  if (!finding) return;

  assertCallsHaveResults(conversation.messages);
  expect([state.turn, state.question, state.queue, [...state.sideCommands]]).toEqual([
    undefined,
    undefined,
    [],
    [],
  ]);
  const evidence = { ...noEvidence(), logs: { log } };
  for (const rule of ["every call has one result", "every question is settled once"]) {
    expect([...RULES[rule](evidence)]).toEqual([]);
  }
  const spared = lines.filter(
    (_, index) => !["lost", "zeroed", "cut", "hollow"].includes(harmed.get(index)),
  );
  const said = (events) =>
    events.filter((event) => event.type === "message.added").map((event) => event.message.id);
  expect(said(log)).toEqual(expect.arrayContaining(said(spared.map((line) => JSON.parse(line)))));
}

test("the loss of any one line is mended into a valid history that keeps every other message", () => {
  const store = new Store(scratchFolder());
  for (const index of lines.keys()) mend(store, [[index, "cut"]]);
});

test("and so is any mix of harms", () => {
  const store = new Store(scratchFolder());
  const harms = fc.array(
    fc.tuple(fc.nat(lines.length - 1), fc.constantFrom(...Object.keys(HARMS))),
    {
      maxLength: 40,
      size: "max",
    },
  );
  fc.assert(
    fc.property(harms, (each) => mend(store, each)),
    { seed: 5, numRuns: 100 },
  );
});
