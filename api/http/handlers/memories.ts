import { Refusal } from "../../contract/refusal.ts";
import * as routes from "../../contract/routes/memories.ts";
import type { Scope } from "../../memory/folders.ts";
import { Memory } from "../../memory/memory.ts";
import type { MemoryModel } from "../../memory/names.ts";
import type { Api } from "../../service/api.ts";
import { allowedFolder } from "../../workspace/folder.ts";
import { handle } from "../handler.ts";
import { pageOfList } from "../paging.ts";

/** The memories that a request reaches, and the one scope that it is held to, if any. */
function reach(
  api: Api,
  { dir, scope }: { dir?: string; scope?: Scope },
): [Memory, Scope | undefined] {
  const { paths } = api.config;
  const options = { indexWarnTokens: api.config.get().memory.index_warn_tokens };
  if (dir !== undefined) return [new Memory(paths, allowedFolder(api.config, dir), options), scope];
  if (scope === "project")
    throw new Refusal("invalid_request", "A project's memories need `dir`, a folder of it.");
  return [new Memory(paths, paths.home, options), "system"];
}

async function modelNamed(
  { models }: Api,
  given: string | undefined,
): Promise<MemoryModel | undefined> {
  const target = given === undefined ? undefined : await models.resolve(given);
  return target && { id: target.name, alias: target.alias };
}

export const listMemories = handle(routes.listMemories, ({ api, query }) => {
  const [memory, scope] = reach(api, query);
  return pageOfList(memory.list(scope), query);
});

export const getMemory = handle(routes.getMemory, async ({ api, params: { name }, query }) => {
  const [memory, scope] = reach(api, query);
  const found = memory.find(name, { scope, model: await modelNamed(api, query.model) });
  if (found) return found;
  throw new Refusal(
    "not_found",
    `There is no ${scope ?? "such"} memory: ${name}. \`chi memory ls\` lists them.`,
  );
});

export const writeMemory = handle(routes.writeMemory, async ({ api, body }) => {
  const { name, scope, content, description } = body;
  const [memory] = reach(api, body);
  const model = await modelNamed(api, body.model);
  return memory.write(
    { name, scope, content, description, currentModelOnly: model !== undefined },
    model,
  );
});

export const removeMemory = handle(routes.removeMemory, ({ api, params, query }) => {
  const [memory, scope] = reach(api, query);
  return memory.remove(params.name, scope);
});
