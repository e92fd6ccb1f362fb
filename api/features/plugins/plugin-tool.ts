import { resolve } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { Tool, ToolEffects } from "../../tools/tool.ts";
import { checkList, checkObject, checkText } from "./checks.ts";
import { type Engine, invoke } from "./context.ts";
import { markedDescription } from "./prompt-marks.ts";
import type { Registration } from "./registration.ts";

function effectsOf(given: unknown, dir: string): ToolEffects {
  // A promise has no keys, so it would pass for a call that touches nothing.
  if (given instanceof Promise) throw new Error("A tool's effects function cannot be async.");
  const { command, reads, writes } = checkObject("A tool's effects", given, [
    "command",
    "reads",
    "writes",
  ]);
  const paths = (list: unknown): string[] =>
    checkList("A list of paths", list).map((path) => resolve(dir, checkText("A path", path)));
  return {
    ...(command !== undefined && { command: checkText("A command", command), cwd: dir }),
    reads: paths(reads),
    writes: paths(writes),
  };
}

/** A plugin's tool as the engine runs it. Throws if its schema cannot be used. */
export async function pluginTool(
  engine: Engine,
  tool: Registration["tools"][number],
): Promise<Tool> {
  const { argumentCheck } = await import("./plugin-schema.ts");
  const { name } = tool;
  const parameters = JSON.parse(
    JSON.stringify({ type: "object", properties: {}, ...tool.parameters }),
  );
  const spec = { name, description: markedDescription(tool.description), parameters };
  let check: ReturnType<typeof argumentCheck>;
  try {
    if (parameters.type !== "object") throw new Error('Its type must be "object".');
    check = argumentCheck(spec);
  } catch (error) {
    throw new Error(
      `The parameters of ${name} are not a JSON Schema that chi can use. ${messageOf(error)}`,
    );
  }
  return {
    name,
    spec: () => spec,
    prepare(given, { callId, workspace: { dir }, signal }) {
      const args = check(structuredClone(given));
      return {
        effects: effectsOf(tool.effects ? tool.effects(args) : {}, dir),
        async run() {
          const occasion = { turnId: engine.session.state.turn?.id, key: `tool:${callId}`, signal };
          const value = await invoke(engine, tool, occasion, (context) => tool.run(args, context));
          return { text: typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.") };
        },
      };
    },
  };
}
