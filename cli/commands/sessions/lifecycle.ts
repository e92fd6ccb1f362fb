// The subcommands of `chi sessions` that stop, restart, copy, hide or delete the named sessions.
import type { Chi } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { isChiError } from "../../failure.ts";
import { examples, formatOption } from "../../options.ts";
import { forEachSession } from "../each-session.ts";

/** What happened to one session: in a few words, and as `--format json` prints it. */
interface ActionResult {
  summary: string;
  json: object;
}

interface SessionAction<Flags> {
  name: string;
  description: string;
  examples: string[];
  run(chi: Chi, id: string, flags: Flags): Promise<ActionResult>;
}

/** Returns a command that runs an action on each named session, and prints a line for each. */
function createActionCommand<Flags>(cli: Cli, action: SessionAction<Flags>): Command {
  return new Command(action.name)
    .description(action.description)
    .argument("<id...>", "sessions")
    .addOption(formatOption())
    .addHelpText("after", examples(...action.examples))
    .action(async (ids: string[], flags: Flags) => {
      const chi = await cli.connect();

      await forEachSession(cli, chi, ids, async (id) => {
        const { summary, json } = await action.run(chi, id, flags);
        if (cli.json) cli.out.json(json);
        else cli.out.row(id, summary);
      });
    });
}

export function cancelCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "cancel",
    description: "cancel the running turn; the queue goes on",
    examples: ["chi sessions cancel 3f6c", "chi sessions cancel 3f6c --turn t_9b1f4c27a6d03e58"],
    run: cancelTurn,
  }).option("--turn <turn>", "cancel this turn instead, which may be a queued one");
}

async function cancelTurn(chi: Chi, id: string, flags: { turn?: string }): Promise<ActionResult> {
  let turnId = flags.turn;
  turnId ??= (await chi.call("get", "/v1/sessions/{id}", { path: { id } })).turn_id;
  if (turnId === undefined) {
    return { summary: "no turn is running", json: { session_id: id, turn: null } };
  }

  const path = { id, turn_id: turnId };
  const turn = await chi.call("post", "/v1/sessions/{id}/turns/{turn_id}/cancel", { path });
  return { summary: `${turn.id} is ${turn.status}`, json: { session_id: id, turn } };
}

export function stopCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "stop",
    description:
      "end running and queued turns, tasks and reminders; a later send wakes the session",
    examples: ["chi sessions stop 3f6c"],
    async run(chi, id) {
      const json = await chi.call("post", "/v1/sessions/{id}/stop", { path: { id } });
      return { summary: "stopped", json };
    },
  });
}

export function restartCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "restart",
    description:
      "move sessions to a fresh worker on the installed version, if nothing would be lost",
    examples: ["chi sessions restart 3f6c", "chi sessions restart 3f6c --when-idle"],
    run: restartSession,
  }).option("--when-idle", "if it cannot be now, restart at the next safe moment");
}

async function restartSession(
  chi: Chi,
  id: string,
  flags: { whenIdle?: boolean },
): Promise<ActionResult> {
  const body = { when_idle: flags.whenIdle };
  const restart = await chi.call("post", "/v1/sessions/{id}/restart", { path: { id }, body });

  const state = restart.deferred ? "will restart when idle" : "restarted";
  return { summary: `${state}, from ${restart.from_version} to ${restart.version}`, json: restart };
}

export function forkCommand(cli: Cli): Command {
  return new Command("fork")
    .description("copy a session's finished turns into a new session, and print its id")
    .argument("<id>", "the session")
    .option("--turn <turn>", "the last turn to copy")
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples('chi send "$(chi sessions fork 3f6c)" -m "Try it without the cache" --wait'),
    )
    .action(async (id: string, flags: { turn?: string }) => {
      const chi = await cli.connect();
      const body = { turn_id: flags.turn };
      const fork = await chi.call("post", "/v1/sessions/{id}/fork", { path: { id }, body });

      if (cli.json) cli.out.json(fork);
      else cli.out.line(fork.id);
    });
}

export function archiveCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "archive",
    description: "hide sessions from the list, and keep them from being pruned",
    examples: ["chi sessions archive 3f6c 8c1d"],
    run: (chi, id) => setArchived(chi, id, true),
  });
}

export function unarchiveCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "unarchive",
    description: "bring archived sessions back to the list",
    examples: ["chi sessions unarchive 3f6c 8c1d"],
    run: (chi, id) => setArchived(chi, id, false),
  });
}

async function setArchived(chi: Chi, id: string, archived: boolean): Promise<ActionResult> {
  const json = await chi.call("patch", "/v1/sessions/{id}", { path: { id }, body: { archived } });
  return { summary: archived ? "archived" : "unarchived", json };
}

export function deleteCommand(cli: Cli): Command {
  return createActionCommand(cli, {
    name: "delete",
    description: "delete sessions for good",
    examples: ["chi sessions delete 3f6c 8c1d", "chi sessions delete --force 3f6c"],
    run: deleteSession,
  })
    .option("--force", "stop a busy session first")
    .option("--discard-work", "delete its worktree even with work that is nowhere else");
}

async function deleteSession(
  chi: Chi,
  id: string,
  flags: { force?: boolean; discardWork?: boolean },
): Promise<ActionResult> {
  const path = { id };
  const query = { discard_work: flags.discardWork };

  try {
    await chi.call("delete", "/v1/sessions/{id}", { path, query });
  } catch (error) {
    if (!flags.force || !isChiError(error, "busy")) throw error;

    await chi.call("post", "/v1/sessions/{id}/stop", { path });
    await chi.call("delete", "/v1/sessions/{id}", { path, query });
  }

  return { summary: "deleted", json: { session_id: id, deleted: true } };
}
