import { headOf } from "../../base/truncate.ts";
import type { Config } from "../../config/schema.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { currentRequest } from "../../engine/generate.ts";
import { sendSideRequest } from "../../engine/side-request.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";

const RECAP_CHARACTERS = 8000;

/** The config's `recap` section under the session's own settings. */
export function recapSettings({ config, state }: LiveSession): Config["recap"] {
  const { recap } = config.latest();
  const {
    "recap.enabled": enabled = recap.enabled,
    "recap.sentences": sentences = recap.sentences,
  } = state.setup.settings ?? {};
  return { ...recap, enabled: enabled !== false, sentences: String(sentences) };
}

/** Models dress the title line up in many ways, or leave it out. */
export function parseRecap(reply: string): Pick<SessionSetup, "recap" | "auto_title"> {
  const [, title, rest = reply] = /^[\s#*]*title\W*?:([^\n]*)\n([\s\S]*)/i.exec(reply) ?? [];
  const recap = headOf(rest.replace(/^[\s#*]*recap[\s*]*:\**/i, "").trim(), RECAP_CHARACTERS);
  return {
    recap,
    auto_title: createPreview(title?.replace(/^[\s*"]+|[\s*".]+$/g, "") ?? "") || undefined,
  };
}

/**
 * Asks for a recap and a title, and logs them. The request is the session's next one with a message added, tools
 * and thinking level unchanged, so the host reads only that message and keeps its cache for the next turn.
 */
export async function writeRecap(session: LiveSession, signal: AbortSignal): Promise<string> {
  const { models, state } = session;
  const { model, sentences, timeout } = recapSettings(session);
  const own = (await session.model()).target;
  const target = model ? await models.resolve(model) : own;
  const text =
    "Call no tool and do not go on with the work. Write a line `Title: ` with 2 to 6 words that name this session. " +
    `Below it, say in ${sentences} sentences what it is about, what is done and what comes next.`;
  const request = currentRequest(session);
  const header = "[From chi, the program that runs you]";
  const messages = [
    ...request.messages,
    { id: newId("m"), role: "user", text: `${header}\n${text}` },
  ];
  const thinking = target.id === own.id ? request.thinking : "off";
  const stop = new AbortController();
  const abort = (): void => stop.abort(signal.reason);
  const late = new Error(`The model wrote no recap within ${timeout} s (recap.timeout).`);
  const timer = setTimeout(() => stop.abort(late), timeout * 1000);
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const asked = { ...request, messages, thinking };
    const message = await sendSideRequest(session, {
      reason: "recap",
      target,
      request: asked,
      signal: stop.signal,
    });
    signal.throwIfAborted();
    const { recap, auto_title } = parseRecap(message.tool_calls?.length ? "" : message.text);
    if (!recap) throw new Error("The model wrote no recap. Try again, or set recap.model.");
    session.commit([
      {
        type: "session.updated",
        setup: { recap, auto_title: auto_title ?? state.setup.auto_title },
      },
    ]);
    return recap;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}
