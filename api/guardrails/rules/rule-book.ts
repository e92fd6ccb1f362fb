import { join } from "node:path";
import type { Config } from "../../config/schema.ts";
import type { GuardrailOptions, ModelNames } from "../types.ts";
import { BundleRules } from "./bundle-rules.ts";
import { CORE_RULES } from "./core-rules.ts";
import { isAmong } from "./model-match.ts";
import { joined, parseRules } from "./parse-rules.ts";
import type { LoadedRules, Rule } from "./rule.ts";
import { SHIPPED_RULES } from "./shipped-rules.ts";

type Settings = Config["guardrails"];

/** The gem ships its rules as the bundle `guardrails`. Here they are built in, and answer to that name too. */
const GEM_BUNDLE = "guardrails";

export function isDisabledBy(entry: string, { id, source }: Rule): boolean {
  const owner = source === "built-in" ? GEM_BUNDLE : source.replace(/^bundle /, "");
  return source !== "core" && (entry === id || entry === `${owner}:${id}`);
}

/** Why a rule does not vote, or undefined when it does. */
export function whyOff(
  rule: Rule,
  settings: Settings,
  { model, alias }: ModelNames,
): string | undefined {
  if (rule.source === "core") return undefined;
  if (!settings.enabled) return "guardrails.enabled is false";
  if (settings.disable.some((entry) => isDisabledBy(entry, rule))) return "in guardrails.disable";
  if (rule.modes && settings.mode !== "strict" && !rule.modes.includes(settings.mode))
    return "strict mode only";
  const { models } = rule;
  if (!models || (alias && models.includes(alias))) return undefined;
  return model && isAmong(model, models, settings.small_models)
    ? undefined
    : `only for ${models.join(", ")} models`;
}

/** Every rule, in voting order, as the files stand now. */
export class RuleBook {
  private readonly bundles: BundleRules;
  private fromConfig?: { list: unknown; loaded: LoadedRules };

  constructor(private readonly options: GuardrailOptions) {
    this.bundles = new BundleRules(join(options.paths.config, "memories", ".bundles"));
  }

  current({ rules: list }: Settings): LoadedRules {
    if (!this.fromConfig || this.fromConfig.list !== list) {
      const loaded = parseRules(list, {
        source: "config",
        file: this.options.configFile,
        lineOf: (path) => this.options.lineOf(["guardrails", "rules", ...path]),
      });
      this.fromConfig = { list, loaded };
    }
    const { rules, mistakes } = joined([this.fromConfig.loaded, this.bundles.current()]);
    const builtIn = (rule: Rule): boolean =>
      rule.source === `bundle ${GEM_BUNDLE}` && SHIPPED_RULES.some(({ id }) => id === rule.id);
    return {
      rules: [...CORE_RULES, ...rules.filter((rule) => !builtIn(rule)), ...SHIPPED_RULES],
      mistakes,
    };
  }
}
