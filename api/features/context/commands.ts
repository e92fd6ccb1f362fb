import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { CONTEXT_STRATEGIES, type ContextStrategy } from "../../contract/common.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { changeSetup, parseChoice } from "../session-commands/settings.ts";
import { createOverflowError, getCapacity, MIN_CAPACITY_TOKENS } from "./capacity.ts";
import { compact } from "./compact.ts";
import type { ContextState } from "./context-state.ts";
import { isPinned } from "./pins.ts";
import { getContextPolicy } from "./policy.ts";
import { measureMessage } from "./token-estimator.ts";
import type { ToolOutput } from "./tool-outputs.ts";

const MAX_PINS = 100;
const MAX_FOCUS_CHARS = 1000;

/** Creates /compact, /llm-context and /working-set. */
export function createContextCommands(context: ContextState): Command[] {
  return [
    createCompactCommand(context),
    createStrategyCommand(context.session),
    createWorkingSetCommand(context),
  ];
}

function refuse(detail: string): never {
  throw new Refusal("invalid_request", detail);
}

function createCompactCommand(context: ContextState): Command {
  return {
    name: "compact",
    takesTurn: true,
    check(focus) {
      if (focus.length <= MAX_FOCUS_CHARS) return;
      refuse(`A focus has at most ${MAX_FOCUS_CHARS} characters.`);
    },
    async run({ args: focus, signal }) {
      const { target, window, budget } = await getContextPolicy(context.session);
      const { promptTokens } = context.estimator;
      const capacity = getCapacity(window, promptTokens, budget);
      if (capacity.limit < MIN_CAPACITY_TOKENS) {
        throw createOverflowError(target, window, promptTokens);
      }

      const options = { trigger: "command", target, window, capacity, focus, signal } as const;
      const notice = await compact(context, options);
      return notice ?? "There is nothing to compact yet.";
    },
  };
}

function parseStrategy(args: string): ContextStrategy {
  return parseChoice("llm-context", args, CONTEXT_STRATEGIES);
}

function createStrategyCommand(session: LiveSession): Command {
  return {
    name: "llm-context",
    check(args) {
      if (args) parseStrategy(args);
    },
    async run({ args, by }) {
      if (args) changeSetup(session, { llm_context: parseStrategy(args) }, by);

      const { strategy, apply, budget, protectSteps } = await getContextPolicy(session);
      const settings = [
        `apply: ${apply}`,
        `protect_steps: ${protectSteps}`,
        `budget_tokens: ${budget ?? "the window"}`,
      ];
      return `llm_context: ${strategy} (${settings.join(", ")})`;
    },
  };
}

function createWorkingSetCommand(context: ContextState): Command {
  return {
    name: "working-set",
    run({ args, by }) {
      const pins = args ? decidePins(context, args) : undefined;
      if (pins) changeSetup(context.session, { pins }, by);
      return formatWorkingSet(context);
    },
  };
}

/** Returns the pins after `pin WHAT` or `unpin WHAT`, or undefined if they stay as they are. */
function decidePins({ session, outputs }: ContextState, args: string): string[] | undefined {
  const [, verb, what] = /^(pin|unpin)\s+(.+)$/is.exec(args) ?? [];
  if (!verb || !what) {
    refuse("Write /working-set pin WHAT or unpin WHAT, with a tag such as t7 or a file's path.");
  }

  const { pins = [] } = session.state.setup;
  const meant = outputs.findByTag(what)?.id ?? resolve(session.state.dir, what);
  const pin = pins.includes(what) ? what : meant;
  const shown = what.slice(0, 200);

  if (verb.toLowerCase() === "unpin") {
    if (!pins.includes(pin)) refuse(`${shown} is not pinned. /working-set lists the pins.`);
    return pins.filter((other) => other !== pin);
  }

  if (pins.includes(pin)) return undefined;
  if (isAbsolute(pin) && !existsSync(pin)) {
    refuse(`${shown} is neither a tag in /working-set nor a file.`);
  }
  if (!isAbsolute(pin) && outputs.byId.get(pin)?.shown !== "whole") {
    refuse(`${shown} has already been dropped. Have the model get it again, and pin that.`);
  }
  if (pins.length >= MAX_PINS) refuse(`A session has at most ${MAX_PINS} pins. Unpin one first.`);
  return [...pins, pin];
}

function formatWorkingSet(context: ContextState): string {
  const { session, estimator, outputs } = context;
  const { tokensPerByte } = estimator;

  const rows = session.conversation.messages.flatMap((message) => {
    const output = outputs.byId.get(message.id);
    if (!output) return [];

    const tokens = String(Math.ceil(measureMessage(message) * tokensPerByte));
    const status = formatStatus(context, output);
    return `${output.tag.padEnd(5)} ${tokens.padStart(6)} tokens  ${output.label}${status}`;
  });
  if (rows.length === 0) rows.push("No tool outputs are in context.");

  const { pins = [] } = session.state.setup;
  const names = pins.map((pin) => outputs.byId.get(pin)?.tag ?? pin);
  return [...rows, `pins: ${names.join(", ") || "none"}`].join("\n");
}

function formatStatus({ session, forgets }: ContextState, output: ToolOutput): string {
  if (output.shown === "stub") return " (dropped)";
  if (isPinned(session, output)) return " (pinned)";
  if (forgets.pending.has(output)) return " (to be forgotten)";
  return "";
}
