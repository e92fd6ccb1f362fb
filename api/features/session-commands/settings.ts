// The commands that show a setting, or change it when they are given an argument.
import { PARENT_LEVELS, THINKING_LEVELS } from "../../contract/common.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Sender } from "../../contract/sender.ts";
import { sessionInfo } from "../../engine/approval.ts";
import type { Command, CommandCall, LiveSession } from "../../engine/feature.ts";
import type { ModelTarget } from "../../models/types.ts";
import { grantLevel, levelInForce } from "../../session/permissions.ts";
import { decideUpdate, type Update } from "../../session/update.ts";

const MAX_TITLE_CHARACTERS = 500;
const MAX_QUOTED_CHARACTERS = 80;

export function createSettingCommands(session: LiveSession): Command[] {
  return [
    { name: "model", check: refuseModelFlags, run: (call) => runModel(session, call) },
    { name: "thinking", run: (call) => runThinking(session, call) },
    { name: "title", run: (call) => runTitle(session, call) },
    { name: "archive", run: (call) => runArchive(session, call) },
    { name: "guardrails", run: (call) => runGuardrails(session, call) },
    {
      name: "parent-answers",
      check: (args, by) => checkParentAnswers(session, args, by),
      run: (call) => runParentAnswers(session, call),
    },
  ];
}

/** Changes a session's settings, by the same rules as the route that does. */
export function changeSetup(session: LiveSession, setup: Update["setup"], by: Sender): void {
  const configured = session.config.latest().guardrails.parent_answers;
  session.commit(decideUpdate(session.state, { setup, by }, configured));
}

/** Returns the value that a command's argument names, in any case, or refuses the argument. */
export function parseChoice<Value extends string>(
  command: string,
  args: string,
  values: readonly Value[],
): Value {
  const value = values.find((known) => known === args.toLowerCase());
  if (value) return value;

  const quoted = args.slice(0, MAX_QUOTED_CHARACTERS);
  throw new Refusal("invalid_request", `/${command} takes ${values.join(", ")}; not "${quoted}".`);
}

function refuseModelFlags(args: string): void {
  if (!/(^|\s)--/.test(args)) return;

  const detail = "/model takes only a name. Set default.model and model_aliases in config.yml.";
  throw new Refusal("invalid_request", detail);
}

async function runModel(session: LiveSession, { args, by }: CommandCall): Promise<string> {
  const { models, state } = session;
  if (!args) return `model: ${(await models.resolve(state.setup.model)).id}`;

  const target = await models.resolve(args === "clear" ? undefined : args);
  changeSetup(session, { model: target.id, model_alias: target.alias ?? "" }, by);

  // A host may serve a name that it does not list, so this is a hint and no refusal.
  if (!(await isUnlisted(session, target))) return `model: ${target.id}`;
  return `model: ${target.id} (its host does not list it; /models shows what it does)`;
}

async function isUnlisted({ models }: LiveSession, target: ModelTarget): Promise<boolean> {
  const { hosts } = await models.list();
  const listed = hosts.find(({ name }) => name === target.host)?.models ?? [];

  return listed.length > 0 && !listed.includes(target.name);
}

function runThinking(session: LiveSession, { args, by }: CommandCall): string {
  if (args) changeSetup(session, { thinking: parseChoice("thinking", args, THINKING_LEVELS) }, by);

  return `thinking: ${session.state.setup.thinking ?? "as configured"}`;
}

function runTitle(session: LiveSession, { args, by }: CommandCall): string {
  if (args.length > MAX_TITLE_CHARACTERS) {
    throw new Refusal("invalid_request", `A title has at most ${MAX_TITLE_CHARACTERS} characters.`);
  }
  if (args) changeSetup(session, { title: args }, by);

  const { title, auto_title } = session.state.setup;
  return `title: ${title || auto_title || "(none)"}`;
}

function runArchive(session: LiveSession, { by }: CommandCall): string {
  changeSetup(session, { archived: true }, by);
  return "Archived. A new message brings it back.";
}

async function runGuardrails(session: LiveSession, { args }: CommandCall): Promise<string> {
  const guardrails = await session.guardrails();
  if (!args) return guardrails.describe(sessionInfo(session.state));

  const id = args.match(/^revoke\s+(\S+)$/i)?.[1];
  if (!id) throw new Refusal("invalid_request", "Use /guardrails, or /guardrails revoke ID.");

  if (await guardrails.revoke(id)) return `Revoked ${id}.`;
  throw new Refusal("not_found", `No approval has the id ${id}. /guardrails lists them.`);
}

/** Throws if the sender may not ask for that level. */
function checkParentAnswers({ state, config }: LiveSession, args: string, by: Sender): void {
  if (!args) return;

  const wanted = parseChoice("parent-answers", args, PARENT_LEVELS);
  grantLevel(wanted, state.setup.parent_answers, config.latest().guardrails.parent_answers, by);
}

function runParentAnswers(session: LiveSession, { args, by }: CommandCall): string {
  const wanted = args ? parseChoice("parent-answers", args, PARENT_LEVELS) : undefined;
  changeSetup(session, { parent_answers: wanted }, by);

  const configured = session.config.latest().guardrails.parent_answers;
  const level = levelInForce(configured, session.state.setup.parent_answers);
  if (!wanted || wanted === level) return `parent_answers: ${level}`;
  return `parent_answers: ${level} (the config allows no more)`;
}
