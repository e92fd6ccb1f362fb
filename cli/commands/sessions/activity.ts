// What `chi sessions list --since` adds to each session: what it spent, and the files it changed.
import { type Chi, ChiError, type Schemas, type Session } from "chi-sdk";
import { formatCost } from "../../io/output.ts";
import { fetchUsage } from "../usage.ts";

/** A diff runs git on the server, so only a few are asked for at once. */
const PARALLEL_DIFFS = 4;
const MAX_NAMED_FILES = 3;

export interface Activity {
  /** In the period, without its delegates. Absent if it spent nothing. */
  spent?: Schemas["UsageTotal"];
  /** All that it has changed. Null if that cannot be told, as when its folder is gone. */
  changed_files?: Schemas["ChangedFile"][] | null;
}

/** Returns the sessions, each with its activity. */
export async function addActivity(
  chi: Chi,
  sessions: readonly Session[],
  since: string,
): Promise<Array<Session & Activity>> {
  const { items } = await fetchUsage(chi, { since, by: "session" });
  const spentById = new Map(
    items.map(({ key, title: _title, parent_id: _parent, ...spent }) => [key, spent]),
  );

  const described: Array<Session & Activity> = [];
  for (let start = 0; start < sessions.length; start += PARALLEL_DIFFS) {
    const batch = sessions.slice(start, start + PARALLEL_DIFFS).map(async (session) => ({
      ...session,
      spent: spentById.get(session.id),
      changed_files: await fetchChangedFiles(chi, session.id),
    }));
    described.push(...(await Promise.all(batch)));
  }
  return described;
}

async function fetchChangedFiles(chi: Chi, id: string): Promise<Activity["changed_files"]> {
  try {
    const { files } = await chi.call("get", "/v1/sessions/{id}/diff", { path: { id } });
    return files;
  } catch (error) {
    // One session's trouble must not keep the others from being listed.
    if (error instanceof ChiError && error.status) return null;
    throw error;
  }
}

/** Returns the table's cells for a session's ending, cost and changed files. */
export function formatActivity({ last_turn, spent, changed_files }: Session & Activity): string[] {
  return [last_turn?.status ?? "-", formatCost(spent?.cost), formatFiles(changed_files)];
}

/** Returns the same as TSV fields. The files are only counted. */
export function getActivityFields(session: Session & Activity): string[] {
  const fields = [session.last_turn?.status, session.spent?.cost, session.changed_files?.length];
  return fields.map((field) => String(field ?? ""));
}

function formatFiles(files: Activity["changed_files"]): string {
  if (!files) return "(unknown)";
  if (files.length === 0) return "-";

  const names = files.slice(0, MAX_NAMED_FILES).map(({ path }) => path);
  const more = files.length - names.length;
  return names.join(", ") + (more > 0 ? ` and ${more} more` : "");
}
