// The sessions that `chi --attach` and `/resume` offer.
import type { Chi, Session } from "chi-sdk";
import { Failure } from "../failure.ts";
import { toOneLine } from "../io/escape.ts";
import { shortenId } from "../io/output.ts";
import { Display } from "./display.ts";
import { FilterList, type ListRow } from "./filter-list.ts";
import { truncateToWidth } from "./pi-tui.ts";
import type { Theme, Tone } from "./theme.ts";

/** How many sessions are offered. */
const PICK_LIMITS = { screen: 500, lineMode: 20 };

/** The columns that a row's status, age, id and gaps take. Its name and folder share the rest. */
const FIXED_WIDTH = 32;
const NAME_SHARE = 0.65;
const MIN_NAME_WIDTH = 16;

const STATUS_TONES: Record<Session["status"], Tone> = {
  waiting: "warn",
  running: "good",
  idle: "dim",
  stopped: "dim",
};

/** Returns the latest sessions. Those that wait for an answer come first. */
export async function fetchSessionsToPick(
  chi: Chi,
  mode: keyof typeof PICK_LIMITS,
  options: { patience?: number } = {},
): Promise<Session[]> {
  const query = { limit: PICK_LIMITS[mode] };
  const { items } = await chi.call("get", "/v1/sessions", { ...options, query });

  return items.sort((a, b) => Number(b.status === "waiting") - Number(a.status === "waiting"));
}

/** Lets the person pick a session, on a screen of its own. Returns undefined if they leave. */
export async function pickSession(sessions: Session[], theme: Theme): Promise<string | undefined> {
  let pickedId: string | undefined;
  let isClosing = false;

  const list = new FilterList({
    title: "Attach to a session",
    rows: sessions.map((session) => toSessionRow(session, theme)),
    theme,
    onDone(id) {
      pickedId = id;
      display.finish();
    },
  });
  const display = new Display({
    render: (width) => (isClosing ? [""] : list.render(width)),
    handleInput: (data) => list.handleInput(data),
  });

  const exitCode = await display.run();
  isClosing = true;
  await display.close();

  if (exitCode !== undefined) throw new Failure("Interrupted.", exitCode);
  return pickedId;
}

/** Returns a session as line mode lists it. */
export function formatSessionLine(session: Session): string {
  return `${shortenId(session.id)} ${session.status} ${getSessionName(session)}`;
}

export function toSessionRow(session: Session, theme: Theme): ListRow {
  const { id, title, preview, status, dir, updated_at } = session;

  return {
    value: id,
    searchText: [id, title, preview, dir].join(" "),

    render({ width, isSelected }) {
      const nameWidth = Math.max(MIN_NAME_WIDTH, Math.floor((width - FIXED_WIDTH) * NAME_SHARE));
      const name = truncateToWidth(getSessionName(session), nameWidth, "…", true);
      const folder = toOneLine(dir.split("/").at(-1) || dir);

      return [
        isSelected ? theme.accent(`❯ ${name}`) : `  ${name}`,
        theme[STATUS_TONES[status]](status.padEnd(7)),
        theme.dim(`${formatShortAge(updated_at).padStart(6)}  ${shortenId(id)}  ${folder}`),
      ].join("  ");
    },
  };
}

function getSessionName({ title, preview }: Session): string {
  return toOneLine(title ?? (preview || "(empty)"));
}

function formatShortAge(time: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / 60_000));
  const hours = Math.floor(minutes / 60);

  if (hours < 1) return `${minutes} min`;
  if (hours < 48) return `${hours} h`;
  return `${Math.floor(hours / 24)} d`;
}
