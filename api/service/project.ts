// A project's set-up as callers see it. It is read from the disk each time, with no worker.

import type { ProjectResource, ProjectTrust } from "../contract/project.ts";
import type { SlashCommand } from "../contract/sessions.ts";
import { addPluginCommands, BUILT_IN_COMMANDS } from "../contract/slash-commands.ts";
import { identifyProject } from "../features/project/folders.ts";
import * as inspection from "../features/project/inspect.ts";
import { SetupReader } from "../features/project/setup-reader.ts";
import type { ProjectContext } from "../features/shared/project-file.ts";
import { describeAsCommand, loadSkills } from "../features/skills/load-skills.ts";
import { getSecretMask } from "../guardrails/known-secrets.ts";
import { lazyGuardrails } from "../guardrails/load.ts";
import { withoutSecrets } from "../models/secrets.ts";
import type { SessionState } from "../session/state.ts";
import { TrustStore } from "../store/trust-store.ts";
import { folderProblem, resolveAllowedFolder, resolveRealFolder } from "../workspace/folder.ts";
import { Workspace } from "../workspace/workspace.ts";
import type { Api, CallContext } from "./api.ts";
import { getSenderLimits } from "./confined/access.ts";
import { createStandInState, resolveFolder } from "./folders.ts";

/** Lists a session's slash commands: chi's, its plugins', and its skills and command files. */
export async function listSessionCommands(api: Api, id: string): Promise<SlashCommand[]> {
  const { state } = api.store.view(id);
  const commands = addPluginCommands(state.setup.plugin_commands);

  return folderProblem(state.dir) ? commands : addFileCommands(commands, openProject(api, state));
}

/** Lists the commands that this caller's new session in `dir` would have, but for plugins'. */
export async function listFolderCommands(
  call: CallContext,
  given: string,
): Promise<SlashCommand[]> {
  const { api, by } = call;
  const state = createStandInState(await resolveFolder(call, given));

  state.setup.sandbox = api.config.latest().session.sandbox;

  const token_limits = getSenderLimits(api.store, by);
  if (token_limits) state.setup = { sandbox: "read_only", token_limits };

  return addFileCommands(BUILT_IN_COMMANDS, openProject(api, state));
}

/** Says what a new session in `dir` would load and pass over. `window` is its model's. */
export async function listProjectItems(
  api: Api,
  dir: string,
  window: number,
): Promise<ProjectResource[]> {
  const state = createStandInState(resolveRealFolder(dir));
  state.setup.sandbox = api.config.latest().session.sandbox;

  return (await inspection.inspectProject(openProject(api, state), window)).items;
}

export async function getTrust(api: Api, dir: string): Promise<ProjectTrust> {
  return (await inspection.inspectProject(openFolder(api, dir))).trust;
}

export function trustProject(
  { api, by }: CallContext,
  { dir, digest }: { dir: string; digest?: string },
): Promise<ProjectTrust> {
  return inspection.trustProject(openFolder(api, dir), by, digest);
}

export async function revokeTrust(api: Api, dir: string): Promise<ProjectTrust> {
  await new TrustStore(api.config.paths.state).remove(identifyProject(openFolder(api, dir)));
  return getTrust(api, dir);
}

async function addFileCommands(
  commands: readonly SlashCommand[],
  project: ProjectContext,
): Promise<SlashCommand[]> {
  const skills = await loadSkills(new SetupReader(project));
  const isFree = (name: string): boolean => !commands.some((command) => command.name === name);

  const usable = skills.filter(({ name, isForUser }) => isForUser && isFree(name));
  return [...commands, ...usable.map(describeAsCommand)];
}

function openFolder(api: Api, dir: string): ProjectContext {
  return openProject(api, createStandInState(resolveAllowedFolder(api.config, dir)));
}

/** Gives the server the view that the session's worker has: the same sandbox and the same rules. */
function openProject({ config, env, store }: Api, state: SessionState): ProjectContext {
  const commandEnv = withoutSecrets(env, config.latest());

  const workspace = new Workspace({
    sessionDir: store.sessionDir(state.id),
    getDir: () => state.dir,
    getEnv: () => commandEnv,
    getSetup: () => state.setup,
    getConfig: () => config.latest(),
    getSecretMask: () => getSecretMask(config, env),
  });
  return { state, config, workspace, guardrails: lazyGuardrails(config, commandEnv) };
}
