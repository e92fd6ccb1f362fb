import type { Feature, LiveSession } from "../../engine/feature.ts";
import type { Tool } from "../../tools/tool.ts";

/** Gives the model the tools that the session's caller runs. */
export function clientTools(session: LiveSession): Feature {
  let tools: Tool[] = [];

  return {
    tools: () => tools,

    async opened() {
      const declared = session.state.setup.client_tools;
      if (!declared) return;

      // It brings the validator of JSON Schemas, which other sessions do not pay for.
      const { createClientTool } = await import("./client-tool.ts");
      tools = declared.map((tool) => createClientTool(session, tool));
    },

    beforeTurn(run) {
      if (run.fresh) warnOfHiddenTools(session, tools, run.id);
    },
  };
}

/** Only a worker knows the names of plugins' tools, so a creation cannot refuse this clash. */
function warnOfHiddenTools(session: LiveSession, own: Tool[], turn_id: string): void {
  if (own.length === 0) return;

  const all = session.featuresWith("tools").flatMap((feature) => feature.tools());
  const others = new Set(all.filter((tool) => !own.includes(tool)).map(({ name }) => name));

  for (const { name } of own.filter((tool) => others.has(tool.name))) {
    const text = `The client tool ${name} hides a plugin's tool of that name. Rename one of them.`;
    session.commit([{ type: "notice", turn_id, code: "hidden_tool", level: "warn", text }]);
  }
}
