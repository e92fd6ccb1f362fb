// What this chi is and how it is set up, apart from any session.
import type * as z from "zod";
import { installRoot } from "../../runtime/launcher.ts";
import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { OPERATIONS } from "../contract/operations.ts";
import type * as guardrailRoutes from "../contract/routes/guardrails.ts";
import type * as routes from "../contract/routes/server.ts";
import { lazyGuardrails } from "../guardrails/load.ts";
import { withoutSecrets } from "../models/secrets.ts";
import { resolveRealFolder } from "../workspace/folder.ts";
import type { Api, CallContext } from "./api.ts";
import { findDefaultModel } from "./session-setup.ts";

type Info = z.output<typeof routes.getInfo.response>;
type Self = z.output<typeof routes.getSelf.response>;
type CommandVerdict = z.output<typeof guardrailRoutes.checkCommand.response>;

/** Returns what a client needs in order to adapt: the version, operations, limits and its scope. */
export async function getInfo({ api, by }: CallContext): Promise<Info> {
  const { image } = api.config.latest();
  const model = await findDefaultModel(api.models);

  return {
    version: api.version,
    features: OPERATIONS.map((operation) => operation.id),
    limits: { ...LIMITS, stored_image_side: image.max_side, stored_image_bytes: image.max_bytes },
    default_model: model?.id ?? null,
    scope: by.scope,
    token: by.token,
  };
}

/** Returns what `chi self` shows: where chi's files are, its settings, its model and its hosts. */
export async function getSelf(api: Api, dir: string | undefined): Promise<Self> {
  const { config, models, version } = api;
  const { exists, settings, warnings } = config.report();
  const [model, { hosts }] = await Promise.all([describeDefaultModel(api), models.list()]);
  const ruleMistakes = await listRuleMistakes(api);

  const { listProjectItems } = await import("./project.ts");
  const window = model.context_window ?? config.latest().context.window_tokens;

  return {
    version,
    install_dir: installRoot,
    config_file: config.file,
    state_dir: config.paths.state,
    config_exists: exists,
    ...model,
    settings,
    hosts,
    project_files: dir === undefined ? undefined : await listProjectItems(api, dir, window),
    warnings: [...warnings, ...ruleMistakes],
  };
}

async function listRuleMistakes({ config, env }: Api): Promise<string[]> {
  const guardrails = await lazyGuardrails(config, env)();
  const { enabled } = config.get().guardrails;

  const effect = enabled ? ". Every tool call is denied until that is fixed." : "";
  return guardrails.mistakes().map((mistake) => mistake + effect);
}

/** Says what the guardrails would do with a command from the default model. It runs nothing. */
export async function checkCommand(
  { config, env, models }: Api,
  request: { command: string; dir?: string },
): Promise<CommandVerdict> {
  const { command } = request;
  const dir = resolveRealFolder(request.dir ?? config.paths.home);
  const loadGuardrails = lazyGuardrails(config, withoutSecrets(env, config.get()));
  const guardrails = await loadGuardrails();
  const model = await findDefaultModel(models);

  const { verdict, rule, reason, source, parts } = await guardrails.judge({
    tool: "execute",
    arguments: { command },
    effects: { command, cwd: dir },
    dir,
    model: model?.id,
    alias: model?.alias,
  });
  return { verdict, rule, reason, source, parts };
}

/** When no model can be chosen, the detail says why. */
function describeDefaultModel({
  models,
}: Api): Promise<Pick<Self, "model" | "model_detail" | "context_window">> {
  return models.resolve().then(
    async (model) => {
      const { window } = await models.facts(model);
      return { model: model.id, model_detail: model.chosen, context_window: window };
    },
    (error) => ({ model: null, model_detail: messageOf(error) }),
  );
}
