import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { CONTEXT_STRATEGIES } from "../../contract/common.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Command, CommandCall } from "../../engine/feature.ts";
import { choice } from "../session-commands/choice.ts";
import { changeSetup } from "../session-commands/settings.ts";
import { compact } from "./compact.ts";
import type { Context } from "./context.ts";
import { weigh } from "./meter.ts";
import { isPinned } from "./pins.ts";
import { policyOf } from "./policy.ts";
import { LEAST_ROOM, noRoom, roomIn } from "./room.ts";

const MOST_PINS = 100;
const MOST_FOCUS_CHARS = 1000;

const invalid = (sentence: string): Refusal => new Refusal("invalid_request", sentence);

/** The pin that `what` stands for: a tag's output, or else a file. */
function pinFor({ session, outputs }: Context, what: string): string {
  if (session.state.setup.pins?.includes(what)) return what;
  return outputs.find(what)?.id ?? resolve(session.state.dir, what);
}

function changePins(context: Context, { args, by }: CommandCall): void {
  const { session, outputs } = context;
  const [, verb, what] = /^(pin|unpin)\s+(.+)$/is.exec(args) ?? [];
  if (!verb || !what)
    throw invalid(
      "Write /working-set pin WHAT or unpin WHAT, with a tag such as t7 or a file's path.",
    );
  const { pins = [] } = session.state.setup;
  const pin = pinFor(context, what);
  const shown = what.slice(0, 200);
  if (verb.toLowerCase() === "unpin") {
    if (!pins.includes(pin)) throw invalid(`${shown} is not pinned. /working-set lists the pins.`);
    changeSetup(session, { pins: pins.filter((other) => other !== pin) }, by);
  } else if (!pins.includes(pin)) {
    if (isAbsolute(pin) && !existsSync(pin))
      throw invalid(`${shown} is neither a tag in /working-set nor a file.`);
    if (!isAbsolute(pin) && outputs.byId.get(pin)?.shown !== "whole") {
      throw invalid(
        `${shown} has already been dropped. Have the model get it again, and pin that.`,
      );
    }
    if (pins.length >= MOST_PINS)
      throw invalid(`A session has at most ${MOST_PINS} pins. Unpin one first.`);
    changeSetup(session, { pins: [...pins, pin] }, by);
  }
}

function workingSet({ session, meter, outputs, forgetting }: Context): string {
  const { rate } = meter;
  const rows = session.conversation.messages.flatMap((message) => {
    const output = outputs.byId.get(message.id);
    if (!output) return [];
    const waiting = forgetting.pending.has(output) ? " (to be forgotten)" : "";
    const mark =
      output.shown === "stub" ? " (dropped)" : isPinned(session, output) ? " (pinned)" : waiting;
    const tokens = String(Math.ceil(weigh(message) * rate));
    return `${output.tag.padEnd(5)} ${tokens.padStart(6)} tokens  ${output.label}${mark}`;
  });
  const pins = session.state.setup.pins?.map((pin) => outputs.byId.get(pin)?.tag ?? pin) ?? [];
  return [
    ...(rows.length > 0 ? rows : ["No tool outputs are in context."]),
    `pins: ${pins.join(", ") || "none"}`,
  ].join("\n");
}

export function contextCommands(context: Context): Command[] {
  const { session, meter } = context;
  return [
    {
      name: "compact",
      takesTurn: true,
      check(args) {
        if (args.length > MOST_FOCUS_CHARS)
          throw invalid(`A focus has at most ${MOST_FOCUS_CHARS} characters.`);
      },
      async run({ args, signal }) {
        const { target, window, budget } = await policyOf(session);
        const room = roomIn(window, meter.fixed, budget);
        if (room.hard < LEAST_ROOM) throw noRoom(target.id, window, meter.fixed);
        const told = await compact(context, {
          target,
          window,
          room,
          signal,
          focus: args,
          asked: true,
        });
        return told ?? "There is nothing to compact yet.";
      },
    },
    {
      name: "llm-context",
      check(args) {
        if (args) choice("llm-context", args, CONTEXT_STRATEGIES);
      },
      async run({ args, by }) {
        if (args)
          changeSetup(
            session,
            { llm_context: choice("llm-context", args, CONTEXT_STRATEGIES) },
            by,
          );
        const { strategy, apply, budget, protectSteps } = await policyOf(session);
        return `llm_context: ${strategy} (apply: ${apply}, protect_steps: ${protectSteps}, budget_tokens: ${budget ?? "the window"})`;
      },
    },
    {
      name: "working-set",
      run(call) {
        if (call.args) changePins(context, call);
        return workingSet(context);
      },
    },
  ];
}
