import { join } from "node:path";
import { onTestFinished } from "vitest";
import { addRemote } from "../../cli/session-rig.ts";
import { Home } from "../../support/chi.ts";
import { calls } from "../../support/fixtures.ts";
import { contentsOf, git } from "../../support/folders.ts";

/** A model that runs each message as a shell command, and answers with its output. */
export function runPrompts(model): void {
  model.respond(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === "tool" ? `Ran: ${content}` : calls("execute", { command: content });
  });
}

/** A second home, with a clone of the first one's project, that reaches it only by its server. */
export function createLaptop(home, server, ...cloneFlags: string[]) {
  const laptop = new Home();
  onTestFinished(() => laptop.close());
  addRemote(laptop, server);
  git(laptop.root, "clone", "-q", ...cloneFlags, `file://${home.dir}`, laptop.dir);
  git(laptop.dir, "remote", "remove", "origin");

  return Object.assign(laptop, {
    sessions: (...args: string[]) => laptop.run(["--remote", "box", "sessions", ...args]),
    git: (...args: string[]) => git(laptop.dir, ...args).trim(),
    /** The files that a revision has, once checked out. */
    checkOut(revision: string) {
      const dir = join(laptop.root, `checkout-${Math.random()}`);
      git(laptop.dir, "worktree", "add", "-q", "--detach", dir, revision);
      return filesOf(dir);
    },
  });
}

export const filesOf = (dir: string, ...skip: string[]) =>
  contentsOf(dir, { skip: [".git", ...skip] });
