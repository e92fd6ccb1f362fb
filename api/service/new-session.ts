import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";
import { BUILT_IN_COMMANDS } from "../contract/slash-commands.ts";
import { findPlugins } from "../features/plugins/find-plugins.ts";
import { checkTools } from "../features/toolkits/check-tools.ts";
import { namedToolkit } from "../features/toolkits/kits.ts";
import { Memory } from "../memory/memory.ts";
import { checkVision } from "../models/catalog.ts";
import type { ModelTarget } from "../models/types.ts";
import { parseCommand } from "../session/parse-command.ts";
import { levelInForce } from "../session/permissions.ts";
import { mergeMetadata } from "../session/update.ts";
import type { Api } from "./api.ts";
import { checkSettings } from "./session-settings.ts";

/** The default model, or undefined when there is none. */
export async function modelIfAny({ models }: Api): Promise<ModelTarget | undefined> {
  try {
    return await models.resolve();
  } catch (error) {
    if (error instanceof Refusal && error.code === "no_model") return undefined;
    throw error;
  }
}

function needsModel({ prompt, commands, expects_images }: CreateSessionRequest): boolean {
  if (prompt === undefined) return expects_images === true;
  const command = commands ? parseCommand(prompt) : undefined;
  return (
    !command || ("name" in command && !BUILT_IN_COMMANDS.some(({ name }) => name === command.name))
  );
}

/** The name of the session's toolkit, which is saved so that another default later changes nothing for it. */
function chosenToolkit(
  { config: source }: Api,
  request: CreateSessionRequest,
  inherited: SessionSetup,
): string {
  const config = source.get();
  const hasPlugins = (): boolean => {
    const { files, bundles } = findPlugins(source.paths);
    return files.length + bundles.length + Object.keys(config.plugins).length > 0;
  };
  checkTools(config, request, hasPlugins);
  return namedToolkit(config, request.toolkit ?? inherited.toolkit ?? config.toolkit.default).name;
}

/** What the session's prompt will lack. Without a preload nothing is read. */
function preloadWarnings(
  { config }: Api,
  dir: string,
  setup: SessionSetup,
  target: ModelTarget | undefined,
): string[] {
  const preload = [...config.get().memories, ...(setup.memories ?? [])];
  if (preload.length === 0) return [];
  const memory = new Memory(config.paths, dir, { muted: setup.muted_memories });
  return memory.prompt({ id: target?.name ?? "", alias: target?.alias }, preload).warnings;
}

/** A mistyped name would leave readable the memory that was meant. */
function muteWarnings({ config }: Api, dir: string, muted: readonly string[] = []): string[] {
  const memory = new Memory(config.paths, dir);
  const missing = muted.filter((name) => !memory.find(name));
  return missing.map(
    (name) => `There is no memory ${name} to mute. It will be muted if it is written later.`,
  );
}

export interface NewSetup {
  setup: SessionSetup;
  warnings: string[];
}

/** A request's settings, laid over those that the session inherits. */
export async function newSetup(
  api: Api,
  request: CreateSessionRequest,
  { used_memories: _used, ...inherited }: SessionSetup = {},
  dir = request.dir,
): Promise<NewSetup> {
  const { title, thinking, llm_context, tools, no_tools, memories, muted_memories } = request;
  const toolkit = chosenToolkit(api, request, inherited);
  if (request.settings) checkSettings(api.config.paths, request.settings);
  const warnings: string[] = [];
  const name = request.model ?? inherited.model;
  const alias = request.model === undefined ? inherited.model_alias : undefined;
  const target =
    name !== undefined || needsModel(request)
      ? await api.models.resolve(name, alias)
      : await modelIfAny(api);
  if (target?.chosen) warnings.push(target.chosen);
  if (target && request.expects_images) await checkVision(api.models, target);

  const ceiling = levelInForce(
    api.config.get().guardrails.parent_answers,
    inherited.parent_answers,
  );
  const level = request.parent_answers && levelInForce(ceiling, request.parent_answers);
  if (level !== request.parent_answers)
    warnings.push(`parent_answers is capped at ${level}: a session can only tighten it.`);

  const asked: SessionSetup = {
    title,
    thinking,
    llm_context,
    toolkit,
    tools,
    no_tools: no_tools ?? inherited.no_tools?.filter((name) => !tools?.includes(name)),
    memories,
    muted_memories,
    model: target?.id,
    model_alias: target?.alias ?? (inherited.model && ""),
    parent_answers: level,
    settings: request.settings && { ...inherited.settings, ...request.settings },
    metadata: request.metadata && mergeMetadata({}, request.metadata),
  };
  const given = Object.entries(asked).filter(([, value]) => value !== undefined);
  const setup = { ...inherited, ...Object.fromEntries(given) };
  if (dir !== undefined)
    warnings.push(
      ...preloadWarnings(api, dir, setup, target),
      ...muteWarnings(api, dir, muted_memories),
    );
  return { setup, warnings };
}
