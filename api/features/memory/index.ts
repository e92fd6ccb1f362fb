import { messageOf } from "../../base/errors.ts";
import type { Feature, FeatureFactory, LiveSession } from "../../engine/feature.ts";
import type { ToolEffects } from "../../tools/tool.ts";
import { memoryTools, mendedWrite } from "./memory-tools.ts";
import { memorySection, withSection } from "./prompt-section.ts";
import { memoryOf, usesOf } from "./session-memory.ts";

function memories(session: LiveSession): Feature {
  const tools = memoryTools(session);
  /** The model that was switched to, until it has replied. */
  let newModel: string | undefined;
  return {
    tools: () => tools,
    reviewCall: (_run, call) => mendedWrite(session, call),
    async promptSection() {
      const { text, drafts } = await memorySection(session);
      session.commit(drafts);
      newModel = undefined;
      return text;
    },
    fold(event) {
      if (event.type === "session.updated") newModel = event.setup.model ?? newModel;
      else if (event.type === "message.added" && event.message.model === newModel)
        newModel = undefined;
    },
    // Another model has other overlays and notes, and no cache to lose.
    async beforeStep(run) {
      if (newModel === undefined) return;
      newModel = undefined;
      const { text, drafts } = await memorySection(session);
      const { prompt } = session.conversation;
      const system = withSection(prompt?.system ?? "", text);
      if (!prompt || system === prompt.system) return;
      run.commit([
        ...drafts,
        { type: "context.prepared", system, tools: prompt.tools },
        { type: "context.rewritten", reason: "model" },
      ]);
    },
  };
}

/** Notices when a file tool reads or writes a memory's file. */
function memoryFiles(session: LiveSession): Feature {
  const effectsOf = new WeakMap<object, ToolEffects>();
  return {
    beforeTool(_run, call, { effects }) {
      if (["read", "write", "edit"].includes(call.name)) effectsOf.set(call, effects);
    },
    async afterTool(run, call, result) {
      const effects = effectsOf.get(call);
      if (!effects || result.error) return undefined;
      const memory = memoryOf(session);
      const [written] = effects.writes ?? [];
      if (written === undefined) {
        const names = (effects.reads ?? []).flatMap((path) => memory.nameAt(path) ?? []);
        const heard = names.filter((name) => !memory.isMuted(name));
        run.commit(usesOf(session, heard));
        return undefined;
      }
      const warning = await memory
        .touched(written)
        .catch((error) => `Its index line is stale: ${messageOf(error)}`);
      return warning ? { ...result, text: `${result.text}\n${warning}` } : undefined;
    },
  };
}

export const MEMORY_FEATURES: readonly FeatureFactory[] = [memories, memoryFiles];
