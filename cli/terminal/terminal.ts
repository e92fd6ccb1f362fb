import type { Chi, CreateSessionRequest } from "chi-sdk";
import type { Cli } from "../cli.ts";
import { Failure, usageError } from "../failure.ts";
import { Attachment } from "./attachment.ts";
import { runLineMode } from "./line-mode.ts";
import { Outbox } from "./outbox.ts";
import { nameOf, pickSession } from "./picker.ts";
import { Screen } from "./screen.ts";
import { type Theme, themeOf } from "./theme.ts";

/** With no theme, the terminal can only show lines. */
async function pick(cli: Cli, chi: Chi, theme: Theme | undefined): Promise<string | undefined> {
  if (!process.stdin.isTTY) {
    throw usageError(
      `There is no terminal to pick a session in. Give its id: see \`${cli.commandLine("sessions", "list")}\`.`,
    );
  }
  const { items } = await chi.call("get", "/v1/sessions", { query: { limit: theme ? 500 : 20 } });
  if (items.length === 0)
    throw new Failure(`There is no session yet. Start one with \`${cli.commandLine()}\`.`);
  items.sort((a, b) => Number(b.status === "waiting") - Number(a.status === "waiting"));
  if (theme) return pickSession(items, theme);
  const { choose } = await import("../choose.ts");
  const rows = items.map(
    (session) => `${session.id.slice(0, 8)} ${session.status} ${nameOf(session)}`,
  );
  return items[rows.indexOf(await choose("Which session?", rows, cli.err))]?.id;
}

function sayFarewell(cli: Cli, { id, view }: Attachment): void {
  if (id === undefined) return;
  const state = view.question ? "A question waits. " : view.turn ? "The turn goes on. " : "";
  cli.err.line(`${state}Come back with: ${cli.commandLine("--attach", id.slice(0, 8))}`);
}

/** @param target A session's id, true to pick one, or what a new one is created with. */
export async function openTerminal(
  cli: Cli,
  chi: Chi,
  target: string | true | CreateSessionRequest,
): Promise<void> {
  const drawable =
    process.stdin.isTTY && process.stdout.isTTY && (cli.env.TERM ?? "dumb") !== "dumb";
  const theme = drawable ? themeOf(!cli.env.NO_COLOR) : undefined;
  const chosen = target === true ? await pick(cli, chi, theme) : target;
  if (chosen === undefined) return;
  // On the screen a message is seen to wait, so it can wait for as long as the person does.
  const attachment = new Attachment(chi, chosen, theme && Infinity);
  const outbox = new Outbox(cli, attachment);
  const losses: unknown[] = [];
  attachment.on("lost", (error) => losses.push(error));
  try {
    const earlier = await attachment.open();
    const unsent = await (theme
      ? new Screen(cli, attachment, outbox, theme).run(earlier)
      : runLineMode(cli, attachment, outbox, earlier));
    for (const text of unsent)
      cli.err.line(`The server did not acknowledge this message:\n${text}`);
    if (losses.length > 0) throw losses[0];
    sayFarewell(cli, attachment);
  } finally {
    attachment.removeAllListeners("change").leave();
  }
}
