// Reads `/v1/models`, to which each kind of host adds fields of its own.

import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import { matchAny } from "../recovery/error-body.ts";
import type { Network } from "../transport/network.ts";
import type { ModelFacts } from "../types.ts";

/** A model as its host's list describes it. */
export interface ListedModel extends ModelFacts {
  name: string;
  /** The list's `owned_by`, which often tells what kind of server this is. */
  owner: string;
  tools?: boolean;
}

const NOT_FOR_CHAT = matchAny(
  /embed|rerank|whisper|dall-e|moderation|^sora/,
  /^(chat)?gpt-.*(image|audio|realtime|transcribe)/,
  /(^|[/-])(bge|e5|gte|minilm|tts)([:-]|$)/,
);
const WINDOW_FIELDS = [
  "max_model_len",
  "context_length",
  "context_window",
  "max_input_tokens",
  "max_context_length",
];

/** Returns the chat models that a host serves. Throws a HostError. */
export async function fetchModelList(network: Network, host: Endpoint): Promise<ListedModel[]> {
  const isPaged = host.api === "anthropic" && host.remote && !host.query;
  const answer = await network.fetchJson(
    host,
    `${host.base}/models${isPaged ? "?limit=1000" : ""}`,
  );

  // Ollama with no model installed answers with `data: null`.
  const entries = Array.isArray(answer) ? answer : objectOf(answer).data;
  if (entries === undefined) throw new HostError({ code: "NOT_A_REPLY" });

  return objectsOf(entries).filter(canChat).map(parseEntry);
}

/** Returns a value that is true or false, and undefined for any other. */
export function asBoolean(value: unknown): boolean | undefined {
  return typeof value === "boolean" ? value : undefined;
}

/** Whether a list has an item. Gives undefined when the host sent no list. */
export function hasItem(list: unknown, item: string): boolean | undefined {
  return Array.isArray(list) ? list.includes(item) : undefined;
}

function canChat({ id, capabilities, shutdown_date }: Json): boolean {
  // OpenAI gives the day on which a model stops answering.
  if (Date.parse(textOf(shutdown_date)) <= Date.now()) return false;
  if (objectOf(capabilities).completion_chat === false) return false;

  const name = textOf(id);
  return name !== "" && !NOT_FOR_CHAT.test(name);
}

function parseEntry(entry: Json): ListedModel {
  const capabilities = objectOf(entry.capabilities);
  const windows = [...WINDOW_FIELDS.map((field) => entry[field]), objectOf(entry.meta).n_ctx];

  return {
    name: textOf(entry.id),
    owner: textOf(entry.owned_by),
    window: windows.map(countOf).find(Boolean),
    vision:
      hasItem(objectOf(entry.architecture).input_modalities, "image") ??
      asBoolean(objectOf(capabilities.image_input).supported) ??
      asBoolean(capabilities.vision),
    tools: hasItem(entry.supported_parameters, "tools") ?? asBoolean(capabilities.function_calling),
  };
}
