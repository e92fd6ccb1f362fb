// Faults that kill nothing and pass: a frozen worker, a full disk and too few descriptors.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmdirSync, rmSync, statfsSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Dice } from "./dice.ts";
import { countDescriptors, livesIn, signal } from "./processes.ts";
import type { World } from "./world.ts";

/** Set in a run that has a mount namespace of its own. */
export const CAN_MOUNT = "CHI_CHAOS_CAN_MOUNT";

const USUAL_LIMIT = 1024;
const FLOOD = 1100;

export class Shortages {
  private readonly dice: Dice;
  /** The faults under way, by what each has struck. */
  private readonly lasting = new Map<number | string, Promise<unknown>>();
  private readonly disk?: string;

  /** Puts the state folder on a small disk of its own, where that can be mounted. */
  constructor(private readonly world: World) {
    this.dice = new Dice(`${world.seed} shortages`);
    if (!process.env[CAN_MOUNT]) return;

    this.disk = mkdtempSync(join(tmpdir(), "chi-disk-"));
    execFileSync("mount", ["-t", "tmpfs", "-o", "size=256m", "tmpfs", this.disk]);

    const link = dirname(world.home.stateDir);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(this.disk, link);
  }

  /** Stops a worker, often for long enough to be passed over. It then comes back, or is killed. */
  freeze(pid: number | undefined): boolean {
    const { dice, world } = this;

    return this.strike(pid, async () => {
      signal(world.home, pid, "SIGSTOP");
      await sleep(dice.pick([500, 2000, 4000, 6000]));
      signal(world.home, pid, dice.chance(75) ? "SIGCONT" : "SIGKILL");
    });
  }

  fillDisk(): boolean {
    return this.strike(this.disk, async () => {
      const filler = join(this.disk, "filler");
      const until = Date.now() + 200 + this.dice.below(1500);

      // Whatever is freed meanwhile is taken too. This fails when chi is quicker to take it.
      for (let offset = 0; Date.now() < until; await sleep(50)) {
        const { bavail, bsize } = statfsSync(this.disk);
        const args = ["-o", String(offset), "-l", String(bavail * bsize), filler];
        if (bavail > 0 && spawnSync("fallocate", args).status === 0) offset += bavail * bsize;
      }
      rmSync(filler, { force: true });
    });
  }

  /** Leaves a server or a worker next to no descriptors beyond those that it has open. */
  starve(pid: number | undefined): boolean {
    return this.strike(pid, async () => {
      this.setLimit(pid, countDescriptors(pid) + this.dice.below(4));
      await sleep(200 + this.dice.below(1500));
      this.setLimit(pid, USUAL_LIMIT);
    });
  }

  /** Opens more idle connections to one of the storm's servers than it has descriptors. */
  flood(): boolean {
    const { port, process: server } = this.dice.pick(this.world.servers);

    return this.strike(server.pid, async () => {
      if (!livesIn(this.world.home, server.pid)) return;
      this.setLimit(server.pid, USUAL_LIMIT);

      const sockets = Array.from({ length: FLOOD }, () => connect(port, "127.0.0.1"));
      for (const socket of sockets) socket.on("error", () => socket.destroy());
      await sleep(2000);
      for (const socket of sockets) socket.destroy();
    });
  }

  /** Resolves when every fault has passed. */
  async end(): Promise<void> {
    await Promise.all(this.lasting.values());
  }

  unmount(): void {
    if (!this.disk) return;

    execFileSync("umount", ["--lazy", this.disk]);
    rmdirSync(this.disk);
  }

  /** Returns false when there is no target, or it has a fault already. */
  private strike(target, fault: () => Promise<void>): boolean {
    if (target === undefined || this.lasting.has(target)) return false;

    const passing = fault().finally(() => this.lasting.delete(target));
    this.lasting.set(target, passing);
    return true;
  }

  private setLimit(pid: number, soft: number): void {
    if (!livesIn(this.world.home, pid)) return;

    const { error } = spawnSync("prlimit", [`--pid=${pid}`, `--nofile=${soft}:`]);
    if (error) throw error;
  }
}
