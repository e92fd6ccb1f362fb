import type { EventDraft, Receipt } from "../contract/events.ts";
import { Refusal } from "../contract/refusal.ts";
import { checkVision } from "../models/catalog.ts";
import { decideAnswer } from "../session/answer.ts";
import { requireTurn } from "../session/outcome.ts";
import { parseCommand } from "../session/parse-command.ts";
import { checkMayRunShell, levelInForce } from "../session/permissions.ts";
import { findAccepted } from "../session/receipts.ts";
import { decideNote, decideSend } from "../session/send.ts";
import type { Accepted } from "../session/state.ts";
import { endTurn } from "../session/turn-events.ts";
import { decideUpdate } from "../session/update.ts";
import { checkFolder } from "../workspace/folder.ts";
import type { Agent } from "./agent.ts";
import { findCommand, getTypoWarning } from "./commands.ts";
import type { Order, SendOrder } from "./peers.ts";

type OrderOf<Type extends Order["type"]> = Extract<Order, { type: Type }>;
export type AgentOrder = OrderOf<"send" | "note" | "answer" | "update" | "cancel" | "stop">;

/** Carries out an order, or throws a Refusal. When it returns, what it did is on disk. */
export async function takeOrder(agent: Agent, order: AgentOrder): Promise<Accepted> {
  const { state } = agent;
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
      return accept(
        agent,
        decideUpdate(state, order, agent.config.latest().guardrails.parent_answers),
      );
    case "cancel":
      requireTurn(state, order.turn_id);
      await agent.interrupt(order.turn_id, {
        status: "canceled",
        detail: "The turn was canceled.",
        by: order.by,
      });
      return {};
    case "stop":
      return stop(agent, order);
    default:
      throw new Refusal(
        "unavailable",
        "This session's worker is too old for that. Restart the session.",
      );
  }
}

function accept(agent: Agent, drafts: EventDraft[], receipt?: Receipt): Accepted {
  agent.commit(drafts);
  return findAccepted(agent.state, receipt) ?? {};
}

function answer(agent: Agent, order: OrderOf<"answer">): Accepted {
  const level = levelInForce(
    agent.config.latest().guardrails.parent_answers,
    agent.state.setup.parent_answers,
  );
  return accept(agent, decideAnswer(agent.state, order, level), order.receipt);
}

async function stop(agent: Agent, { by }: OrderOf<"stop">): Promise<Accepted> {
  const { state } = agent;
  const ending = { status: "stopped", detail: "The session was stopped.", by } as const;
  for (const feature of agent.features) await feature.stopping?.();
  do {
    agent.commit(state.queue.flatMap((turn) => endTurn(state, turn.id, ending)));
    const running = [...state.sideCommands, ...(state.turn ? [state.turn.id] : [])];
    await Promise.all(running.map((id) => agent.interrupt(id, ending)));
  } while (state.turn || state.queue.length > 0);
  return accept(agent, state.stopped ? [] : [{ type: "session.stopped", by }]);
}

function send(agent: Agent, order: SendOrder): Accepted | Promise<Accepted> {
  const { by, receipt } = order;
  const parsed =
    order.commands && by && !order.images?.length ? parseCommand(order.prompt) : undefined;
  if (!parsed || !by) return sendMessage(agent, order);
  const asTurn = (): Accepted =>
    accept(agent, decideSend(agent.state, { ...order, command: "turn" }), receipt);
  if ("shell" in parsed) {
    checkMayRunShell(by);
    return asTurn();
  }

  const { name, args } = parsed;
  if ((name === "queue" || name === "cut") && args) {
    return sendMessage(agent, { ...order, prompt: args, delivery: name, unless_busy: false });
  }
  const offer = agent.state.question?.question;
  if (name === "continue" && offer?.kind === "continue") {
    return answer(agent, {
      type: "answer",
      question_id: offer.id,
      answer: { options: ["Continue"] },
      by,
      receipt,
    });
  }
  const command = findCommand(agent, name);
  if (!command) return sendMessage(agent, order, getTypoWarning(agent, name));
  command.check?.(args, by);
  if (command.takesTurn) return asTurn();
  const accepted = accept(agent, decideSend(agent.state, { ...order, command: "aside" }), receipt);
  agent.scheduler.runAside(command, { args, by, turnId: accepted.turn_id ?? "" });
  return accepted;
}

async function sendMessage(
  agent: Agent,
  order: SendOrder,
  notices: EventDraft[] = [],
): Promise<Accepted> {
  const { state } = agent;
  checkFolder(state.dir);
  const target = await agent.models.resolve(state.setup.model, state.setup.model_alias);
  if (order.images?.length) await checkVision(agent.models, target);
  const drafts = [...decideSend(state, order), ...notices];
  if (state.setup.archived) drafts.unshift({ type: "session.updated", setup: { archived: false } });
  if (state.setup.model === undefined) {
    if (target.chosen)
      drafts.unshift({ type: "notice", code: "model_chosen", text: target.chosen, level: "info" });
    drafts.unshift({
      type: "session.updated",
      setup: { model: target.id, model_alias: target.alias },
    });
  }
  return accept(agent, drafts, order.receipt);
}
