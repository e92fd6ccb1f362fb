// What a confined token's sessions have spent today. It is kept apart from their logs, so that
// deleting a session gives nothing back, and all workers share it under one lock.
import { randomUUID } from "node:crypto";
import { closeSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { parseJson } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { readIfPresent, replaceFileAsync } from "./durable.ts";
import { lockFile, withLock } from "./file-lock.ts";

const RETRY_MS = 100;

const Total = z.object({
  day: z.string(),
  spent: z.number(),
  /** The cost of the day's dearest request. It is absent until one has been paid for. */
  largest: z.number().optional(),
});
type Total = z.infer<typeof Total>;

/** Money that is set aside for one request to a model. */
export interface Reservation {
  /** Records what the request cost, and frees the rest. */
  settle(cost: number): Promise<void>;
}

export class DailySpending {
  private readonly totalPath: string;
  private readonly lockPath: string;
  /** Has a file for each request under way. Its process holds a lock on it, which a crash frees. */
  private readonly reservationsDir: string;

  constructor(
    stateDir: string,
    tokenId: string,
    private readonly limit: number,
  ) {
    const dir = join(stateDir, "spending", tokenId);
    this.totalPath = join(dir, "total.json");
    this.lockPath = join(dir, "lock");
    this.reservationsDir = join(dir, "reserved");
  }

  isUsedUp(): boolean {
    return this.readTotal().spent >= this.limit;
  }

  /**
   * Sets money aside for a request, or returns undefined if the day's limit is used up. It waits
   * while the requests under way might use up the rest, so only the last one can overrun the limit.
   */
  async reserve(estimate: number, signal: AbortSignal): Promise<Reservation | undefined> {
    for (;;) {
      signal.throwIfAborted();

      const result = await withLock(this.lockPath, () => this.tryReserve(estimate));
      if (result !== "wait") return result;
      await sleep(RETRY_MS);
    }
  }

  private tryReserve(estimate: number): Reservation | "wait" | undefined {
    const { spent, largest } = this.readTotal();
    if (spent >= this.limit) return undefined;
    if (spent + this.sumReservations() >= this.limit) return "wait";

    // An estimate is trusted only as far as the day's real costs bear it out.
    const amount = Math.max(estimate, largest ?? this.limit);
    const path = join(this.reservationsDir, `${randomUUID()}_${amount}`);
    const lock = lockFile(path);
    if (lock === undefined) return "wait";

    return {
      settle: async (cost) => {
        try {
          if (cost > 0) await withLock(this.lockPath, () => this.addCost(cost));
        } finally {
          rmSync(path, { force: true });
          closeSync(lock);
        }
      },
    };
  }

  /** Also removes the reservations of processes that have died. */
  private sumReservations(): number {
    mkdirSync(this.reservationsDir, { recursive: true, mode: 0o700 });

    let sum = 0;
    for (const name of readdirSync(this.reservationsDir)) {
      const path = join(this.reservationsDir, name);
      const lock = lockFile(path);

      if (lock === undefined) {
        sum += Number(name.split("_")[1]);
      } else {
        rmSync(path, { force: true });
        closeSync(lock);
      }
    }
    return sum;
  }

  private async addCost(cost: number): Promise<void> {
    const { day, spent, largest = 0 } = this.readTotal();
    const total: Total = { day, spent: spent + cost, largest: Math.max(largest, cost) };
    await replaceFileAsync(this.totalPath, `${JSON.stringify(total)}\n`);
  }

  private readTotal(): Total {
    const day = new Date().toISOString().slice(0, 10);
    const text = readIfPresent(this.totalPath);
    if (text === undefined) return { day, spent: 0 };

    const { data: total } = Total.safeParse(parseJson(text));
    if (total) return total.day === day ? total : { day, spent: 0 };

    const detail = `${this.totalPath} is damaged. Delete it to count today's cost from zero.`;
    throw new Refusal("bad_config", detail);
  }
}
