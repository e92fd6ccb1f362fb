import { join } from "node:path";
import type { GuardrailOptions, ModelNames } from "../types.ts";
import { BUILT_IN_RULES } from "./built-in-rules.ts";
import { BundleRules } from "./bundle-rules.ts";
import { CORE_RULES } from "./core-rules.ts";
import { matchesAnyModel } from "./model-match.ts";
import { combineRules, parseRules } from "./parse-rules.ts";
import type { GuardrailSettings, LoadedRules, Rule } from "./rule.ts";

/** The gem ships its rules as this bundle. Here they are built in, and answer to its name too. */
const GEM_BUNDLE = "guardrails";

/** Whether an entry of `guardrails.disable` names this rule. A core rule cannot be disabled. */
export function isDisabledBy(entry: string, { id, source }: Rule): boolean {
  const owner = source === "built-in" ? GEM_BUNDLE : source.replace(/^bundle /, "");
  return source !== "core" && (entry === id || entry === `${owner}:${id}`);
}

/** Returns why a rule does not apply with these settings and this model, if it does not. */
export function findDisabledReason(
  rule: Rule,
  settings: GuardrailSettings,
  { model, alias }: ModelNames,
): string | undefined {
  if (rule.source === "core") return undefined;
  if (!settings.enabled) return "guardrails.enabled is false";
  if (settings.disable.some((entry) => isDisabledBy(entry, rule))) return "in guardrails.disable";

  const { modes, models } = rule;
  if (modes && settings.mode !== "strict" && !modes.includes(settings.mode))
    return "strict mode only";

  if (!models) return undefined;
  if (alias && models.includes(alias)) return undefined;
  if (model && matchesAnyModel(model, models, settings.small_models)) return undefined;
  return `only for ${models.join(", ")} models`;
}

/** Gathers the rules from all their sources. */
export class RuleBook {
  private readonly bundles: BundleRules;
  private fromConfig?: { list: unknown; loaded: LoadedRules };

  constructor(private readonly options: GuardrailOptions) {
    this.bundles = new BundleRules(join(options.paths.config, "memories", ".bundles"));
  }

  /**
   * Returns every rule as its file stands: the core's, the config's, the bundles', the built-in.
   */
  current(settings: GuardrailSettings): LoadedRules {
    const { rules, mistakes } = combineRules([
      this.parseConfig(settings.rules),
      this.bundles.current(),
    ]);
    const custom = rules.filter((rule) => !repeatsBuiltIn(rule));

    return { rules: [...CORE_RULES, ...custom, ...BUILT_IN_RULES], mistakes };
  }

  private parseConfig(list: unknown): LoadedRules {
    if (this.fromConfig && this.fromConfig.list === list) return this.fromConfig.loaded;

    const loaded = parseRules(list, {
      source: "config",
      file: this.options.configFile,
      lineOf: (path) => this.options.lineOf(["guardrails", "rules", ...path]),
    });
    this.fromConfig = { list, loaded };
    return loaded;
  }
}

function repeatsBuiltIn(rule: Rule): boolean {
  return rule.source === `bundle ${GEM_BUNDLE}` && BUILT_IN_RULES.some(({ id }) => id === rule.id);
}
