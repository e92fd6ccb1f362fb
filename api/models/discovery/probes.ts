// Asks local servers about a model on routes of their own, which say more than `/v1/models`.

import { countOf, type Json, objectOf, objectsOf, textOf } from "../../base/json.ts";
import { HostError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { Network } from "../transport/network.ts";
import type { ModelFacts } from "../types.ts";
import { asBoolean, hasItem, type ListedModel } from "./model-list.ts";

/** What llama.cpp accepts in a request, and a model's chat template then has no place for. */
export interface TemplateGaps {
  tools: boolean;
  /** The thinking levels `low`, `medium` and `high`. */
  effort: boolean;
}

export interface ProbeResult extends ModelFacts {
  /** False for an embedding model. */
  chat?: boolean;
  tools?: boolean;
  /** In memory now, on a server that loads models on demand. */
  loaded?: boolean;
  templateGaps?: TemplateGaps;
}

/** Returns undefined when the host is not that kind of server. */
type Probe = (network: Network, host: Endpoint, model: string) => Promise<ProbeResult | undefined>;

const ALL_PROBES: readonly Probe[] = [probeLlamaCpp, probeOllama, probeLmStudio];
const PROBES_BY_OWNER: Readonly<Record<string, readonly Probe[]>> = {
  llamacpp: [probeLlamaCpp],
  library: [probeOllama],
  organization_owner: [probeLmStudio],
  vllm: [],
};

/** Returns what a local server's own routes say of a model, or else what its list said. */
export async function probeModel(
  network: Network,
  host: Endpoint,
  { name, owner, window, vision }: ListedModel,
): Promise<ProbeResult> {
  const probes = PROBES_BY_OWNER[owner] ?? (host.remote ? [] : ALL_PROBES);

  for (const probe of probes) {
    const found = await probe(network, host, name);
    if (found) return { ...found, window: found.window ?? window, vision: found.vision ?? vision };
  }
  return { window, vision };
}

/** Reads llama.cpp's `/props`. Returns undefined when the host is another kind of server. */
export async function probeLlamaCpp(
  network: Network,
  host: Endpoint,
  model: string,
): Promise<ProbeResult | undefined> {
  let props = await fetchOptional(network, host, "/props");
  if (props.role === "router") {
    const path = `/props?model=${encodeURIComponent(model)}&autoload=false`;
    props = await fetchOptional(network, host, path);
  }
  if (!props.default_generation_settings && !props.modalities) return undefined;

  const templateGaps = findTemplateGaps(props);
  return {
    window: countOf(objectOf(props.default_generation_settings).n_ctx) || undefined,
    vision: asBoolean(objectOf(props.modalities).vision),
    tools: templateGaps.tools ? false : undefined,
    templateGaps,
  };
}

function findTemplateGaps(props: Json): TemplateGaps {
  const caps = objectOf(props.chat_template_caps);
  const lacksTools = caps.supports_tools === false && caps.supports_tool_calls === false;

  // Older builds do not say whether the template reads the effort, but they show the template.
  const template = textOf(props.chat_template);
  const mayReadEffort = template === "" || template.includes("reasoning_effort");

  return {
    // The capabilities may describe the plain template of a model that has a second one for tools.
    tools: lacksTools && !props.chat_template_tool_use,
    effort: !(asBoolean(caps.supports_reasoning_effort) ?? mayReadEffort),
  };
}

async function probeOllama(
  network: Network,
  host: Endpoint,
  model: string,
): Promise<ProbeResult | undefined> {
  const { models } = await fetchOptional(network, host, "/api/ps");
  if (!Array.isArray(models)) return undefined;

  const loaded = objectsOf(models).find(({ name }) => name === model || name === `${model}:latest`);
  const { capabilities, parameters } = await fetchOptional(network, host, "/api/show", { model });
  // The window that the model was trained for is not the one that Ollama gives it.
  const modelfileWindow = Number(/^num_ctx\s+(\d+)/m.exec(textOf(parameters))?.[1]);

  return {
    window: countOf(loaded?.context_length) || modelfileWindow || undefined,
    vision: hasItem(capabilities, "vision"),
    chat: hasItem(capabilities, "completion"),
    tools: hasItem(capabilities, "tools"),
    loaded: loaded !== undefined,
  };
}

async function probeLmStudio(
  network: Network,
  host: Endpoint,
  model: string,
): Promise<ProbeResult | undefined> {
  const entries = objectsOf((await fetchOptional(network, host, "/api/v0/models")).data);
  const entry = entries.find(({ id }) => id === model);
  if (!entry?.type) return undefined;

  // Older versions list no model's capabilities.
  const listsCapabilities = entries.some(({ capabilities }) => capabilities);
  return {
    window: countOf(entry.loaded_context_length),
    vision: entry.type === "vlm",
    chat: entry.type !== "embeddings",
    tools: listsCapabilities ? (hasItem(entry.capabilities, "tool_use") ?? false) : undefined,
    loaded: entry.state === "loaded",
  };
}

/** Asks a route that only some servers have. Gives an empty object where this one lacks it. */
async function fetchOptional(
  network: Network,
  host: Endpoint,
  path: string,
  body?: object,
): Promise<Json> {
  try {
    return objectOf(await network.fetchJson(host, host.root + path, body));
  } catch (error) {
    if (error instanceof HostError) return {};
    throw error;
  }
}
