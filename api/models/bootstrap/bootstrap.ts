import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Env } from "../../base/env.ts";
import type { Logger } from "../../base/logger.ts";
import { decodeHandWrittenText } from "../../base/text-file.ts";
import { loadConfig } from "../../config/load.ts";
import { openLog } from "../../config/log-file.ts";
import { type Paths, pathsFor } from "../../config/paths.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { createModels } from "../catalog.ts";
import { ModelError } from "../errors.ts";
import type { ChatRequest } from "../types.ts";
import { applyHostChange, planHostChange, saveConfig } from "./config-edit.ts";
import { type FoundHost, findHost, type HostHints } from "./find-host.ts";

export interface BootstrapOptions extends HostHints {
  name?: string;
  model?: string;
  /** False skips the trial tool call. */
  test?: boolean;
  dryRun?: boolean;
}

export interface BootstrapIo {
  env: Env;
  paths: Paths;
  log: Logger;
  signal?: AbortSignal;
  /** A line of progress. It can quote a host, so it is not safe for a terminal as it is. */
  say(line: string): void;
  /** Asks a person which model to use. Leave it out when there is no terminal. */
  choose?(models: readonly string[]): Promise<string>;
}

export interface BootstrapResult {
  /** `host:model`. */
  model: string;
  file: string;
  /** The file's new text, written unless this was a dry run. */
  text: string;
  backup?: string;
  /** The config is written even when the trial fails. The command then exits 1. */
  trial: "passed" | "failed" | "skipped";
}

const MAX_NAMED_MODELS = 20;

const TRIAL_REQUEST: ChatRequest = {
  system: "You are checking that tools work. Answer with a tool call and nothing else.",
  tools: [
    {
      name: "echo",
      description: "Say a word back.",
      parameters: { type: "object", properties: { word: { type: "string" } }, required: ["word"] },
    },
  ],
  messages: [{ id: "trial", role: "user", text: 'Call the echo tool with the word "chi".' }],
  thinking: "off",
  maxTokens: 1024,
  readImage: () => Buffer.alloc(0),
};

/** Runs `bootstrap` on this machine's own folders, for the command line. */
export function runBootstrap(
  options: BootstrapOptions,
  io: Omit<BootstrapIo, "paths" | "log">,
): Promise<BootstrapResult> {
  const paths = pathsFor(io.env);
  return bootstrap(options, { ...io, paths, log: openLog(paths, "bootstrap", "warn") });
}

/**
 * Finds a model server, picks a model, tries a tool call and writes config.yml. When it throws a
 * Refusal, nothing is written, and `invalid_request` means a mistake in the command.
 */
export async function bootstrap(
  options: BootstrapOptions,
  io: BootstrapIo,
): Promise<BootstrapResult> {
  if (options.name !== undefined && !/^[a-z0-9][\w.-]*$/i.test(options.name)) {
    const message = "--name takes letters, digits, dots, dashes and underscores.";
    throw new Refusal("invalid_request", message);
  }

  const file = join(io.paths.config, "config.yml");
  const oldBytes = existsSync(file) ? readFileSync(file) : undefined;
  const oldText = oldBytes ? decodeHandWrittenText(oldBytes) : "";

  const found = await findHost(options, loadConfig(oldText, file, io.env).config, io);
  io.say(`Found ${found.host.base} (api: ${found.host.api}).`);
  const name = await pickModel(found, options.model, io);

  // The change goes by the file alone: a variable that is set today may be gone tomorrow.
  const oldConfig = loadConfig(oldText, file, {}).config;
  const change = planHostChange(oldConfig, found.host, name, options.name);
  const model = `${change.name}:${name}`;
  const text = applyHostChange(oldText, oldConfig, change);

  const { config } = loadConfig(text, file, io.env);
  const trial = options.test === false ? "skipped" : await tryToolCall(config, model, io);
  io.signal?.throwIfAborted();

  if (options.dryRun) {
    io.say(`This is a dry run: ${file} is unchanged.`);
    return { model, file, text, trial };
  }

  let backup: string | undefined;
  if (isDeepStrictEqual(oldConfig, loadConfig(text, file, {}).config)) {
    io.say(`${file} has this host already.`);
  } else {
    backup = saveConfig(file, text, oldBytes);
    io.say(backup ? `Wrote ${file} (the old one is ${backup}).` : `Wrote ${file}.`);
  }

  io.say(
    change.defaultModel
      ? `The default model is ${model}.`
      : `The default model stays ${oldConfig.default.model}. Use this one with --model ${model}.`,
  );
  return { model, file, text, trial, backup };
}

async function pickModel(
  { host, models }: FoundHost,
  wanted: string | undefined,
  io: BootstrapIo,
): Promise<string> {
  if (wanted) {
    const takesAnyName = models.length === 0 || host.api === "llama_cpp";
    if (takesAnyName || models.includes(wanted) || models.includes(`${wanted}:latest`)) {
      return wanted;
    }

    const message = `${host.base} does not serve ${wanted}. It has: ${formatNames(models)}.`;
    throw new Refusal("invalid_request", message);
  }

  const [first] = models;
  if (!first) {
    const message = `${host.base} lists no chat model. Load one there, or name it with --model.`;
    throw new Refusal("no_model", message);
  }
  if (models.length === 1) return first;
  if (io.choose) return io.choose(models);

  throw new Refusal(
    "invalid_request",
    `${host.base} serves several models. Pick one with --model: ${formatNames(models)}.`,
  );
}

function formatNames(models: readonly string[]): string {
  const names = models.slice(0, MAX_NAMED_MODELS).join(", ");
  const more = models.length - MAX_NAMED_MODELS;
  return more > 0 ? `${names}, and ${more} more` : names;
}

async function tryToolCall(
  config: Config,
  model: string,
  io: BootstrapIo,
): Promise<"passed" | "failed"> {
  io.say(`Trying a tool call with ${model}.`);
  const models = createModels({ ...io, config: () => ({ ...config, fallback: [] }) });

  try {
    const { message } = await models.generate(await models.resolve(model), TRIAL_REQUEST, {
      signal: io.signal ?? new AbortController().signal,
      onNotice: (_, text) => io.say(text),
    });
    if (message.tool_calls?.some((call) => call.name === "echo" && !call.error)) {
      io.say("It called the tool.");
      return "passed";
    }
    io.say("It answered, but did not call the tool. chi needs a model that can call tools.");
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    io.say(error.message);
  } finally {
    await models.close();
  }
  return "failed";
}
