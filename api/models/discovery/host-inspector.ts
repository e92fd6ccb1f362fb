import type { Logger } from "../../base/logger.ts";
import { HostFault } from "../host-fault.ts";
import { declaredModels, type Endpoint } from "../hosts/endpoints.ts";
import { type Diagnosis, diagnose } from "../recovery/diagnose.ts";
import type { Network } from "../transport/network.ts";
import type { ModelFacts, ModelTarget } from "../types.ts";
import { type Listed, listModels, llamaCpp, type Probed, probeModel } from "./probes.ts";

const KNOWN_MS = 60_000;
const REMOTE_MS = 600_000;
const FAILED_MS = 5000;
/** A gateway can list hundreds of models, and each probe is up to three requests. */
const MAX_PROBED = 40;

export interface Listing {
  models: Listed[];
  /** Why the host gave no list. */
  failure?: Diagnosis;
  /** Whether anything answered at that address. */
  answered: boolean;
}

interface Known {
  probed: Promise<Probed>;
  until: number;
  /** What the host's refusals revealed. */
  learned: ModelFacts;
}

/** What the hosts serve and what their models can take, remembered for a while. */
export class Survey {
  private readonly listings = new Map<string, { listing: Promise<Listing>; until: number }>();
  private readonly known = new Map<string, Known>();

  constructor(
    private readonly network: Network,
    private readonly log: Logger,
  ) {}

  listing(host: Endpoint, { fresh = false } = {}): Promise<Listing> {
    const key = `${host.name} ${host.api} ${host.base}`;
    const cached = this.listings.get(key);
    if (cached && !fresh && Date.now() < cached.until) return cached.listing;
    const entry = { listing: this.list(host), until: Number.POSITIVE_INFINITY };
    this.listings.set(key, entry);
    return entry.listing.then((listing) => {
      // A host that was down or empty is asked again at once: its user is probably starting it.
      entry.until =
        listing.models.length === 0 ? 0 : Date.now() + (host.remote ? REMOTE_MS : FAILED_MS);
      return listing;
    });
  }

  /** A host's chat models, the best first: those that can call tools, then those in memory. */
  async ranked(host: Endpoint): Promise<(Listed & Probed)[]> {
    const { models } = await this.listing(host);
    const probed: (Listed & Probed)[] = await Promise.all(
      models.map(async (entry, index) =>
        host.api === "script" || index >= MAX_PROBED
          ? entry
          : { ...entry, ...(await probeModel(this.network, host, entry)) },
      ),
    );
    const merit = ({ tools, loaded }: Probed): number =>
      (tools === false ? 0 : 2) + (loaded ? 1 : 0);
    return probed.filter(({ chat }) => chat !== false).sort((a, b) => merit(b) - merit(a));
  }

  /** Waits for the network the first time only: an old answer is given while a new one is fetched. */
  async facts(host: Endpoint, { name, settings }: ModelTarget): Promise<ModelFacts> {
    const known = this.knownOf(host, name);
    const told = settings.vision !== undefined && settings.window_tokens !== undefined;
    if (!told && host.api !== "script" && Date.now() >= known.until)
      this.refresh(host, name, known);
    const probed = await known.probed;
    const stated = settings.window_tokens ?? probed.window;
    const { window = stated, vision, maxImages } = known.learned;
    return {
      vision: settings.vision ?? vision ?? probed.vision,
      window: window && Math.min(window, settings.window_tokens ?? window),
      maxImages,
    };
  }

  /** From the last probe, with no request of its own. */
  async dropsTools(host: Endpoint, model: string): Promise<boolean> {
    return (await this.knownOf(host, model).probed).dropsTools === true;
  }

  learn(host: Endpoint, model: string, facts: ModelFacts): void {
    Object.assign(this.knownOf(host, model).learned, facts);
  }

  /** Asks again now, as when a reply shows that a server has loaded the model. */
  async recheck(host: Endpoint, model: string): Promise<ModelFacts> {
    return this.refresh(host, model, this.knownOf(host, model));
  }

  private knownOf(host: Endpoint, model: string): Known {
    const key = `${host.name} ${host.base} ${model}`;
    const known = this.known.get(key) ?? { probed: Promise.resolve({}), until: 0, learned: {} };
    this.known.set(key, known);
    return known;
  }

  private refresh(host: Endpoint, model: string, known: Known): Promise<ModelFacts> {
    const { probed: previous, until } = known;
    known.until = Number.POSITIVE_INFINITY;
    const next = Promise.all([previous, this.probe(host, model)]).then(([before, now]) => {
      known.until = Date.now() + (now ? KNOWN_MS : FAILED_MS);
      if (!now) return before;
      // A server that was started anew with other settings outdates what its refusals taught.
      if (until > 0 && now.window && now.window !== before.window) delete known.learned.window;
      if (until > 0 && now.vision && !before.vision) delete known.learned.vision;
      const facts = {
        window: now.window ?? before.window,
        vision: now.vision,
        dropsTools: now.dropsTools,
      };
      known.probed = Promise.resolve(facts);
      return facts;
    });
    if (until === 0) known.probed = next;
    return next;
  }

  /** Undefined when the host cannot tell now. */
  private async probe(host: Endpoint, name: string): Promise<Probed | undefined> {
    try {
      const native =
        host.api === "llama_cpp" ? await llamaCpp(this.network, host, name) : undefined;
      if (native) return native;
      const { models, answered } = await this.listing(host);
      if (!answered) return undefined;
      const entry = models.find((model) => model.name === name) ?? {
        name,
        owner: models[0]?.owner ?? "",
      };
      const facts = await probeModel(this.network, host, entry);
      return models.length > 0 || facts.window ? facts : undefined;
    } catch (error) {
      this.log.warn({ host: host.name, err: error }, "model probe failed");
      return undefined;
    }
  }

  private async list(host: Endpoint): Promise<Listing> {
    if (host.api === "script")
      return { models: declaredModels(host).map((name) => ({ name, owner: "" })), answered: true };
    try {
      return { models: await listModels(this.network, host), answered: true };
    } catch (error) {
      if (!(error instanceof HostFault)) throw error;
      const { details } = error;
      const failure = diagnose(details, host, this.network.keyOf(host));
      return {
        models: [],
        failure,
        answered: details.status !== undefined || details.code === "NOT_A_REPLY",
      };
    }
  }
}
