import { isObject, type Json, overlay } from "../../base/json.ts";
import type { Image, ToolSpec } from "../../contract/messages.ts";
import { encodeCached } from "./json-body.ts";
import type { RequestContext } from "./types.ts";

/** Takes the ways to ask for a thinking level, best first, and drops those that were refused. */
export function dropRefusedForms(
  forms: readonly Json[],
  { quirks, level }: RequestContext,
): readonly Json[] {
  if (quirks.once?.omitThinking) return [];
  return forms.slice(quirks.thinkingRefusals?.[level] ?? 0);
}

/** Lays the user's `sampling` over chi's own fields, and drops those that the host has refused. */
export function applySampling(ownFields: Json, { target, quirks }: RequestContext): Json {
  const fields = overlay(ownFields, target.settings.sampling ?? {});
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || quirks.omittedFields?.includes(name)) delete fields[name];
  }
  return fields;
}

/** Lowers an output limit to what the host accepts. Undefined means that no limit is sent. */
export function clampMaxTokens(
  wanted: number | undefined,
  { quirks }: RequestContext,
): number | undefined {
  if (quirks.once?.maxTokens !== undefined) return quirks.once.maxTokens || undefined;
  if (!wanted) return wanted;
  return Math.min(wanted, quirks.maxTokens ?? wanted);
}

/** Reads a stored image as a `data:` URL. */
export function readDataUrl(image: Image, { request }: RequestContext): string {
  return `data:${image.mime};base64,${request.readImage(image).toString("base64")}`;
}

/** Returns the JSON Schema of a tool's arguments, in a form that the host accepts. */
export function getToolSchema({ parameters }: ToolSpec, { quirks }: RequestContext): unknown {
  const schema = { type: "object", properties: {}, ...parameters };
  return quirks.omitPatterns ? removePatterns(schema) : schema;
}

function removePatterns(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(removePatterns);
  if (!isObject(schema)) return schema;

  // An argument may itself be called "pattern". Its value is then a schema, not a string.
  const kept = Object.entries(schema).filter(
    ([key, value]) => key !== "pattern" || typeof value !== "string",
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, removePatterns(value)]));
}

/**
 * Encodes the request's tools, or returns no bytes when it has none. `variant` must name the wire
 * format, and whatever else `formatTools` depends on.
 */
export function encodeTools(
  { encodingCache, request, quirks }: RequestContext,
  variant: string,
  formatTools: () => unknown[],
): Buffer {
  if (request.tools.length === 0) return Buffer.alloc(0);

  const fullVariant = `${variant} ${quirks.omitPatterns}`;
  return encodeCached(encodingCache, request.tools, fullVariant, formatTools);
}
