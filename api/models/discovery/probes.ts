import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostFault } from "../host-fault.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Network } from "../transport/network.ts";
import type { ModelFacts } from "../types.ts";

export interface Listed extends ModelFacts {
  name: string;
  owner: string;
  tools?: boolean;
}

const NOT_FOR_CHAT =
  /embed|rerank|whisper|dall-e|moderation|^(chat)?gpt-.*(image|audio|realtime|transcribe)|^sora|(^|[/-])(bge|e5|gte|minilm|tts)([:-]|$)/i;

const flagOf = (value: unknown): boolean | undefined =>
  typeof value === "boolean" ? value : undefined;
const includes = (list: unknown, item: string): boolean | undefined =>
  Array.isArray(list) ? list.includes(item) : undefined;

function listed(entry: Json): Listed {
  const sizes = [
    entry.max_model_len,
    entry.context_length,
    entry.context_window,
    entry.max_input_tokens,
  ];
  return {
    name: textOf(entry.id),
    owner: textOf(entry.owned_by),
    window: [...sizes, objectOf(entry.meta).n_ctx].map(countOf).find(Boolean),
    vision:
      includes(objectOf(entry.architecture).input_modalities, "image") ??
      flagOf(objectOf(objectOf(entry.capabilities).image_input).supported),
    tools: includes(entry.supported_parameters, "tools"),
  };
}

/** OpenAI gives the day on which a model stops answering. */
function isShutDown({ shutdown_date }: Json): boolean {
  return Date.parse(textOf(shutdown_date)) <= Date.now();
}

/** The chat models that a host serves. Throws a HostFault. */
export async function listModels(network: Network, host: Endpoint): Promise<Listed[]> {
  const all = host.api === "anthropic" && host.remote && !host.query ? "?limit=1000" : "";
  const answer = await network.probe(host, `${host.base}/models${all}`);
  // Ollama with no model installed answers with `data: null`.
  const entries = Array.isArray(answer) ? answer : objectOf(answer).data;
  if (entries === undefined) throw new HostFault({ code: "NOT_A_REPLY" });
  return objectsOf(entries)
    .filter((entry) => !isShutDown(entry))
    .map(listed)
    .filter(({ name }) => name && !NOT_FOR_CHAT.test(name));
}

/** A route that only some servers have: an empty object where this one lacks it. */
async function optional(
  network: Network,
  host: Endpoint,
  path: string,
  body?: object,
): Promise<Json> {
  try {
    return objectOf(await network.probe(host, host.root + path, body));
  } catch (error) {
    if (error instanceof HostFault) return {};
    throw error;
  }
}

export interface Probed extends ModelFacts {
  /** False for an embedding model. */
  chat?: boolean;
  tools?: boolean;
  /** The server accepts tools, and leaves them out of the prompt. */
  dropsTools?: boolean;
  /** In memory now, on a server that loads models on demand. */
  loaded?: boolean;
}

/** Undefined when the host is not that kind of server. */
type Probe = (network: Network, host: Endpoint, model: string) => Promise<Probed | undefined>;

export const llamaCpp: Probe = async (network, host, model) => {
  let props = await optional(network, host, "/props");
  if (props.role === "router") {
    props = await optional(
      network,
      host,
      `/props?model=${encodeURIComponent(model)}&autoload=false`,
    );
  }
  if (!props.default_generation_settings && !props.modalities) return undefined;
  const window = countOf(objectOf(props.default_generation_settings).n_ctx) || undefined;
  const caps = objectOf(props.chat_template_caps);
  // The capabilities may describe the plain template of a model that has a second one for tools.
  const dropsTools =
    caps.supports_tools === false &&
    caps.supports_tool_calls === false &&
    !props.chat_template_tool_use;
  return {
    window,
    vision: flagOf(objectOf(props.modalities).vision),
    ...(dropsTools && { tools: false, dropsTools }),
  };
};

/** Only a loaded model has a window: what the model was trained for is not what Ollama gives it. */
const ollama: Probe = async (network, host, model) => {
  const { models } = await optional(network, host, "/api/ps");
  if (!Array.isArray(models)) return undefined;
  const running = objectsOf(models).find(
    ({ name }) => name === model || name === `${model}:latest`,
  );
  const { capabilities, parameters } = await optional(network, host, "/api/show", { model });
  return {
    window:
      countOf(running?.context_length) ||
      Number(/^num_ctx\s+(\d+)/m.exec(textOf(parameters))?.[1]) ||
      undefined,
    vision: includes(capabilities, "vision"),
    chat: includes(capabilities, "completion"),
    tools: includes(capabilities, "tools"),
    loaded: running !== undefined,
  };
};

const lmStudio: Probe = async (network, host, model) => {
  const entries = objectsOf((await optional(network, host, "/api/v0/models")).data);
  const entry = entries.find(({ id }) => id === model);
  if (!entry?.type) return undefined;
  const { type, state, loaded_context_length } = entry;
  const window = countOf(loaded_context_length);
  // Older versions list no model's capabilities.
  const tools =
    includes(entry.capabilities, "tool_use") ??
    (entries.some((each) => each.capabilities) ? false : undefined);
  return {
    window,
    vision: type === "vlm",
    chat: type !== "embeddings",
    tools,
    loaded: state === "loaded",
  };
};

const PROBES_BY_OWNER: Readonly<Record<string, Probe[]>> = {
  llamacpp: [llamaCpp],
  library: [ollama],
  organization_owner: [lmStudio],
  vllm: [],
};

/** What a host's list says of a model, under what a local server's own routes say. */
export async function probeModel(network: Network, host: Endpoint, entry: Listed): Promise<Probed> {
  const probes = PROBES_BY_OWNER[entry.owner] ?? (host.remote ? [] : [llamaCpp, ollama, lmStudio]);
  for (const probe of probes) {
    const found = await probe(network, host, entry.name);
    if (found)
      return {
        ...found,
        window: found.window ?? entry.window,
        vision: found.vision ?? entry.vision,
      };
  }
  return { window: entry.window, vision: entry.vision };
}
