import { constants, copyFileSync, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Env } from "../../base/env.ts";
import type { Logger } from "../../base/logger.ts";
import { decodeHandWrittenText } from "../../base/text-file.ts";
import { rewriteText } from "../../base/text-rewrite.ts";
import { loadConfig } from "../../config/load.ts";
import { openLog } from "../../config/log-file.ts";
import type { Paths } from "../../config/paths.ts";
import { pathsFor } from "../../config/paths.ts";
import type { Config } from "../../config/schema.ts";
import { Refusal } from "../../contract/refusal.ts";
import { replaceFile } from "../../store/durable.ts";
import { createModels } from "../catalog.ts";
import { Survey } from "../discovery/host-inspector.ts";
import { ModelError } from "../errors.ts";
import { type Endpoint, endpointsOf } from "../hosts/endpoints.ts";
import { createNetwork } from "../transport/network.ts";
import { type HostChange, withHost } from "./config-edit.ts";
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

export interface Bootstrapped {
  /** `host:model`. */
  model: string;
  file: string;
  /** The file's new text, written unless this was a dry run. */
  text: string;
  backup?: string;
  /** A trial that did not pass still writes the config; the command then exits 1. */
  trial: "passed" | "failed" | "skipped";
}

const PROBE_MS = 5000;
const LISTED = 20;

async function pickModel(
  { host, models }: FoundHost,
  wanted: string | undefined,
  io: BootstrapIo,
): Promise<string> {
  const names =
    models.slice(0, LISTED).join(", ") +
    (models.length > LISTED ? `, and ${models.length - LISTED} more` : "");
  if (wanted) {
    // llama.cpp answers to any name.
    if (
      models.length === 0 ||
      host.api === "llama_cpp" ||
      models.includes(wanted) ||
      models.includes(`${wanted}:latest`)
    )
      return wanted;
    throw new Refusal(
      "invalid_request",
      `${host.base} does not serve ${wanted}. It has: ${names}.`,
    );
  }
  const [only, second] = models;
  if (!only)
    throw new Refusal(
      "no_model",
      `${host.base} lists no chat model. Load one there, or name it with --model.`,
    );
  if (!second) return only;
  if (io.choose) return io.choose(models);
  throw new Refusal(
    "invalid_request",
    `${host.base} serves several models. Pick one with --model: ${names}.`,
  );
}

function changeFor(
  config: Config,
  host: Endpoint,
  model: string,
  wanted: string | undefined,
): HostChange {
  const { configured } = endpointsOf(config);
  const inFile = configured.filter(({ name }) => Object.hasOwn(config.hosts, name));
  const same = inFile.find(({ name, base }) => base === host.base && (wanted ?? name) === name);
  let name = same?.name ?? wanted ?? host.name;
  const taken = (): boolean =>
    !same && (Object.hasOwn(config.hosts, name) || configured.some((each) => each.name === name));
  if (wanted && taken())
    throw new Refusal(
      "invalid_request",
      `config.yml has another host named ${name}. Pick another --name.`,
    );
  for (let suffix = 2; taken(); suffix++) name = `${host.name}-${suffix}`;

  const { api_key_env, dialect } = host.config;
  const entry = {
    ...(!same && { url: host.base + host.query }),
    ...(host.api !== same?.api && { api: host.api }),
    ...(api_key_env && { api_key_env }),
    ...(dialect && { dialect }),
  };
  // Adding a second host does not take the default from the first.
  const keep = config.default.model !== undefined && configured.some((each) => each !== same);
  return { name, entry, model: keep ? undefined : `${name}:${model}` };
}

async function tryToolCall(config: Config, id: string, io: BootstrapIo): Promise<boolean> {
  const models = createModels({ ...io, config: () => ({ ...config, fallback: [] }) });
  const parameters = {
    type: "object",
    properties: { word: { type: "string" } },
    required: ["word"],
  };
  try {
    const { message } = await models.generate(
      await models.resolve(id),
      {
        system: "You are checking that tools work. Answer with a tool call and nothing else.",
        tools: [{ name: "echo", description: "Say a word back.", parameters }],
        messages: [{ id: "trial", role: "user", text: 'Call the echo tool with the word "chi".' }],
        thinking: "off",
        maxTokens: 1024,
        readImage: () => Buffer.alloc(0),
      },
      { signal: io.signal ?? new AbortController().signal, onNotice: (_, text) => io.say(text) },
    );
    const called = message.tool_calls?.some((call) => call.name === "echo" && !call.error) ?? false;
    io.say(
      called
        ? "It called the tool."
        : "It answered, but did not call the tool. chi needs a model that can call tools.",
    );
    return called;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    io.say(error.message);
    return false;
  } finally {
    await models.close();
  }
}

/** Writes through a link, as dotfile managers make, and keeps the file's mode and line ends. Returns the backup. */
function save(file: string, text: string, old: Buffer | undefined): string | undefined {
  if (old === undefined) return void replaceFile(file, text);
  if (!readFileSync(file).equals(old))
    throw new Refusal("conflict", `${file} changed meanwhile. Run chi bootstrap again.`);
  let backup = `${file}.bak`;
  for (let suffix = 2; existsSync(backup); suffix++) backup = `${file}.bak${suffix}`;
  copyFileSync(file, backup, constants.COPYFILE_EXCL);
  // Text that the old encoding cannot hold is saved as UTF-8, and the backup has the old bytes.
  const bytes = rewriteText(old, text) ?? text;
  replaceFile(realpathSync(file), bytes, { mode: statSync(file).mode & 0o777 });
  return backup;
}

/**
 * Finds a model server, picks a model, tries a tool call and writes config.yml. Throws a Refusal, with nothing
 * written: `invalid_request` is a mistake in the command (exit 2).
 */
export async function bootstrap(options: BootstrapOptions, io: BootstrapIo): Promise<Bootstrapped> {
  if (options.name !== undefined && !/^[a-z0-9][\w.-]*$/i.test(options.name)) {
    throw new Refusal(
      "invalid_request",
      "--name takes letters, digits, dots, dashes and underscores.",
    );
  }
  const file = join(io.paths.config, "config.yml");
  const old = existsSync(file) ? readFileSync(file) : undefined;
  const before = old ? decodeHandWrittenText(old) : "";
  const { config } = loadConfig(before, file, io.env);
  const network = createNetwork(() => config, io.env, PROBE_MS);
  const found = await findHost(
    options,
    config,
    io.env,
    network,
    new Survey(network, io.log),
  ).finally(network.close);
  io.say(`Found ${found.host.base} (api: ${found.host.api}).`);

  const name = await pickModel(found, options.model, io);
  // What the file says by itself: a variable that is set today may be gone tomorrow.
  const written = loadConfig(before, file, {}).config;
  const change = changeFor(written, found.host, name, options.name);
  const model = `${change.name}:${name}`;
  const text = withHost(before, written, change);
  const after = loadConfig(text, file, io.env).config;

  let trial: Bootstrapped["trial"] = "skipped";
  if (options.test !== false) {
    io.say(`Trying a tool call with ${model}.`);
    trial = (await tryToolCall(after, model, io)) ? "passed" : "failed";
  }
  io.signal?.throwIfAborted();
  const result = { model, file, text, trial };
  if (options.dryRun) {
    io.say(`This is a dry run: ${file} is unchanged.`);
    return result;
  }
  const same = isDeepStrictEqual(written, loadConfig(text, file, {}).config);
  const backup = same ? undefined : save(file, text, old);
  io.say(
    same
      ? `${file} has this host already.`
      : `Wrote ${file}${backup ? ` (the old one is ${backup})` : ""}.`,
  );
  io.say(
    change.model
      ? `The default model is ${model}.`
      : `The default model stays ${written.default.model}. Use this one with --model ${model}.`,
  );
  return { ...result, backup };
}

/** `bootstrap` on this machine's own folders, for the command line. */
export function runBootstrap(
  options: BootstrapOptions,
  io: Omit<BootstrapIo, "paths" | "log">,
): Promise<Bootstrapped> {
  const paths = pathsFor(io.env);
  return bootstrap(options, { ...io, paths, log: openLog(paths, "bootstrap", "warn") });
}
