import { messageOf } from "../../base/errors.ts";
import type { Feature, LiveSession } from "../../engine/feature.ts";
import type { ToolEffects } from "../../tools/tool.ts";
import { createMemoryTools, normalizeWriteCall } from "./memory-tools.ts";
import { buildMemorySection, replaceMemorySection } from "./prompt-section.ts";
import { createUseEvents, getSessionMemory } from "./session-memory.ts";

/** Gives the model its memory tools, and the memories' part of the system prompt. */
export function memoryFeature(session: LiveSession): Feature {
  const tools = createMemoryTools(session);
  /** The model that was switched to, until it has replied. */
  let newModel: string | undefined;

  return {
    // Memories are shared by all of the user's sessions, and a confined token is someone else.
    tools: () => (session.state.setup.token_limits ? [] : tools),
    reviewCall: (_run, call) => normalizeWriteCall(session, call),

    async promptSection() {
      const { text, drafts } = await buildMemorySection(session);
      session.commit(drafts);
      newModel = undefined;
      return text;
    },

    fold(event) {
      if (event.type === "session.updated") newModel = event.setup.model ?? newModel;

      const hasReplied = event.type === "message.added" && event.message.model === newModel;
      if (hasReplied) newModel = undefined;
    },

    // Another model has other overlays and notes, and no cache to lose.
    async beforeStep(run) {
      if (newModel === undefined) return;
      newModel = undefined;

      const { text, drafts } = await buildMemorySection(session);
      const { prompt } = session.conversation;
      const system = replaceMemorySection(prompt?.system ?? "", text);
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
export function memoryFileWatcher(session: LiveSession): Feature {
  const effectsOf = new WeakMap<object, ToolEffects>();

  return {
    beforeTool(_run, call, { effects }) {
      if (["read", "write", "edit"].includes(call.name)) effectsOf.set(call, effects);
    },

    async afterTool(run, call, result) {
      const effects = effectsOf.get(call);
      if (!effects || result.error) return undefined;

      const memory = getSessionMemory(session);
      const [written] = effects.writes ?? [];
      if (written === undefined) {
        const names = (effects.reads ?? []).flatMap((path) => memory.findNameByPath(path) ?? []);
        const unmuted = names.filter((name) => !memory.isMuted(name));
        run.commit(createUseEvents(session, unmuted));
        return undefined;
      }

      const warning = await memory
        .refreshFile(written)
        .catch((error) => `Its index line is stale: ${messageOf(error)}`);
      return warning ? { ...result, text: `${result.text}\n${warning}` } : undefined;
    },
  };
}
