import type { Feature, FeatureWith } from "./feature.ts";

/**
 * A session's features, by the hooks that they have. Most lack any one hook, and asking them all at
 * each event and step would slow both a turn and a long log's wake.
 */
export class FeatureList {
  private readonly byHook: { [Hook in keyof Feature]?: ReadonlyArray<FeatureWith<Hook>> } = {};

  constructor(private readonly features: readonly Feature[]) {}

  with<Hook extends keyof Feature>(hook: Hook): ReadonlyArray<FeatureWith<Hook>> {
    const byHook: { [Name in Hook]?: ReadonlyArray<FeatureWith<Name>> } = this.byHook;

    byHook[hook] ??= this.features.filter((each): each is FeatureWith<Hook> => !!each[hook]);
    return byHook[hook];
  }
}
