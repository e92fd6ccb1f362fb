import { installRoot } from "../../../runtime/launcher.ts";
import { messageOf } from "../../base/errors.ts";
import type { Config } from "../../config/schema.ts";
import { LIMITS } from "../../contract/limits.ts";
import { OPERATIONS } from "../../contract/operations.ts";
import * as routes from "../../contract/routes/server.ts";
import { findDefaultModel } from "../../service/session-setup.ts";
import { handle } from "../handler.ts";
import { pageOfList } from "../paging.ts";

export const getHealth = handle(routes.getHealth, () => ({ status: "ok" }));

function limitsOf({ image }: Config): Record<keyof typeof LIMITS, number> {
  return { ...LIMITS, stored_image_side: image.max_side, stored_image_bytes: image.max_bytes };
}

export const getInfo = handle(routes.getInfo, async ({ api, by }) => ({
  version: api.version,
  features: OPERATIONS.map((operation) => operation.id),
  limits: limitsOf(api.config.latest()),
  default_model: (await findDefaultModel(api.models))?.id ?? null,
  scope: by.scope,
}));

export const getSelf = handle(routes.getSelf, async ({ api }) => {
  const { config, models, version } = api;
  const { exists, settings, warnings } = config.report();
  const model = models.resolve().then(
    async (target) => ({
      model: target.id,
      model_detail: target.chosen,
      context_window: (await models.facts(target)).window,
    }),
    (error) => ({ model: null, model_detail: messageOf(error) }),
  );
  const [chosen, { hosts }] = await Promise.all([model, models.list()]);
  const places = {
    install_dir: installRoot,
    config_file: config.file,
    state_dir: config.paths.state,
  };
  return { version, ...places, config_exists: exists, ...chosen, settings, hosts, warnings };
});

export const listModels = handle(routes.listModels, async ({ api, query }) => {
  const { models, hosts } = await api.models.list();
  return { ...pageOfList(models, query), hosts };
});
