// What a session does with each order that changes it.

import type { EventDraft } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import type { Receipt, Sender } from "../contract/sender.ts";
import { listPromptCommands } from "../engine/prompt-commands.ts";
import { checkDailyCost } from "../features/daily-cost/feature.ts";
import { checkVision } from "../models/catalog.ts";
import { checkPrice } from "../models/price.ts";
import type { ModelTarget } from "../models/types.ts";
import { type Answering, decideAnswer } from "../session/answer.ts";
import { combineBudgets, findLooserKeys } from "../session/budget.ts";
import { type Action, formatAction, type Order } from "../session/orders.ts";
import { requireTurn } from "../session/outcome.ts";
import { parseCommand } from "../session/parse-command.ts";
import { checkMayRunCommand, checkMayRunShell, levelInForce } from "../session/permissions.ts";
import { findAccepted } from "../session/receipts.ts";
import { decideNote, decideSend, type Send } from "../session/send.ts";
import type { Accepted, SessionState } from "../session/state.ts";
import { createBudgetEnding, endTurn, type TurnEnding } from "../session/turn-events.ts";
import { decideUpdate } from "../session/update.ts";
import { checkSessionFolder } from "../workspace/folder.ts";
import type { Agent } from "./agent.ts";
import {
  findCommand,
  findPromptCommand,
  getTypoWarning,
  refuseTerminalCommand,
} from "./commands.ts";

/** The other orders are about which worker holds the session. */
export type AgentOrder = Exclude<Order, Order<"restart" | "release" | "wake">>;

/** Carries out an order, or throws a Refusal. What it did may not be on disk yet. */
export async function takeOrder(agent: Agent, order: AgentOrder): Promise<Accepted> {
  const { state, config } = agent;

  const earlier = "receipt" in order ? findAccepted(state, order.receipt) : undefined;
  if (earlier) return earlier;

  switch (order.type) {
    case "send":
      return send(agent, order);
    case "note":
      return accept(agent, decideNote(state, order), order.receipt);
    case "answer":
      return answer(agent, order);
    case "update":
      return accept(agent, decideUpdate(state, order, config.latest().guardrails.parent_answers));
    case "cancel":
      return cancel(agent, order);
    case "end_over_budget":
      return endOverBudget(agent, order);
    case "stop":
      return stop(agent, order);
    case "stop_task":
    case "cancel_reminder":
      return perform(agent, order);
  }
}

/** Logs what an order does, and returns what a repeat of the order would be told. */
function accept(agent: Agent, drafts: EventDraft[], receipt?: Receipt): Accepted {
  agent.commit(drafts);
  return findAccepted(agent.state, receipt) ?? {};
}

function answer(agent: Agent, order: Answering): Accepted {
  const { state, config } = agent;
  const level = levelInForce(config.latest().guardrails.parent_answers, state.setup.parent_answers);

  return accept(agent, decideAnswer(state, order, level), order.receipt);
}

async function cancel(agent: Agent, { turn_id, by }: Order<"cancel">): Promise<Accepted> {
  requireTurn(agent.state, turn_id);

  await agent.interrupt(turn_id, { status: "canceled", detail: "The turn was canceled.", by });
  return {};
}

async function endOverBudget(agent: Agent, order: Order<"end_over_budget">): Promise<Accepted> {
  requireTurn(agent.state, order.turn_id);

  await agent.interrupt(order.turn_id, createBudgetEnding(order.detail));
  return {};
}

async function stop(agent: Agent, { by }: Order<"stop">): Promise<Accepted> {
  const { state } = agent;
  const ending: TurnEnding = { status: "stopped", detail: "The session was stopped.", by };
  for (const feature of agent.featuresWith("stopping")) await feature.stopping();

  // Another turn may be started or queued while one ends.
  do {
    agent.commit(state.queue.flatMap((turn) => endTurn(state, turn.id, ending)));

    const running = [...state.sideCommands];
    if (state.turn) running.push(state.turn.id);
    await Promise.all(running.map((id) => agent.interrupt(id, ending)));
  } while (state.turn || state.queue.length > 0);

  return accept(agent, state.stopped ? [] : [{ type: "session.stopped", by }]);
}

/** An action runs as a side command, so that the log says who asked for it and how it ended. */
function perform(agent: Agent, action: Action): Accepted {
  const { by, receipt } = action;

  return startSideCommand(agent, { prompt: formatAction(action), by, receipt }, async () => {
    for (const feature of agent.featuresWith("perform")) {
      const output = await feature.perform(action);
      if (output !== undefined) return output;
    }
    throw new Refusal("internal", `No feature carries out ${action.type}.`);
  });
}

async function send(agent: Agent, order: Send): Promise<Accepted> {
  const { commands, images, files, prompt, by } = order;
  const parsed = commands ? parseCommand(prompt) : undefined;
  if (!parsed || !by) return sendMessage(agent, order);

  // Only a command that stands for a message can take images or files along.
  if (images?.length || files?.length) {
    const mayBePrompt = parsed.kind === "slash" && !findCommand(agent, parsed.name);
    return mayBePrompt ? sendPromptCommand(agent, order, parsed) : sendMessage(agent, order);
  }
  if (parsed.kind === "slash") return sendSlashCommand(agent, order, parsed, by);

  checkMayRunShell(by);
  await agent.workspace.checkSandbox();
  return startCommandTurn(agent, order);
}

async function sendSlashCommand(
  agent: Agent,
  order: Send,
  { name, args }: { name: string; args: string },
  by: Sender,
): Promise<Accepted> {
  // These three are other ways to write a message or an answer, and are logged as that.
  if ((name === "queue" || name === "cut") && args) {
    return sendMessage(agent, { ...order, prompt: args, delivery: name, unless_busy: false });
  }
  const open = agent.state.question?.question;
  if (name === "continue" && open?.kind === "continue") {
    const choice = { options: ["Continue"] };
    return answer(agent, { question_id: open.id, answer: choice, by, receipt: order.receipt });
  }

  const command = findCommand(agent, name);
  if (!command) return sendPromptCommand(agent, order, { name, args });

  checkMayRunCommand(by, command.name);
  command.check?.(args, by);
  if (command.takesTurn) return startCommandTurn(agent, order);

  return startSideCommand(agent, order, async (turnId, signal) =>
    command.run({ args, by, turnId, signal }),
  );
}

/** Sends the message that a skill or a command file stands for. Any other `/name` goes as it is. */
async function sendPromptCommand(
  agent: Agent,
  order: Send,
  { name, args }: { name: string; args: string },
): Promise<Accepted> {
  refuseTerminalCommand(name);

  const commands = await listPromptCommands(agent);
  const command = findPromptCommand(commands, name);
  if (!command) return sendMessage(agent, order, getTypoWarning(agent, name, commands));

  const text = `/${command.name} is from ${agent.workspace.formatPath(command.path)}.`;
  const notice: EventDraft = { type: "notice", code: "command_file", level: "info", text };
  return sendMessage(agent, { ...order, prompt: command.expand(args) }, [notice]);
}

function startCommandTurn(agent: Agent, order: Send): Accepted {
  return accept(agent, decideSend(agent.state, { ...order, command: "turn" }), order.receipt);
}

function startSideCommand(
  agent: Agent,
  order: Send,
  work: (turnId: string, signal: AbortSignal) => Promise<string>,
): Accepted {
  const [started] = agent.commit(decideSend(agent.state, { ...order, command: "side" }));
  const turnId = started?.turn_id ?? "";

  agent.scheduler.runSideCommand(turnId, (signal) => work(turnId, signal));
  return { turn_id: turnId, delivery: "started" };
}

async function sendMessage(
  agent: Agent,
  order: Send,
  notices: EventDraft[] = [],
): Promise<Accepted> {
  const { state, models } = agent;
  checkSessionFolder(state.dir, state.setup);
  await agent.workspace.checkSandbox();

  const target = await agent.resolveModel();
  await checkDailyCost(agent);
  if (order.images?.length) await checkVision(models, target);
  checkPrice(target, combineBudgets(state.setup.budget, order.budget));

  const drafts = [...prepareSetup(state, target), ...decideSend(state, order), ...notices];
  return accept(agent, [...drafts, ...warnOfLooserBudget(state, order)], order.receipt);
}

/** A turn keeps to the session's budget as well as to its own. */
function warnOfLooserBudget({ setup }: SessionState, { budget }: Send): EventDraft[] {
  return findLooserKeys(budget, setup.budget).map((key) => {
    const text = `budget.${key} is capped at ${setup.budget?.[key]}: a turn can only tighten it.`;
    return { type: "notice", code: "budget_capped", level: "warn", text };
  });
}

/** A message fixes the model of a session that has none yet, and brings an archived one back. */
function prepareSetup({ setup }: SessionState, target: ModelTarget): EventDraft[] {
  const drafts: EventDraft[] = [];

  if (setup.model === undefined) {
    const { id: model, alias: model_alias, chosen: text } = target;
    drafts.push({ type: "session.updated", setup: { model, model_alias } });
    if (text) drafts.push({ type: "notice", code: "model_chosen", text, level: "info" });
  }

  if (setup.archived) drafts.push({ type: "session.updated", setup: { archived: false } });
  return drafts;
}
