// The flags that bound a turn. With a new session they are that session's, and else the message's.
import type { SendTurnRequest } from "chi-sdk";
import { InvalidArgumentError, Option } from "commander";
import { integerParser } from "../options.ts";

const SECONDS_PER_UNIT: Record<string, number> = { s: 1, m: 60, h: 3600 };

export interface LimitFlags {
  until?: string;
  untilRounds?: number;
  maxCost?: number;
  maxTurnTokens?: number;
  maxSteps?: number;
  maxTime?: number;
}

export const LIMIT_FLAGS: ReadonlyArray<keyof LimitFlags> = [
  "until",
  "untilRounds",
  "maxCost",
  "maxTurnTokens",
  "maxSteps",
  "maxTime",
];

/** Returns the options, which have a heading of their own in a command's help. */
export function limitOptions(): Option[] {
  const count = integerParser(1);
  const options = [
    new Option("--until <command>", "go on until this command exits 0"),
    new Option("--until-rounds <n>", "run that command at most this often").argParser(count),
    new Option("--max-cost <amount>", "end the turn at this cost").argParser(parseCost),
    new Option("--max-turn-tokens <n>", "end it at this many tokens").argParser(count),
    new Option("--max-steps <n>", "end it after this many replies").argParser(count),
    new Option("--max-time <time>", "end it after 90 (seconds), 20m or 2h").argParser(parseTime),
  ];

  return options.map((option) => option.helpGroup("A turn's check and budget:"));
}

/** Whether an option bounds a turn, and so goes with a session that exists too. */
export function isLimitOption(option: Option): boolean {
  return LIMIT_FLAGS.some((name) => name === option.attributeName());
}

/** Returns the fields that a send and a session's creation share. */
export function buildLimits(
  flags: LimitFlags,
): Pick<SendTurnRequest, "budget" | "until" | "until_rounds"> {
  const { maxCost: cost, maxTurnTokens: tokens, maxSteps: steps, maxTime: seconds } = flags;
  const budget = { cost, tokens, steps, seconds };
  const hasBudget = Object.values(budget).some((limit) => limit !== undefined);

  return {
    budget: hasBudget ? budget : undefined,
    until: flags.until,
    until_rounds: flags.untilRounds,
  };
}

function parseCost(value: string): number {
  const cost = readNumber(value);
  if (cost) return cost;

  throw new InvalidArgumentError("It takes a number above 0, such as 2.50.");
}

function parseTime(value: string): number {
  const seconds = readSeconds(value);
  if (seconds) return seconds;

  throw new InvalidArgumentError("It takes seconds above 0, or a time such as 20m or 2h.");
}

/** Parses a time that may be 0, and rounds it up to whole seconds. */
export function parseWaitOut(value: string): number {
  const seconds = readSeconds(value);
  if (seconds !== undefined) return Math.ceil(seconds);

  throw new InvalidArgumentError("It takes seconds, or a time such as 20m or 2h.");
}

function readSeconds(text: string): number | undefined {
  const unit = SECONDS_PER_UNIT[text.slice(-1).toLowerCase()];
  const amount = readNumber(unit ? text.slice(0, -1) : text);
  return amount && amount * (unit ?? 1);
}

function readNumber(text: string): number | undefined {
  const number = Number(text);
  return /^[\d.]+$/.test(text) && Number.isFinite(number) ? number : undefined;
}
