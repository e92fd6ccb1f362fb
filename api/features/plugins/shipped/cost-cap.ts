import type { Chi, Context, Usage } from "../plugin.ts";

const GO_ON = "Go on";

const MEASURES = new Map<string, (usage: Usage) => number>([
  ["cost", (usage) => usage.cost ?? 0],
  ["tokens", (usage) => usage.input_tokens - usage.cached_tokens + usage.output_tokens],
]);

const shown = (amount: number): string => String(Number(amount.toFixed(4)));

function warnIfUnpriced(context: Context): void {
  const { usage, data, model } = context;
  if (usage.cost !== undefined || usage.input_tokens === 0 || data.get("unpriced")) return;
  context.notify(
    `cost-cap cannot see what ${model} costs. Give the model prices, or cap tokens instead.`,
    "warn",
  );
  data.set("unpriced", true);
}

/** Asks before the next request each time a session has used another `cost` in money, or `tokens`. */
export default function costCap(chi: Chi): void {
  const caps = Object.entries(chi.settings);
  if (caps.length === 0)
    throw new Error("Give it a cap, such as `cost-cap: {cost: 5}` or `{tokens: 2000000}`.");
  for (const [name, given] of caps) {
    const measure = MEASURES.get(name);
    if (!measure) throw new Error(`It has no setting ${name}. Its caps are cost and tokens.`);
    const cap = typeof given === "string" ? Number(given) : given;
    if (typeof cap !== "number" || !(cap > 0)) throw new Error(`${name} must be a number above 0.`);

    const check = async (_event: unknown, context: Context): Promise<void> => {
      if (name === "cost") warnIfUnpriced(context);
      const used = measure(context.usage);
      const limit = Number(context.data.get(name) ?? 0) + cap;
      if (used < limit) return;
      const standing = `This session has reached its ${name} cap: ${shown(used)} of ${shown(limit)}.`;
      const { options } = await context.ask({
        text: `${standing} Allow another ${shown(cap)}?`,
        options: [
          { label: GO_ON, effect: "spend" },
          { label: "Stop", effect: "deny" },
        ],
      });
      if (options.includes(GO_ON)) context.data.set(name, used);
      else context.stopTurn(standing);
    };
    chi.on("before_generation", check, { required: true });
  }
}
