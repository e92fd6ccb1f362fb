import type { Logger } from "../../base/logger.ts";
import { HostError } from "../errors.ts";
import { type Endpoint, listDeclaredModels } from "../hosts/endpoints.ts";
import { type Diagnosis, diagnose } from "../recovery/diagnose.ts";
import type { Network } from "../transport/network.ts";
import type { ModelFacts, ModelTarget } from "../types.ts";
import { fetchModelList, type ListedModel } from "./model-list.ts";
import { type ProbeResult, probeLlamaCpp, probeModel, type TemplateGaps } from "./probes.ts";

// How long each kind of answer is kept.
const REMOTE_LIST_MS = 600_000;
const LOCAL_LIST_MS = 5000;
const PROBE_MS = 60_000;
const FAILED_PROBE_MS = 5000;

/** A gateway can list hundreds of models, and each probe is up to three requests. */
const MAX_PROBED_MODELS = 40;

/** A host's answer to the question of which models it serves. */
export interface Listing {
  models: ListedModel[];
  /** Why the host gave no list. */
  failure?: Diagnosis;
  /** Whether anything answered at that address. */
  answered: boolean;
}

/** What is known of one model. */
interface ModelRecord {
  /** Undefined until the first probe has begun. */
  probed?: Promise<ProbeResult>;
  expiresAt: number;
  /** What the host's refusals revealed. */
  learned: ModelFacts;
}

/** Finds out what hosts serve and what their models can take, and remembers it for a while. */
export class HostInspector {
  private readonly listings = new Map<string, { listing: Promise<Listing>; expiresAt: number }>();
  private readonly records = new Map<string, ModelRecord>();

  constructor(
    private readonly network: Network,
    private readonly log: Logger,
  ) {}

  /** Returns a host's models. With `fresh`, the host is asked even if its answer is cached. */
  async getListing(host: Endpoint, { fresh = false } = {}): Promise<Listing> {
    const key = `${host.name} ${host.api} ${host.base}`;
    const cached = this.listings.get(key);
    if (cached && !fresh && Date.now() < cached.expiresAt) return cached.listing;

    const entry = { listing: this.fetchListing(host), expiresAt: Number.POSITIVE_INFINITY };
    this.listings.set(key, entry);
    const listing = await entry.listing;

    // A host that was down or empty is asked again at once: its user is probably starting it.
    const lifetime = host.remote ? REMOTE_LIST_MS : LOCAL_LIST_MS;
    entry.expiresAt = listing.models.length === 0 ? 0 : Date.now() + lifetime;
    return listing;
  }

  /** Returns a host's chat models. Those that can call tools come first, then those in memory. */
  async rankModels(host: Endpoint): Promise<(ListedModel & ProbeResult)[]> {
    const { models } = await this.getListing(host);
    const probed = await Promise.all(
      models.map(async (model, index): Promise<ListedModel & ProbeResult> => {
        if (host.api === "script" || index >= MAX_PROBED_MODELS) return model;
        return { ...model, ...(await probeModel(this.network, host, model)) };
      }),
    );
    return probed.filter(({ chat }) => chat !== false).sort((a, b) => getRank(b) - getRank(a));
  }

  /** Waits for the network only once. Later, an old answer serves until a new one is in. */
  async getFacts(host: Endpoint, { name, settings }: ModelTarget): Promise<ModelFacts> {
    const record = this.getRecord(host, name);
    const isConfigured = settings.vision !== undefined && settings.window_tokens !== undefined;
    if (!isConfigured && host.api !== "script" && Date.now() >= record.expiresAt) {
      void this.refreshFacts(host, name);
    }

    const probed = await record.probed;
    const { learned } = record;
    const window = learned.window ?? settings.window_tokens ?? probed?.window;
    return {
      vision: settings.vision ?? learned.vision ?? probed?.vision,
      window: window && Math.min(window, settings.window_tokens ?? window),
      maxImages: learned.maxImages,
    };
  }

  /** Answers from the last probe, with no request. Only llama.cpp tells of its template. */
  async getTemplateGaps(host: Endpoint, model: string): Promise<TemplateGaps | undefined> {
    return (await this.getRecord(host, model).probed)?.templateGaps;
  }

  /** Keeps what a refusal revealed, which wins over what probes say. */
  recordFacts(host: Endpoint, model: string, facts: ModelFacts): void {
    Object.assign(this.getRecord(host, model).learned, facts);
  }

  /** Probes again now, as when a reply shows that a server has loaded the model. Never throws. */
  refreshFacts(host: Endpoint, model: string): Promise<ModelFacts> {
    const record = this.getRecord(host, model);
    record.expiresAt = Number.POSITIVE_INFINITY;

    const refreshed = Promise.all([record.probed, this.probe(host, model)]).then(([old, fresh]) =>
      updateRecord(record, old, fresh),
    );
    record.probed ??= refreshed;
    return refreshed;
  }

  private getRecord(host: Endpoint, model: string): ModelRecord {
    const key = `${host.name} ${host.base} ${model}`;
    const record = this.records.get(key) ?? { expiresAt: 0, learned: {} };
    this.records.set(key, record);
    return record;
  }

  /** Returns undefined when the host cannot tell now. */
  private async probe(host: Endpoint, name: string): Promise<ProbeResult | undefined> {
    try {
      const props = host.api === "llama_cpp" && (await probeLlamaCpp(this.network, host, name));
      if (props) return props;

      const { models, answered } = await this.getListing(host);
      if (!answered) return undefined;

      const listed = models.find((model) => model.name === name);
      const unlisted = { name, owner: models[0]?.owner ?? "" };
      const result = await probeModel(this.network, host, listed ?? unlisted);
      return models.length > 0 || result.window ? result : undefined;
    } catch (error) {
      this.log.warn({ host: host.name, err: error }, "model probe failed");
      return undefined;
    }
  }

  private async fetchListing(host: Endpoint): Promise<Listing> {
    if (host.api === "script") {
      const models = listDeclaredModels(host).map((name) => ({ name, owner: "" }));
      return { models, answered: true };
    }

    try {
      return { models: await fetchModelList(this.network, host), answered: true };
    } catch (error) {
      if (!(error instanceof HostError)) throw error;

      const { details } = error;
      const failure = diagnose(details, host, this.network.getApiKey(host));
      const answered = details.status !== undefined || details.code === "NOT_A_REPLY";
      return { models: [], failure, answered };
    }
  }
}

function getRank({ tools, loaded }: ProbeResult): number {
  return (tools === false ? 0 : 2) + (loaded ? 1 : 0);
}

/** Takes in a probe's result, which is undefined if it failed, and returns what holds now. */
function updateRecord(
  record: ModelRecord,
  old: ProbeResult | undefined,
  fresh: ProbeResult | undefined,
): ProbeResult {
  record.expiresAt = Date.now() + (fresh ? PROBE_MS : FAILED_PROBE_MS);
  if (!fresh) return old ?? {};

  // A server that was started anew with other settings outdates what its refusals taught.
  if (old && fresh.window && fresh.window !== old.window) delete record.learned.window;
  if (old && fresh.vision && !old.vision) delete record.learned.vision;

  const result = { ...fresh, window: fresh.window ?? old?.window };
  record.probed = Promise.resolve(result);
  return result;
}
