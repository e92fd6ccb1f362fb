// Works out a new session's setup: its model, toolkit and other settings.
import { limitConfig } from "../config/session-config.ts";
import type { ConfigSource } from "../config/source.ts";
import type { ParentLevel } from "../contract/common.ts";
import { Refusal } from "../contract/refusal.ts";
import type { CreateSessionRequest, SessionSetup } from "../contract/sessions.ts";
import { findPlugins } from "../features/plugins/find-plugins.ts";
import { checkTools } from "../features/toolkits/check-tools.ts";
import { namedToolkit } from "../features/toolkits/toolkit.ts";
import { Memory } from "../memory/memory.ts";
import { checkVision } from "../models/catalog.ts";
import type { ModelCatalog, ModelTarget } from "../models/types.ts";
import { inheritedSetup } from "../session/fork.ts";
import { levelInForce } from "../session/permissions.ts";
import { mergeMetadata } from "../session/update.ts";
import { isHandledWithoutModel } from "./prompt-check.ts";
import { checkSettings } from "./session-settings.ts";

export interface SetupContext {
  config: ConfigSource;
  models: ModelCatalog;
}

export interface ResolvedSetup {
  setup: SessionSetup;
  warnings: string[];
}

/** Lays a request's settings over those that the session inherits, and refuses any that are wrong. */
export async function resolveSetup(
  context: SetupContext,
  request: CreateSessionRequest,
  inherited: SessionSetup,
  dir: string,
): Promise<ResolvedSetup> {
  const { config, models } = context;
  const { title, thinking, llm_context, tools, no_tools, memories, muted_memories } = request;
  const warnings: string[] = [];

  const toolkit = resolveToolkit(config, request, inherited);
  if (request.settings) checkSettings(config.paths, request.settings);

  const model = await resolveModel(models, request, inherited);
  if (model?.chosen) warnings.push(model.chosen);
  if (model && request.expects_images) await checkVision(models, model);

  const parentLevel = capParentLevel(config, request, inherited);
  if (parentLevel !== request.parent_answers) {
    warnings.push(`parent_answers is capped at ${parentLevel}: a session can only tighten it.`);
  }

  const setup = overlaySetup(inherited, {
    title,
    thinking,
    llm_context,
    llm_context_apply: request.llm_context_apply,
    llm_context_budget_tokens: request.llm_context_budget_tokens,
    toolkit,
    tools,
    no_tools: no_tools ?? inherited.no_tools?.filter((name) => !tools?.includes(name)),
    memories,
    muted_memories,
    model: model?.id,
    // An empty alias clears the one that came with an inherited model.
    model_alias: model?.alias ?? (inherited.model && ""),
    parent_answers: parentLevel,
    settings: request.settings && { ...inherited.settings, ...request.settings },
    metadata: request.metadata && mergeMetadata({}, request.metadata),
  });

  warnings.push(...getPreloadWarnings(config, dir, setup, model));
  warnings.push(...getMuteWarnings(config, dir, muted_memories));
  return { setup, warnings };
}

/** Returns what the next session of a chain inherits: how to work, but not the conversation. */
export function getChainSetup(parent: SessionSetup): SessionSetup {
  const {
    recap: _recap,
    plugin_commands: _commands,
    used_memories: _usedMemories,
    ...kept
  } = inheritedSetup(parent);
  return kept;
}

/** Resolves a delegate's setup. What the user has taken from the parent stays taken from it. */
export async function resolveDelegateSetup(
  context: SetupContext,
  asked: { model?: string; toolkit?: string },
  parent: SessionSetup,
): Promise<ResolvedSetup> {
  const config = context.config.latest();
  const toolkit = asked.toolkit || config.toolkit.child;
  checkTools(config, { toolkit }, () => false);

  const { llm_context, parent_answers, no_tools, muted_memories } = parent;
  const { llm_context_apply, llm_context_budget_tokens } = parent;
  const setup = {
    toolkit,
    llm_context,
    llm_context_apply,
    llm_context_budget_tokens,
    parent_answers,
    no_tools,
    muted_memories,
  };

  if (!asked.model) {
    const { model, model_alias, thinking } = parent;
    return { setup: { model, model_alias, thinking, ...setup }, warnings: [] };
  }

  const model = await context.models.resolve(asked.model);
  return { setup: { model: model.id, model_alias: model.alias, ...setup }, warnings: [] };
}

/** Returns the default model, or undefined when there is none. */
export async function findDefaultModel(models: ModelCatalog): Promise<ModelTarget | undefined> {
  try {
    return await models.resolve();
  } catch (error) {
    if (error instanceof Refusal && error.code === "no_model") return undefined;
    throw error;
  }
}

/** Returns the change to a setup that switches it to the named model. */
export async function resolveModelChange(
  models: ModelCatalog,
  name: string,
): Promise<{ model: string; model_alias: string }> {
  const model = await models.resolve(name);
  return { model: model.id, model_alias: model.alias ?? "" };
}

/** A session may start without a model, unless its first message needs one. */
function resolveModel(
  models: ModelCatalog,
  request: CreateSessionRequest,
  inherited: SessionSetup,
): Promise<ModelTarget | undefined> {
  if (request.model !== undefined) return models.resolve(request.model);
  if (inherited.model === undefined && !needsModel(request)) return findDefaultModel(models);
  return models.resolve(inherited.model, inherited.model_alias);
}

function needsModel({ prompt, commands, files, expects_images }: CreateSessionRequest): boolean {
  if (prompt === undefined) return expects_images === true;
  return !isHandledWithoutModel({ prompt, commands, files });
}

/** The toolkit's name is saved, so that a later change of the default leaves the session alone. */
function resolveToolkit(
  source: ConfigSource,
  request: CreateSessionRequest,
  inherited: SessionSetup,
): string {
  const config = source.get();
  const mcp_servers = request.mcp_servers ?? inherited.mcp_servers;
  const client_tools =
    request.client_tools ?? inherited.client_tools ?? config.session.client_tools;

  const limited = limitConfig(config, { ...inherited, mcp_servers });
  checkTools(limited, { ...request, client_tools }, () => hasPlugins(source));

  const name = request.toolkit ?? inherited.toolkit ?? config.toolkit.default;
  return namedToolkit(config, name).name;
}

function hasPlugins(config: ConfigSource): boolean {
  const { files, bundles } = findPlugins(config.paths);
  return files.length + bundles.length + Object.keys(config.get().plugins).length > 0;
}

/** Returns the `parent_answers` that was asked for, no looser than the config's or the parent's. */
function capParentLevel(
  config: ConfigSource,
  request: CreateSessionRequest,
  inherited: SessionSetup,
): ParentLevel | undefined {
  if (request.parent_answers === undefined) return undefined;

  const ceiling = levelInForce(config.get().guardrails.parent_answers, inherited.parent_answers);
  return levelInForce(ceiling, request.parent_answers);
}

function overlaySetup(base: SessionSetup, changes: SessionSetup): SessionSetup {
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  return { ...base, ...Object.fromEntries(given) };
}

/** Names the preloaded memories that the session's prompt will lack. */
function getPreloadWarnings(
  config: ConfigSource,
  dir: string,
  setup: SessionSetup,
  model: ModelTarget | undefined,
): string[] {
  const preload = [...config.get().memories, ...(setup.memories ?? [])];
  if (preload.length === 0 || setup.token_limits) return [];

  const memory = new Memory(config.paths, dir, { muted: setup.muted_memories });
  return memory.prompt({ id: model?.name ?? "", alias: model?.alias }, preload).warnings;
}

/** A mistyped name would leave readable the memory that was meant. */
function getMuteWarnings(config: ConfigSource, dir: string, muted: string[] = []): string[] {
  const memory = new Memory(config.paths, dir);
  return muted
    .filter((name) => !memory.find(name))
    .map((name) => `There is no memory ${name} to mute. It will be muted if it is written later.`);
}
