import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Home } from "../support/chi.ts";
import type { Evidence } from "./evidence.ts";

function git(home: Home, cwd: string, ...args: string[]): string[] {
  const who = ["-c", "user.name=chi", "-c", "user.email=chi@example.com"];
  const printed = execFileSync("git", [...who, ...args], { cwd, env: home.env, encoding: "utf8" });
  return printed.split("\n").filter(Boolean);
}

export function createRepository(home: Home): void {
  for (let n = 0; n < 50; n++) home.write(`src/${n}.txt`, `${n}\n`);

  git(home, home.dir, "init", "-q", "-b", "main");
  git(home, home.dir, "add", "-A");
  git(home, home.dir, "commit", "-qm", "First");
}

/** After a repair, every session's worktree must be whole, and nothing be left of any other. */
export async function checkWorktrees(home: Home, logs: Evidence["logs"]): Promise<string[]> {
  const faults: string[] = [];
  const doctor = await home.run(["doctor", "--repair"]);
  if (doctor.code !== 0) faults.push(`the doctor said ${doctor.stdout}${doctor.stderr}`);

  // No run changes its worktree, so only the newest may be left.
  const setups = Object.values(logs).map(([created]) => created.setup);
  const [newestRun] = setups
    .filter(({ schedule, worktree }) => schedule && worktree)
    .sort((a, b) => b.schedule.run - a.schedule.run);

  const lasting = setups.filter((setup) => !setup.schedule || setup === newestRun);
  const worktrees = lasting.flatMap((setup) => setup.worktree ?? []);
  for (const { path } of worktrees) {
    const isWhole = existsSync(path) && git(home, path, "status", "--porcelain").length === 0;
    if (!isWhole) faults.push(`the worktree ${path} is not whole`);
  }

  const names = worktrees.flatMap(({ path, branch }) => [basename(path), branch]);
  const list = (folder: string) => (existsSync(folder) ? readdirSync(folder) : []);
  const found = [
    ...list(join(home.root, ".local/share/chi/worktrees")).filter((name) => name[0] !== "."),
    ...list(join(home.dir, ".git/worktrees")),
    ...git(home, home.dir, "branch", "--format=%(refname:short)"),
  ];

  const strays = found.filter((name) => name !== "main" && !names.includes(name));
  return [...faults, ...strays.map((name) => `${name} belongs to no session`)];
}
