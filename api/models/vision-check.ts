import { Refusal } from "../contract/refusal.ts";
import type { ModelCatalog, ModelTarget } from "./types.ts";

/** Refuses images for a model that is known not to see them. */
export async function checkVision(models: ModelCatalog, target: ModelTarget): Promise<void> {
  if ((await models.facts(target)).vision !== false) return;
  const why =
    target.settings.vision === false ? "the config says `vision: false`" : "its server says so";
  throw new Refusal(
    "no_vision",
    `${target.id} cannot see images (${why}). Send text, or pick another with --model.`,
  );
}
