// The stored form of a schedule. Its objects are loose, so that a newer chi's fields survive.
import { CronPattern } from "croner";
import * as z from "zod";
import { isObject, parseJson } from "../base/json.ts";
import { Refusal } from "../contract/refusal.ts";
import { ScheduleDisabled, ScheduleRun, ScheduleSessionRequest } from "../contract/schedules.ts";
import { Receipt, Sender } from "../contract/sender.ts";
import { turnLimitFields } from "../contract/unattended.ts";

/** Raise it with a field that this version would be wrong to ignore. */
export const SCHEDULE_FORMAT = 1;

const Instant = z.iso.datetime();

const parseCron = (cron: string): unknown => new CronPattern(cron);
const parseTimezone = (timeZone: string): unknown => new Intl.DateTimeFormat("en", { timeZone });

const StoredRun = z.looseObject({
  ...ScheduleRun.shape,
  /** The ids of the run's sessions and the receipts of its turns are derived from this. */
  key: z.string(),
  /** That of the request for a manual run. */
  receipt: Receipt.optional(),
  /** How often its start has met a fault that may pass. */
  attempts: z.number().optional(),
});
export type StoredRun = z.infer<typeof StoredRun>;

/** Whose rights a schedule has. */
const Maker = z.looseObject({
  by: Sender,
  /** Absent for a local command, which has no token to revoke. */
  token_id: z.string().optional(),
  /** The `--token-file` of the server that accepted the token. */
  token_file: z.string().optional(),
});
export type Maker = z.infer<typeof Maker>;

/** What a run has left to be removed: a whole session, or its worktree if that holds no work. */
const Leftover = z.looseObject({ kind: z.enum(["session", "worktree"]), session_id: z.string() });
export type Leftover = z.infer<typeof Leftover>;

const StoredSchedule = z.looseObject({
  format: z.number(),
  id: z.string(),
  name: z.string(),
  cron: z.string().refine(isAcceptedBy(parseCron)).optional(),
  at: Instant.optional(),
  timezone: z.string().refine(isAcceptedBy(parseTimezone)),
  prompt: z.string(),
  if: z.string().optional(),
  /** Its `mcp_servers` hold secrets. */
  session: ScheduleSessionRequest.optional(),
  session_id: z.string().optional(),
  ...turnLimitFields,
  maker: Maker,
  receipt: Receipt.optional(),
  disabled: ScheduleDisabled.optional(),
  /** The first due time that has no record. It is absent when none will come. */
  next_due_at: Instant.optional(),
  /** No due time up to this one may get another record. */
  recorded_until: Instant.optional(),
  failures: z.number(),
  run_count: z.number().int().min(0),
  /** The one record that can still change. The others have files of their own. */
  last_run: StoredRun.optional(),
  /** The newest session to which a run gave a worktree. */
  worktree_session_id: z.string().optional(),
  leftovers: z.array(Leftover),
  created_at: Instant,
  updated_at: Instant,
});
export type StoredSchedule = z.infer<typeof StoredSchedule>;

/** Throws `newer_format` or `damaged`. `path` names the file in the refusal. */
export function parseSchedule(text: string, path: string): StoredSchedule {
  const value = parseJson(text);
  if (isObject(value) && typeof value.format === "number" && value.format > SCHEDULE_FORMAT) {
    throw new Refusal("newer_format", `${path} was written by a newer chi. Upgrade this one.`);
  }
  return parseFile(StoredSchedule, value, path);
}

/** Throws `damaged`. */
export function parseRun(text: string, path: string): StoredRun {
  return parseFile(StoredRun, parseJson(text), path);
}

/** Makes a check of a parser that throws. A value that fails it is reported as damage. */
function isAcceptedBy(parse: (text: string) => unknown): (text: string) => boolean {
  return (text) => {
    try {
      parse(text);
      return true;
    } catch {
      return false;
    }
  };
}

function parseFile<Value>(schema: z.ZodType<Value>, value: unknown, path: string): Value {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;

  const field = parsed.error.issues[0]?.path.join(".");
  const cause = field ? `its \`${field}\` is missing or wrong` : "it is not a JSON object";
  throw new Refusal("damaged", `${path} is damaged: ${cause}.`);
}
