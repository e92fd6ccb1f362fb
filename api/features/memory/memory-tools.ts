import * as z from "zod";
import type { ToolCall } from "../../contract/messages.ts";
import type { CallReview, LiveSession } from "../../engine/feature.ts";
import { SCOPES } from "../../memory/folders.ts";
import { getModelKey } from "../../memory/names.ts";
import { parseArguments } from "../../tools/arguments.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import { createUseEvents, getMemoryModel, getSessionMemory } from "./session-memory.ts";

const readParameters = z.object({
  name: z.string().optional().describe("One name or a comma list; none gives the indexes"),
  scope: z.enum(SCOPES).optional(),
});

const writeParameters = z.object({
  name: z.string().min(1),
  scope: z.enum(SCOPES).describe("system is seen in every project"),
  content: z.string().optional().describe("Markdown; replaces the whole memory"),
  description: z.string().optional().describe("One line for the index"),
  current_model_only: z
    .boolean()
    .optional()
    .describe("Save content as an addition that only this model sees"),
  remove: z.boolean().optional(),
});

/**
 * Corrects the types of a memory_write's arguments before the guardrails see them, so that a rule
 * about `remove: true` also holds for `remove: "true"`.
 */
export function normalizeWriteCall(
  session: LiveSession,
  { name, arguments: given }: ToolCall,
): CallReview | undefined {
  const spec = name === "memory_write" ? session.tools().get(name)?.spec() : undefined;

  try {
    return spec && { call: { name, arguments: parseArguments(spec, writeParameters, given) } };
  } catch {
    // The tool meets the same fault, and tells the model.
    return undefined;
  }
}

/** `memory_read` and `memory_write`. */
export function createMemoryTools(session: LiveSession): Tool[] {
  const read = defineTool({
    name: "memory_read",
    description: "Read saved memories. If the prompt lists any that bear on the job, start there.",
    parameters: readParameters,
    parallel: true,
    resumable: true,
    async run({ name = "", scope }) {
      const { text, used } = getSessionMemory(session).read(name, {
        scope,
        model: await getMemoryModel(session),
      });
      session.commit(createUseEvents(session, used));
      return { text };
    },
  });

  const write = defineTool({
    name: "memory_write",
    description:
      "Save what later sessions should know: preferences, decisions, procedures. No secrets.",
    parameters: writeParameters,
    effects({ name, scope, current_model_only }, { workspace }) {
      if (workspace.sandbox) {
        throw new Error(
          "A sandboxed session cannot change memories, because other sessions load them. " +
            "Say in your answer what should be remembered.",
        );
      }

      const key = current_model_only
        ? getModelKey(session.state.setup.model?.replace(/^[^:]*:/, "") ?? "")
        : undefined;
      return { writes: [getSessionMemory(session).getFile(name, scope, key)] };
    },
    preview: async ({ content, description, remove }) =>
      remove ? "Moves it to the trash." : [description, content].filter(Boolean).join("\n\n"),
    async run({ current_model_only: currentModelOnly, ...request }) {
      const change = await getSessionMemory(session).write(
        { ...request, currentModelOnly },
        await getMemoryModel(session),
      );
      return { text: change.message };
    },
  });

  return [read, write];
}
