import { headOf } from "../../base/truncate.ts";
import type { Config } from "../../config/schema.ts";
import type { Message } from "../../contract/messages.ts";
import type { SessionSetup } from "../../contract/sessions.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { currentRequest } from "../../engine/generate.ts";
import { newId } from "../../session/ids.ts";
import { createPreview } from "../../session/preview.ts";
import { sendSideRequest } from "../shared/side-request.ts";

const MAX_RECAP_CHARACTERS = 8000;

/** Returns the config's `recap` section, with the session's own settings laid over it. */
export function getRecapSettings({ config, state }: LiveSession): Config["recap"] {
  const { recap } = config.latest();
  const own = state.setup.settings ?? {};

  const enabled = own["recap.enabled"] ?? recap.enabled;
  const sentences = own["recap.sentences"] ?? recap.sentences;
  return { ...recap, enabled: enabled !== false, sentences: String(sentences) };
}

/** Asks the model for a recap and a title, logs both, and returns the recap. */
export async function writeRecap(session: LiveSession, signal: AbortSignal): Promise<string> {
  const reply = await requestRecap(session, signal);
  signal.throwIfAborted();

  // A reply that calls a tool went on with the work, and is no recap.
  const { recap, auto_title } = parseRecap(reply.tool_calls?.length ? "" : reply.text);
  if (!recap) throw new Error("The model wrote no recap. Try again, or set recap.model.");

  const setup = { recap, auto_title: auto_title ?? session.state.setup.auto_title };
  session.commit([{ type: "session.updated", setup }]);
  return recap;
}

/** Splits a reply into its title and its recap. Models decorate the title line, or leave it out. */
export function parseRecap(reply: string): Pick<SessionSetup, "recap" | "auto_title"> {
  const [, title = "", body = reply] = /^[\s#*]*title\W*?:([^\n]*)\n([\s\S]*)/i.exec(reply) ?? [];

  const bareTitle = title.replace(/^[\s*"]+|[\s*".]+$/g, "");
  const bareBody = body.replace(/^[\s#*]*recap[\s*]*:\**/i, "").trim();
  return {
    recap: headOf(bareBody, MAX_RECAP_CHARACTERS),
    auto_title: createPreview(bareTitle) || undefined,
  };
}

/**
 * Sends the session's next request with one message added. The tools and the thinking level are
 * unchanged, so the host reads only that message and keeps its cache for the next turn.
 */
async function requestRecap(
  session: LiveSession,
  signal: AbortSignal,
): Promise<Pick<Message, "text" | "tool_calls">> {
  const { model, sentences, timeout } = getRecapSettings(session);
  const ownTarget = (await session.model()).target;
  const target = model ? await session.models.resolve(model) : ownTarget;

  const current = currentRequest(session);
  const request = {
    ...current,
    messages: [...current.messages, createRecapPrompt(sentences)],
    thinking: target.id === ownTarget.id ? current.thinking : "off",
  };

  const stop = new AbortController();
  const abort = (): void => stop.abort(signal.reason);
  const timer = setTimeout(() => {
    stop.abort(new Error(`The model wrote no recap within ${timeout} s (recap.timeout).`));
  }, timeout * 1000);
  signal.addEventListener("abort", abort);

  try {
    signal.throwIfAborted();
    return await sendSideRequest(session, {
      reason: "recap",
      target,
      request,
      signal: stop.signal,
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

function createRecapPrompt(sentences: string): Message {
  const text =
    "[From chi, the program that runs you]\n" +
    "Call no tool and do not go on with the work. " +
    "Write a line `Title: ` with 2 to 6 words that name this session. " +
    `Below it, say in ${sentences} sentences what it is about, what is done and what comes next.`;
  return { id: newId("m"), role: "user", text };
}
