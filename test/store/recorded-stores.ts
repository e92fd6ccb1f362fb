import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const ROOT = "test/fixtures/store";

/** Stores that released versions wrote. Add to them with record-fixture.ts, and never change one. */
export const RECORDED = readdirSync(ROOT).map((name) => join(ROOT, name));

export const logsOf = (store: string): string[] =>
  readdirSync(join(store, "sessions")).map((id) => join(store, "sessions", id, "events.jsonl"));

export const eventsIn = (path: string) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Copies a store into a home, as if it had been written there. Returns the last request that its model got. */
export function restore(store: string, home) {
  const moved = (path) => readFileSync(path, "utf8").replaceAll("/tmp/chi-fixture", home.root);
  cpSync(join(store, "sessions"), join(home.stateDir, "sessions"), { recursive: true });
  for (const path of logsOf(home.stateDir)) writeFileSync(path, moved(path));
  return JSON.parse(moved(join(store, "last-request.json")));
}
