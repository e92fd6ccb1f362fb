import { Refusal } from "../contract/refusal.ts";
import type { Scope } from "../memory/folders.ts";
import { Memory } from "../memory/memory.ts";
import type { MemoryModel } from "../memory/names.ts";
import { resolveAllowedFolder } from "../workspace/folder.ts";
import type { Api } from "./api.ts";

/** Which memories a request reaches. Without `dir` there is no project, so only the system's. */
export interface MemoryLocation {
  dir?: string;
  scope?: Scope;
}

export interface MemoryWrite extends MemoryLocation {
  name: string;
  scope: Scope;
  content?: string;
  description?: string;
  /** Makes it a memory for this model alone. */
  model?: string;
}

/** Lists the memories at a location. */
export function listMemories(api: Api, location: MemoryLocation): ReturnType<Memory["list"]> {
  const { memory, scope } = openMemory(api, location);
  return memory.list(scope);
}

/** Returns a memory as the named model would read it, or refuses a name that is not there. */
export async function getMemory(
  api: Api,
  name: string,
  request: MemoryLocation & { model?: string },
): Promise<NonNullable<ReturnType<Memory["find"]>>> {
  const { memory, scope } = openMemory(api, request);
  const model = await resolveMemoryModel(api, request.model);

  const found = memory.find(name, { scope, model });
  if (found) return found;
  throw new Refusal(
    "not_found",
    `There is no ${scope ?? "such"} memory: ${name}. \`chi memory ls\` lists them.`,
  );
}

/** Creates or replaces a memory. */
export async function writeMemory(
  api: Api,
  request: MemoryWrite,
): Promise<Awaited<ReturnType<Memory["write"]>>> {
  const { name, scope, content, description } = request;
  const { memory } = openMemory(api, request);
  const model = await resolveMemoryModel(api, request.model);

  const currentModelOnly = model !== undefined;
  return memory.write({ name, scope, content, description, currentModelOnly }, model);
}

/** Removes a memory and its line in the index. */
export function removeMemory(
  api: Api,
  name: string,
  location: MemoryLocation,
): ReturnType<Memory["remove"]> {
  const { memory, scope } = openMemory(api, location);
  return memory.remove(name, scope);
}

/** Returns the memories that a request reaches, and the one scope that it is held to, if any. */
function openMemory(
  { config }: Api,
  { dir, scope }: MemoryLocation,
): { memory: Memory; scope: Scope | undefined } {
  const { paths } = config;
  const options = { indexWarnTokens: config.get().memory.index_warn_tokens };

  if (dir !== undefined) {
    return { memory: new Memory(paths, resolveAllowedFolder(config, dir), options), scope };
  }
  if (scope === "project") {
    throw new Refusal("invalid_request", "A project's memories need `dir`, a folder of it.");
  }
  return { memory: new Memory(paths, paths.home, options), scope: "system" };
}

async function resolveMemoryModel(
  { models }: Api,
  name: string | undefined,
): Promise<MemoryModel | undefined> {
  if (name === undefined) return undefined;

  const model = await models.resolve(name);
  return { id: model.name, alias: model.alias };
}
