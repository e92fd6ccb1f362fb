import { existsSync, readdirSync, renameSync } from "node:fs";
import { join, resolve } from "node:path";
import { eventually } from "../../support/chi.ts";
import { Client } from "../../support/client.ts";

export const EVERY_SECOND = "* * * * * *";
/** A time that no test lives to see. */
export const FAR_OFF = "2099-01-01T00:00:00Z";

/** Adds the schedule `job`. By default it starts new sessions, and only when it is run by hand. */
export function add(api, home, fields: object = {}) {
  const timing = "cron" in fields ? {} : { at: FAR_OFF };
  const place = "session_id" in fields ? {} : { session: { dir: home.dir } };
  const request = { name: "job", prompt: "Do the job", ...timing, ...place, ...fields };
  return api.ok("POST", "/v1/schedules", request);
}

/** Runs a schedule by hand, and returns the run once it has ended or asks a question. */
export const runNow = (api, name = "job") => api.ok("POST", `/v1/schedules/${name}/runs?wait=90`);

export const show = (api, name = "job") => api.get(`/v1/schedules/${name}`);

export const change = (api, fields, name = "job") =>
  api.ok("PATCH", `/v1/schedules/${name}`, fields);

export const listRuns = async (api, name = "job") =>
  (await api.get(`/v1/schedules/${name}/runs?limit=1000`)).items;

/** Waits until this many runs have the status, and returns all runs. */
export function waitForRuns(api, count, status = "succeeded") {
  return eventually(async () => {
    const runs = await listRuns(api);
    return runs.filter((run) => run.status === status).length >= count && runs;
  }, `${count} runs that are ${status}`);
}

export function listSessionFolders(home): string[] {
  const folder = join(home.stateDir, "sessions");
  return existsSync(folder) ? readdirSync(folder) : [];
}

export const getSchedulePath = (home, id) => join(home.stateDir, "schedules", id, "schedule.json");

export async function serve(home, args = []) {
  const server = await home.serve(args);
  return Object.assign(new Client(server.url, server.token, home.dir), { server });
}

/** Sets the clock of every chi that is started from now on, and of those started since the first call. */
export function setClock(home, time: string): void {
  const file = join(home.root, "clock-shift");
  renameSync(home.write(`${file}.new`, String(Date.parse(time) - Date.now())), file);

  home.env.CLOCK_SHIFT = file;
  home.env.NODE_OPTIONS = `--require ${resolve("test/service/schedules/shifted-clock.cjs")}`;
}
