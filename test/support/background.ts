import { readFileSync, writeFileSync } from "node:fs";
import { eventually, killAndWait } from "./chi.ts";

export const lastText = (request) => request.messages.at(-1).content;

/** A command that runs until the test writes this file in the project. */
export const until = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`;

/** A guardrail that asks before any command with the word `deploy`. */
export const ASK_DEPLOY = {
  rules: [{ id: "deploy", tool: "shell", command: "deploy", verdict: "ask", reason: "live" }],
};

/**
 * Scripts several sessions at once, each known by its first message. The reply is chosen by how many the request
 * already holds, so a step that is repeated after a kill gets the same one. Past its script, a session echoes.
 */
export function play(model, scripts: Record<string, unknown[]>): void {
  model.respond((request) => {
    const first = request.messages.find((message) => message.role === "user").content;
    const step = request.messages.filter((message) => message.role === "assistant").length;
    const reply = scripts[first]?.[step] ?? `saw: ${lastText(request)}`;
    return typeof reply === "function" ? reply(request) : reply;
  });
}

export async function killWorker(api, id: string): Promise<void> {
  await killAndWait((await eventually(async () => (await api.session(id)).worker)).pid);
}

export async function messages(api, id: string, wanted: (message) => boolean) {
  return (await api.get(`/v1/sessions/${id}/messages?limit=1000`)).items.filter(wanted);
}

export const reports = (api, id: string) =>
  messages(api, id, (message) => message.kind === "report");

/** The session's nth turn ending, once there is one. */
export function ending(api, id: string, nth: number) {
  return eventually(async () => (await api.log(id, "turn.ended"))[nth - 1], `ending ${nth}`);
}

/** Moves a session's reminders into the past. Nothing may be running. */
export function backdate(home, id: string): void {
  const path = home.logPath(id);
  const withoutChecksums = readFileSync(path, "utf8").replace(/[ \t]+$/gm, "");
  writeFileSync(path, withoutChecksums.replace(/"due_at":"\d{4}/g, '"due_at":"2001'));
}
