// Where a receiver's events begin. The clock is asked once, when a config first names the receiver.
// From then on only places in logs count, so a clock that goes back drops nothing.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../../base/json.ts";
import type { ConfigSource } from "../../config/source.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Session } from "../../contract/sessions.ts";
import { readIfPresent, replaceFile, replaceFileAsync } from "../../store/durable.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import type { Api } from "../api.ts";

/**
 * What came before the receiver's time: by session, its last `seq` then, and by schedule, when it
 * was disabled. What came later is not in it.
 */
const History = z.record(z.string(), z.number());
type History = z.infer<typeof History>;

export class StartingPoint {
  /** When a config first named the receiver. */
  readonly time: string;
  private readonly historyPath: string;
  private loaded?: { stamp: string; history: History };
  private recording?: Promise<void>;

  constructor(
    private readonly api: Api,
    receiverKey: string,
  ) {
    const path = join(getReceiversDir(api.config), receiverKey);
    this.time = loadStartTime(api.config, path);
    this.historyPath = `${path}.history`;
  }

  /** Returns what is history to the receiver. It is worked out where the state folder lacks it. */
  async getHistory(): Promise<Readonly<History>> {
    const known = this.readHistory();
    if (known) return known;

    this.recording ??= this.recordHistory().finally(() => {
      this.recording = undefined;
    });
    await this.recording;
    return this.getHistory();
  }

  private readHistory(): History | undefined {
    const stat = statSync(this.historyPath, { throwIfNoEntry: false });
    if (!stat) return undefined;

    const stamp = `${stat.ino} ${stat.ctimeMs}`;
    if (this.loaded?.stamp === stamp) return this.loaded.history;

    const history = History.safeParse(parseJson(readIfPresent(this.historyPath) ?? "")).data;
    this.loaded = history && { stamp, history };
    return history;
  }

  private async recordHistory(): Promise<void> {
    const { index } = this.api.workers;
    await index.refresh();

    const history: History = {};
    for (const { session } of index.newestFirst()) {
      const seq = session.updated_at < this.time ? session.cursor : this.findLastOldSeq(session);
      if (seq > 0) history[session.id] = seq;
    }
    for (const { id, disabled } of getScheduleStore(this.api.store).list()) {
      if (disabled && disabled.at < this.time) history[id] = Date.parse(disabled.at);
    }
    await replaceFileAsync(this.historyPath, JSON.stringify(history));
  }

  private findLastOldSeq({ id, cursor }: Session): number {
    try {
      for (const { seq, at } of this.api.store.view(id).log.events(0)) {
        if (at >= this.time) return seq - 1;
      }
    } catch (error) {
      // What a damaged log holds so far counts as history.
      if (!(error instanceof Refusal)) throw error;
    }
    return cursor;
  }
}

function loadStartTime(config: ConfigSource, path: string): string {
  const known = readIfPresent(path)?.trim();
  if (known) return known;

  // Not mtime, which a copied file may have from long ago.
  const savedAt = statSync(config.file, { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  const startTime = new Date(Math.min(savedAt, Date.now())).toISOString();
  replaceFile(path, `${startTime}\n`);
  return startTime;
}

/** Forgets the receivers that have left the config, so that one which returns starts afresh. */
export function pruneStartingPoints(config: ConfigSource, keptKeys: readonly string[]): void {
  const dir = getReceiversDir(config);
  if (!existsSync(dir)) return;

  for (const name of readdirSync(dir)) {
    const isKept = keptKeys.some((key) => name.startsWith(key));
    if (!isKept) rmSync(join(dir, name), { force: true });
  }
}

function getReceiversDir(config: ConfigSource): string {
  return join(config.paths.state, "webhooks");
}
