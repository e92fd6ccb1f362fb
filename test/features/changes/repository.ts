import { execFileSync } from "node:child_process";
import { calls } from "../../support/fixtures.ts";

/** Makes the home's folder a repository with one commit, and returns a function that runs git there. */
export function repository(home, files = { "a.txt": "one\n" }) {
  const identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: home.dir, env: home.env, encoding: "utf8" });

  for (const [path, content] of Object.entries(files)) home.write(path, content);
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "First");
  return git;
}

export const write = (path, content) => calls("write", { path, content });
export const execute = (command) => calls("execute", { command });
export const question = calls("ask_user_question", { question: "Go on?", options: ["Yes", "No"] });
export const diffOf = (api, id, turnId) => api.get(`/v1/sessions/${id}/turns/${turnId}/diff`);
