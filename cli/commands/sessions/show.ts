// The subcommands that describe one session.
import type { Chi, Schemas, Session } from "chi-sdk";
import { Command } from "commander";
import type { Cli } from "../../cli.ts";
import { examples, formatOption, integerParser } from "../../options.ts";
import { describeCheck, describeDenial } from "../../turns/outcome.ts";
import { formatPlan } from "../../turns/plan.ts";
import { formatAnswerCommand, formatQuestion } from "../../turns/question.ts";

type SessionMessage = Schemas["SessionMessage"];
type Turn = Schemas["Turn"];

const PROMPT_PREVIEW_LENGTH = 60;

interface ShowFlags {
  messages?: number;
  turns?: number;
}

/** `chi sessions show`: prints a session's state, its last messages and its open question. */
export function showCommand(cli: Cli): Command {
  return new Command("show")
    .description("show a session's state and its open question")
    .argument("<id>", "the session")
    .option(
      "--messages <count>",
      "also show this many of its last messages",
      integerParser(1, 1000),
    )
    .option("--turns <count>", "also list this many of its last turns", integerParser(1, 1000))
    .addOption(formatOption())
    .addHelpText(
      "after",
      examples("chi sessions show 3f6c --messages 5", "chi sessions show 3f6c --format json"),
    )
    .action((id: string, flags: ShowFlags) => showSession(cli, id, flags));
}

/** `chi sessions stats`: prints what a session has used. */
export function statsCommand(cli: Cli): Command {
  return new Command("stats")
    .description("show a session's tokens, cache hits, speed and cost")
    .argument("<id>", "the session")
    .addOption(formatOption())
    .addHelpText("after", examples("chi sessions stats 3f6c"))
    .action((id: string) => showStats(cli, id));
}

async function showSession(cli: Cli, id: string, flags: ShowFlags): Promise<void> {
  // A question's allowed options are then those of `chi answer`.
  const chi = await cli.connect({ parent: true });
  const session = await chi.call("get", "/v1/sessions/{id}", { path: { id } });
  const messages = await fetchLastMessages(chi, session.id, flags.messages);
  const turns = await fetchLastTurns(chi, session.id, flags.turns);
  const { question } = session;

  if (cli.json) {
    const command = question ? formatAnswerCommand(cli, session.id, question) : undefined;
    return cli.out.json({ ...session, messages, turns, answer_with: command });
  }

  printSessionFields(cli, session);
  await printLastEnding(cli, chi, session);
  if (turns) printTurns(cli, turns);
  if (session.plan) cli.out.line(`\n${formatPlan(session.plan)}`);
  for (const message of messages ?? []) cli.out.line(`\n${formatMessage(message)}`);
  if (question) cli.out.line(`\n${formatQuestion(cli, session.id, question)}`);
}

async function fetchLastMessages(
  chi: Chi,
  id: string,
  limit: number | undefined,
): Promise<SessionMessage[] | undefined> {
  if (limit === undefined) return undefined;

  const query = { limit, order: "desc" } as const;
  const page = await chi.call("get", "/v1/sessions/{id}/messages", { path: { id }, query });
  return page.items.reverse();
}

async function fetchLastTurns(
  chi: Chi,
  id: string,
  limit: number | undefined,
): Promise<Turn[] | undefined> {
  if (limit === undefined) return undefined;

  const query = { limit, order: "desc" } as const;
  const page = await chi.call("get", "/v1/sessions/{id}/turns", { path: { id }, query });
  return page.items.reverse();
}

function printTurns(cli: Cli, turns: Turn[]): void {
  const rows = turns.map(({ id, status, created_at, prompt }) => {
    const characters = [...prompt.replace(/\s+/g, " ")];
    return [id, status, created_at, characters.slice(0, PROMPT_PREVIEW_LENGTH).join("")];
  });

  cli.out.line("");
  cli.out.table(rows);
}

/** Says what a person who did not wait for the last turn has missed, other than its answer. */
async function printLastEnding(cli: Cli, chi: Chi, { id, last_turn }: Session): Promise<void> {
  if (!last_turn) return;

  const path = { id, turn_id: last_turn.id };
  const turn = await chi.call("get", "/v1/sessions/{id}/turns/{turn_id}", { path });

  const lines = [...(turn.warnings ?? []), ...(turn.denied ?? []).map(describeDenial)];
  if (turn.check) lines.push(describeCheck(turn.check));
  if (turn.detail) lines.push(turn.detail);
  if (lines.length === 0) return;

  cli.out.line(["\nlast turn:", ...lines.flatMap((line) => line.split("\n"))].join("\n  "));
}

function printSessionFields(cli: Cli, session: Session): void {
  const { worker, last_turn } = session;

  cli.out.fields({
    id: session.id,
    title: session.title,
    preview: session.preview,
    status: session.archived ? `${session.status}, archived` : session.status,
    "paused until": session.paused_until,
    problem: session.problem,
    folder: session.dir,
    branch: session.worktree?.branch,
    "worktree of": session.worktree?.repository,
    sandbox: session.sandbox,
    "allowed hosts": session.sandbox_hosts?.join(", ") || undefined,
    "mcp servers": session.mcp_servers && Object.keys(session.mcp_servers).join(", "),
    "on ask": session.on_ask,
    "wait out": withUnit(session.wait_out || undefined, "s"),
    budget: session.budget && formatBudget(session.budget),
    until: session.until,
    model: session.model,
    worker: worker && `pid ${worker.pid}, version ${worker.version}`,
    turn: session.turn_id,
    queued: session.queued || undefined,
    "last turn": last_turn && `${last_turn.id} ${last_turn.status}`,
    ...getUsageFields(session.usage, session.context),
    parent: session.parent_id,
    continues: session.continues,
    "continued by": session.continued_by,
    "forked from": session.forked_from,
    recap: session.recap,
    created: session.created_at,
    updated: session.updated_at,
  });
}

function formatBudget(budget: Schemas["Budget"]): string {
  return Object.entries(budget)
    .map(([name, limit]) => `${name} ${limit}`)
    .join(", ");
}

function formatMessage(message: SessionMessage): string {
  const { role, kind, tool_name, text, images = [], tool_calls = [] } = message;

  const lines = text ? text.trimEnd().split("\n") : [];
  for (const image of images) lines.push(`[image ${image.name}]`);
  for (const call of tool_calls) lines.push(`> ${call.name} ${JSON.stringify(call.arguments)}`);

  return [`${kind ?? tool_name ?? role}:`, ...lines].join("\n  ");
}

async function showStats(cli: Cli, id: string): Promise<void> {
  const chi = await cli.connect();
  const stats = await chi.call("get", "/v1/sessions/{id}/stats", { path: { id } });
  if (cli.json) return cli.out.json(stats);

  cli.out.fields({
    turns: stats.turns,
    steps: stats.steps,
    "tool calls": stats.tool_calls,
    ...getUsageFields(stats.usage, stats.context),
    "first token": withUnit(stats.first_token_ms, "ms"),
    speed: withUnit(stats.tokens_per_second?.toFixed(1), "tokens/s"),
  });
}

function getUsageFields(
  { input_tokens, cached_tokens, output_tokens, cost }: Schemas["Usage"],
  { used_tokens, window_tokens, cache_hit_share: share }: Schemas["ContextUse"],
): Record<string, string | undefined> {
  return {
    tokens: `${input_tokens} in (${cached_tokens} cached), ${output_tokens} out`,
    context: withUnit(window_tokens ? `${used_tokens} of ${window_tokens}` : used_tokens, "tokens"),
    "cache hits": share === undefined ? undefined : `${Math.round(share * 100)}%`,
    cost: cost?.toFixed(4),
  };
}

function withUnit(value: string | number | undefined, unit: string): string | undefined {
  return value === undefined ? undefined : `${value} ${unit}`;
}
