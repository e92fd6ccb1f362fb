import type { Host, Model } from "../../contract/models.ts";
import { Refusal } from "../../contract/refusal.ts";
import { DEMO, declaredModels, type Endpoint } from "../hosts/endpoints.ts";
import { aliasesOf, targetFor } from "../hosts/target.ts";
import type { ModelTarget } from "../types.ts";
import { candidates, resolveModel, type Scene } from "./resolve.ts";

async function defaultOf(scene: Scene): Promise<ModelTarget | undefined> {
  try {
    return await resolveModel(scene, undefined);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

async function describe(
  scene: Scene,
  host: Endpoint,
  usual: Promise<ModelTarget | undefined>,
): Promise<[Host, Model[]]> {
  const { config, survey } = scene;
  const { failure, answered } = await survey.listing(host);
  const served = failure ? [] : await survey.ranked(host);
  const chosen = await usual;
  const extra = chosen?.host === host.name ? [chosen.name] : [];
  const names = [
    ...new Set([...served.map((model) => model.name), ...declaredModels(host), ...extra]),
  ];
  const byName = new Map(served.map((model) => [model.name, model]));
  const models = names.map((name): Model => {
    const { id, settings } = targetFor(config, host, name);
    return {
      id,
      host: host.name,
      name,
      default: id === chosen?.id,
      aliases: aliasesOf(config, host.name, name),
      context_window: settings.window_tokens ?? byName.get(name)?.window,
      vision: settings.vision ?? byName.get(name)?.vision,
      reachable: answered,
    };
  });
  const { name, api, source, base } = host;
  const { api_key_env } = host.config;
  return [
    {
      name,
      url: base || undefined,
      api,
      source,
      api_key_env,
      reachable: answered,
      detail: failure?.error.message,
      models: names,
    },
    models,
  ];
}

/** Every host and its models, as they are now. An address at which discovery finds no model server is left out. */
export async function inventory(scene: Scene): Promise<{ hosts: Host[]; models: Model[] }> {
  const all = [
    ...candidates(scene),
    ...(scene.endpoints.byName.get(DEMO.name) === DEMO ? [DEMO] : []),
  ];
  const listings = all.map((host) => scene.survey.listing(host, { fresh: true }));
  const usual = defaultOf(scene);
  const [described] = await Promise.all([
    Promise.all(all.map((host) => describe(scene, host, usual))),
    ...listings,
  ]);
  const absent = (host: Host): boolean =>
    host.source === "discovered" && !host.api_key_env && host.detail !== undefined;
  const present = described.filter(([host]) => !absent(host));
  return { hosts: present.map(([host]) => host), models: present.flatMap(([, models]) => models) };
}
