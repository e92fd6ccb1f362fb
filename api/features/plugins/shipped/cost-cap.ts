import type { Chi, Context, Usage } from "../plugin.ts";

const GO_ON = "Go on";

const MEASURES = new Map<string, (usage: Usage) => number>([
  ["cost", (usage) => usage.cost ?? 0],
  ["tokens", (usage) => usage.input_tokens - usage.cached_tokens + usage.output_tokens],
]);

interface Cap {
  name: string;
  /** How much may be used between two questions. */
  amount: number;
  measure(usage: Usage): number;
}

/** Asks before the next request, each time that a session has used another `cost` or `tokens`. */
export default function costCap(chi: Chi): void {
  const caps = Object.entries(chi.settings).map(([name, given]) => parseCap(name, given));
  if (caps.length === 0) {
    throw new Error("Give it a cap, such as `cost-cap: {cost: 5}` or `{tokens: 2000000}`.");
  }

  for (const cap of caps) {
    chi.on("before_generation", (_event, context) => enforceCap(cap, context), { required: true });
  }
}

function parseCap(name: string, given: unknown): Cap {
  const measure = MEASURES.get(name);
  if (!measure) throw new Error(`It has no setting ${name}. Its caps are cost and tokens.`);

  const amount = typeof given === "string" ? Number(given) : given;
  if (typeof amount === "number" && amount > 0) return { name, amount, measure };
  throw new Error(`${name} must be a number above 0.`);
}

async function enforceCap({ name, amount, measure }: Cap, context: Context): Promise<void> {
  if (name === "cost") warnIfUnpriced(context);

  const used = measure(context.usage);
  const usedWhenLastAsked = Number(context.data.get(name) ?? 0);
  const limit = usedWhenLastAsked + amount;
  if (used < limit) return;

  const status = `This session has reached its ${name} cap: ${round(used)} of ${round(limit)}.`;
  const { options } = await context.ask({
    text: `${status} Allow another ${round(amount)}?`,
    options: [
      { label: GO_ON, effect: "spend" },
      { label: "Stop", effect: "deny" },
    ],
  });

  if (options.includes(GO_ON)) context.data.set(name, used);
  else context.stopTurn(status);
}

function warnIfUnpriced(context: Context): void {
  const { usage, data, model } = context;
  if (usage.cost !== undefined || usage.input_tokens === 0 || data.get("unpriced")) return;

  const advice = "Give the model prices, or cap tokens instead.";
  context.notify(`cost-cap cannot see what ${model} costs. ${advice}`, "warn");
  data.set("unpriced", true);
}

function round(amount: number): number {
  return Number(amount.toFixed(4));
}
