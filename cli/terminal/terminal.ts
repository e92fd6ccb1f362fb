// The interactive terminal: joins a session, and runs the screen or the line mode on it.
import type { Chi } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { Failure, usageError } from "../failure.ts";
import { shortenId } from "../io/output.ts";
import { promptForChoice } from "../io/stdin.ts";
import { runLineMode } from "./line-mode.ts";
import type { SessionTarget } from "./open-session.ts";
import { Outbox } from "./outbox.ts";
import { fetchSessionsToPick, formatSessionLine, pickSession } from "./picker.ts";
import { Screen } from "./screen.ts";
import { SessionClient } from "./session-client.ts";
import { describeOngoingWork } from "./session-view.ts";
import { createTheme, type Theme } from "./theme.ts";

/** The session to open: a new one, a named one, or one that the person picks from a list. */
export type TerminalTarget = SessionTarget | { kind: "pick" };

/** Runs the terminal until the person leaves. The session goes on. */
export async function openTerminal(cli: Cli, chi: Chi, requested: TerminalTarget): Promise<void> {
  // Without a theme, the terminal is in line mode.
  const theme = canDraw(cli) ? createTheme(!cli.env.NO_COLOR) : undefined;

  const target = requested.kind === "pick" ? await pickTarget(cli, chi, theme) : requested;
  if (!target) return;

  // On the screen a message is seen to wait, so it can wait for as long as the person does.
  const client = new SessionClient(chi, theme ? Infinity : undefined);
  const outbox = new Outbox(cli, client);

  const streamErrors: unknown[] = [];
  client.on("lost", (error) => streamErrors.push(error));

  try {
    const entries = await client.open(target);
    const unsent = theme
      ? await new Screen(cli, client, outbox, theme).run(entries)
      : await runLineMode(cli, client, outbox, entries);

    for (const text of unsent) {
      cli.err.line(`The server did not acknowledge this message:\n${text}`);
    }

    if (streamErrors.length > 0) throw streamErrors[0];
    printWayBack(cli, client);
  } finally {
    client.removeAllListeners("change").close();
  }
}

function canDraw(cli: Cli): boolean {
  const { TERM = "dumb" } = cli.env;
  return process.stdin.isTTY && process.stdout.isTTY && TERM !== "dumb";
}

/** Returns undefined if the person leaves without picking. */
async function pickTarget(
  cli: Cli,
  chi: Chi,
  theme: Theme | undefined,
): Promise<SessionTarget | undefined> {
  if (!process.stdin.isTTY) {
    const command = cli.formatCommand("sessions", "list");
    throw usageError(`There is no terminal to pick a session in. Give its id: see \`${command}\`.`);
  }

  const sessions = await fetchSessionsToPick(chi, theme ? "screen" : "lineMode");
  if (sessions.length === 0) {
    throw new Failure(`There is no session yet. Start one with \`${cli.formatCommand()}\`.`);
  }

  if (theme) {
    const id = await pickSession(sessions, theme);
    return id === undefined ? undefined : { kind: "existing", id };
  }

  const choices = sessions.map((session) => ({
    label: formatSessionLine(session),
    value: session.id,
  }));
  return { kind: "existing", id: await promptForChoice("Which session?", choices, cli.err) };
}

function printWayBack(cli: Cli, { id, view }: SessionClient): void {
  if (id === undefined) return;
  const wayBack = `Come back with: ${cli.formatCommand("--attach", shortenId(id))}`;

  cli.err.line(describeOngoingWork(view) + wayBack);
}
