import * as z from "zod";

/** A string whose values are documented but not closed, so that generated clients accept new ones. */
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

/** From the tightest to the loosest. */
export const PARENT_LEVELS = ["hard", "standard", "soft"] as const;
export type ParentLevel = (typeof PARENT_LEVELS)[number];

export const CONTEXT_STRATEGIES = ["none", "stale", "forget"] as const;
export type ContextStrategy = (typeof CONTEXT_STRATEGIES)[number];

/** Each scope includes the ones before it. */
export const SCOPES = ["read", "send", "approve", "admin"] as const;
export type Scope = (typeof SCOPES)[number];

export function covers(held: Scope, needed: Scope): boolean {
  return SCOPES.indexOf(held) >= SCOPES.indexOf(needed);
}
