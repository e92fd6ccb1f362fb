import * as routes from "../../contract/routes/guardrails.ts";
import { lazyGuardrails } from "../../guardrails/load.ts";
import { withoutSecrets } from "../../models/secrets.ts";
import { findDefaultModel } from "../../service/session-setup.ts";
import { realFolder } from "../../workspace/folder.ts";
import { handle } from "../handler.ts";

export const checkCommand = handle(
  routes.checkCommand,
  async ({ api, body: { command, dir: given } }) => {
    const { config, env } = api;
    const dir = realFolder(given ?? config.paths.home);
    const guardrails = await lazyGuardrails(config, withoutSecrets(env, config.get()))();
    const { id: model, alias } = (await findDefaultModel(api.models)) ?? {};
    const call = {
      tool: "execute",
      arguments: { command },
      effects: { command, cwd: dir },
      dir,
      model,
      alias,
    };
    const { verdict, rule, reason, source, parts } = await guardrails.judge(call);
    return { verdict, rule, reason, source, parts };
  },
);
