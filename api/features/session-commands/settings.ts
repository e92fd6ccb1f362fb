import { PARENT_LEVELS, THINKING_LEVELS } from "../../contract/common.ts";
import type { Sender } from "../../contract/events.ts";
import { Refusal } from "../../contract/refusal.ts";
import type { Command, LiveSession } from "../../engine/feature.ts";
import { grantLevel, levelInForce } from "../../session/permissions.ts";
import { decideUpdate, type Update } from "../../session/update.ts";
import { choice } from "./choice.ts";

export function changeSetup(session: LiveSession, setup: Update["setup"], by: Sender): void {
  session.commit(
    decideUpdate(session.state, { setup, by }, session.config.latest().guardrails.parent_answers),
  );
}

export function settingCommands(session: LiveSession): Command[] {
  const { setup } = session.state;
  const ceiling = session.config.latest().guardrails.parent_answers;
  return [
    {
      name: "model",
      check(args) {
        if (!/(^|\s)--/.test(args)) return;
        throw new Refusal(
          "invalid_request",
          "/model takes only a name. Set default.model and model_aliases in config.yml.",
        );
      },
      async run({ args, by }) {
        const target = await session.models.resolve(
          args === "clear" ? undefined : args || setup.model,
        );
        if (args) changeSetup(session, { model: target.id, model_alias: target.alias ?? "" }, by);
        // A host may serve a name that it does not list, so this is a hint and no refusal.
        const { hosts } = args ? await session.models.list() : { hosts: [] };
        const listed = hosts.find(({ name }) => name === target.host)?.models ?? [];
        const unlisted = listed.length > 0 && !listed.includes(target.name);
        return `model: ${target.id}${unlisted ? " (its host does not list it; /models shows what it does)" : ""}`;
      },
    },
    {
      name: "thinking",
      run({ args, by }) {
        if (args) changeSetup(session, { thinking: choice("thinking", args, THINKING_LEVELS) }, by);
        return `thinking: ${setup.thinking ?? "as configured"}`;
      },
    },
    {
      name: "title",
      run({ args, by }) {
        if (args.length > 500)
          throw new Refusal("invalid_request", "A title has at most 500 characters.");
        if (args) changeSetup(session, { title: args }, by);
        return `title: ${setup.title || setup.auto_title || "(none)"}`;
      },
    },
    {
      name: "archive",
      run({ by }) {
        changeSetup(session, { archived: true }, by);
        return "Archived. A new message brings it back.";
      },
    },
    {
      name: "parent-answers",
      check(args, by) {
        if (args)
          grantLevel(
            choice("parent-answers", args, PARENT_LEVELS),
            setup.parent_answers,
            ceiling,
            by,
          );
      },
      run({ args, by }) {
        const wanted = args ? choice("parent-answers", args, PARENT_LEVELS) : undefined;
        changeSetup(session, { parent_answers: wanted }, by);
        const level = levelInForce(ceiling, setup.parent_answers);
        return `parent_answers: ${level}${wanted && wanted !== level ? " (the config allows no more)" : ""}`;
      },
    },
  ];
}
