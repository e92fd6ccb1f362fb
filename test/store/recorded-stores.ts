import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { relocate } from "./relocate.ts";

const ROOT = "test/fixtures/store";

/** Stores that released versions wrote. Add to them with record-fixture.ts, and never change one. */
export const RECORDED = readdirSync(ROOT).map((name) => join(ROOT, name));

/** The main token while a store is recorded. A schedule has the rights of the token that made it. */
export const RECORDED_TOKEN = "the-token-of-the-recorded-stores";

export const logsOf = (store: string): string[] =>
  readdirSync(join(store, "sessions")).map((id) => join(store, "sessions", id, "events.jsonl"));

export const scheduleFilesOf = (store: string): string[] =>
  readdirSync(store, { recursive: true }).filter((name) => /^schedules\/.*\.json$/.test(name));

export const eventsIn = (path: string) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Copies a store into a home, as if it had been written there. Returns the last request that its model got. */
export function restore(store: string, home) {
  const moved = (path) => relocate(readFileSync(path, "utf8"), "/tmp/chi-fixture", home.root);
  cpSync(join(store, "sessions"), join(home.stateDir, "sessions"), { recursive: true });
  for (const path of logsOf(home.stateDir)) writeFileSync(path, moved(path));
  home.write(join(home.stateDir, "token"), RECORDED_TOKEN);
  for (const name of scheduleFilesOf(store)) {
    home.write(join(home.stateDir, name), moved(join(store, name)));
  }
  return JSON.parse(moved(join(store, "last-request.json")));
}
