// The memory that 1 GB costs on its way to a session and back, beyond what a small file costs.

import { readFileSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { inHome, row } from "./measure.ts";

const REPORT_PEAK = `process.on("exit", () => console.error(process.resourceUsage().maxRSS));`;

function peakKiB(pid: number): number {
  return Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]);
}

const added = (kib: number): string => `+${Math.round(kib / 1024)} MiB`;

export default function files(): Promise<void> {
  return inHome(async (home) => {
    const env = { NODE_OPTIONS: `--require ${home.write("../peak.cjs", REPORT_PEAK)}` };
    const id = (await home.run(["send", "--new", "-m", "ping"])).stdout.trim();
    const [small, large] = [home.write("../small", "x"), home.write("../large", "")];
    truncateSync(large, 1e9);

    /** Returns the command's peak. */
    async function copy(flags: string[], from: string, to: string): Promise<number> {
      const { code, stderr } = await home.run([...flags, "sessions", "cp", from, to], { env });
      if (code !== 0) throw new Error(stderr);
      return Number(stderr);
    }

    const server = await home.serve();
    const remotes = `remotes:\n  box:\n    url: ${server.url}\n    token: ${server.token}\n`;
    home.write(join(home.configDir, "remotes.yml"), remotes);

    for (const [place, flags] of Object.entries({ local: [], remote: ["--remote", "box"] })) {
      const smallUp = await copy(flags, small, `${id}:file`);
      const smallDown = await copy(flags, `${id}:file`, "../back");
      const serverBefore = peakKiB(server.process.pid);

      row(`cp 1 GB up, ${place}`, added((await copy(flags, large, `${id}:file`)) - smallUp));
      row(
        `cp 1 GB down, ${place}`,
        added((await copy(flags, `${id}:file`, "../back")) - smallDown),
      );
      if (place === "remote")
        row("the server, over both", added(peakKiB(server.process.pid) - serverBefore));

      rmSync(join(home.root, "back"));
      rmSync(join(home.dir, "file"));
    }
  });
}
