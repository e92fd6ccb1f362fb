// npm run bench [-- NAME…]. docs/performance.md gives the method. Needs Linux, for /proc.

import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import commands from "./commands.ts";
import crowds from "./crowds.ts";
import files from "./files.ts";
import growth from "./growth.ts";
import idle from "./idle.ts";
import imports from "./imports.ts";
import load from "./load.ts";
import { bareNode, ms, row } from "./measure.ts";
import reports from "./reports.ts";
import slowDisk from "./slow-disk.ts";
import snapshots from "./snapshots.ts";
import starts from "./starts.ts";
import streaming from "./streaming.ts";
import tools from "./tools.ts";
import turns from "./turns.ts";

const USUAL = { turns, commands, starts, streaming, growth, idle };
/** These take minutes more, and run only when named. */
const BENCHES = {
  ...USUAL,
  load,
  crowds,
  "slow-disk": slowDisk,
  snapshots,
  tools,
  files,
  imports,
  reports,
};

const named = process.argv.slice(2);
const unknown = named.find((name) => !(name in BENCHES));
if (unknown)
  throw new Error(`No bench is named ${unknown}. There are: ${Object.keys(BENCHES).join(", ")}.`);

execFileSync(process.execPath, ["scripts/ready.mjs", "--build"], { stdio: "inherit" });
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
row("node -e 0", ms(await bareNode()));
for (const name of named.length > 0 ? named : Object.keys(USUAL)) await BENCHES[name]();
