import type { Session } from "chi-sdk";
import { oneLine } from "../escape.ts";
import { Failure } from "../failure.ts";
import { clip } from "./entry-lines.ts";
import { Input, parseKey, truncateToWidth } from "./pi-tui.ts";
import { Stage } from "./stage.ts";
import type { Theme, Tone } from "./theme.ts";

const ROWS = 12;
const TONES: Record<Session["status"], Tone> = {
  waiting: "warn",
  running: "good",
  idle: "dim",
  stopped: "dim",
};

function age(time: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / 60_000));
  if (minutes < 60) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}

export const nameOf = ({ title, preview }: Session): string =>
  oneLine(title ?? (preview || "(empty)"));

function row(session: Session, chosen: boolean, theme: Theme, width: number): string {
  const { id, status, dir, updated_at } = session;
  const name = truncateToWidth(
    nameOf(session),
    Math.max(16, Math.floor((width - 32) * 0.65)),
    "…",
    true,
  );
  return [
    chosen ? theme.accent(`❯ ${name}`) : `  ${name}`,
    theme[TONES[status]](status.padEnd(7)),
    theme.dim(
      `${age(updated_at).padStart(6)}  ${id.slice(0, 8)}  ${oneLine(dir.split("/").at(-1) || dir)}`,
    ),
  ].join("  ");
}

/** Lets the person pick a session, filtering as they type. Undefined if they leave instead. */
export async function pickSession(sessions: Session[], theme: Theme): Promise<string | undefined> {
  const filter = new Input();
  filter.focused = true;
  let [found, at, done] = [sessions, 0, false];
  let picked: string | undefined;
  const stage = new Stage({
    lines(width) {
      if (done) return [""];
      const first = Math.max(0, Math.min(at - ROWS / 2, found.length - ROWS));
      return [
        `${theme.bold("Attach to a session")}  ${theme.dim("type to filter · ↑↓ enter · esc leaves")}`,
        ...filter.render(Math.max(width, 12)),
        ...found
          .slice(first, first + ROWS)
          .map((session, index) => row(session, first + index === at, theme, width)),
        theme.dim(found.length > 0 ? `  ${at + 1} of ${found.length}` : "  Nothing matches."),
      ].map((line) => clip(line, width));
    },
    press(data) {
      const key = parseKey(data) ?? "";
      if (key === "enter") picked = found[at]?.id;
      if (picked || ["escape", "ctrl+c", "ctrl+d"].includes(key)) stage.end();
      else if (key === "up" || key === "down")
        at = Math.max(0, Math.min(found.length - 1, at + (key === "up" ? -1 : 1)));
      else {
        filter.handleInput(data);
        const words = filter.getValue().toLowerCase().split(" ");
        const textOf = ({ id, title, preview, dir }: Session): string =>
          [id, title, preview, dir].join(" ").toLowerCase();
        found = sessions.filter((session) => words.every((word) => textOf(session).includes(word)));
        at = 0;
      }
    },
  });
  const exitCode = await stage.play();
  done = true;
  await stage.close();
  if (exitCode !== undefined) throw new Failure("Interrupted.", exitCode);
  return picked;
}
