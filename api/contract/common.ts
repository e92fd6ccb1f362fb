import * as z from "zod";

/**
 * A string whose values are documented but not closed, so that generated clients accept new ones.
 */
export function openEnum(what: string, values: readonly string[]): z.ZodString {
  return z
    .string()
    .meta({ description: `${what} Known values: ${values.map((v) => `\`${v}\``).join(", ")}.` });
}

export const Time = z.string().meta({ format: "date-time" });
export const Count = z.number().int().meta({ format: "int64" });
export const Real = z.number().meta({ format: "double" });
export const JsonObject = z.record(z.string(), z.unknown());

export const THINKING_LEVELS = ["default", "off", "low", "medium", "high"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

/** From the loosest to the tightest. */
export const SANDBOX_MODES = ["off", "workspace", "read_only"] as const;

/** From the tightest to the loosest. */
export const PARENT_LEVELS = ["hard", "standard", "soft"] as const;
export type ParentLevel = (typeof PARENT_LEVELS)[number];

export const CONTEXT_APPLY_MODES = ["payoff", "next_request", "turn_end"] as const;
export const CONTEXT_STRATEGIES = ["none", "stale", "forget"] as const;
export type ContextStrategy = (typeof CONTEXT_STRATEGIES)[number];

/** Each scope includes the ones before it. */
export const SCOPES = ["read", "send", "approve", "admin"] as const;
export type Scope = (typeof SCOPES)[number];

/** Whether a token with the scope `held` may do what needs the scope `needed`. */
export function coversScope(held: Scope, needed: Scope): boolean {
  return SCOPES.indexOf(held) >= SCOPES.indexOf(needed);
}

// Values that the contract's examples share.
export const SESSION_ID = "3f6c2a1e-8b4d-4c7a-9e21-5d0b7a9c4e10";
export const TURN_ID = "t_9b1f4c27a6d03e58";
export const AT = "2026-01-15T09:30:00.000Z";
export const USAGE = { input_tokens: 1840, output_tokens: 62, cached_tokens: 1710 };
