import { isObject, type Json, overlay } from "../../base/json.ts";
import type { Image, ToolSpec } from "../../contract/messages.ts";
import { cachedBytes } from "./json-body.ts";
import type { Ask } from "./types.ts";

/** Of the ways to ask for a thinking level, best first, those that the host has not refused. */
export function formsLeft(forms: readonly Json[], { quirks, level }: Ask): readonly Json[] {
  return quirks.once?.noThinking ? [] : forms.slice(quirks.thinkingRefusals?.[level] ?? 0);
}

/** chi's fields under the user's `sampling`, less those that the host has refused. */
export function withSampling(own: Json, { target, quirks }: Ask): Json {
  const fields = overlay(own, target.settings.sampling ?? {});
  for (const [name, value] of Object.entries(fields)) {
    if (value === undefined || quirks.omitted?.includes(name)) delete fields[name];
  }
  return fields;
}

export function capOf(wanted: number | undefined, { quirks }: Ask): number | undefined {
  if (quirks.once?.cap !== undefined) return quirks.once.cap || undefined;
  return wanted && Math.min(wanted, quirks.maxCap ?? wanted);
}

export function dataUrl(image: Image, { request }: Ask): string {
  return `data:${image.mime};base64,${request.readImage(image).toString("base64")}`;
}

function withoutPatterns(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutPatterns);
  if (!isObject(schema)) return schema;
  const kept = Object.entries(schema).filter(
    ([key, value]) => key !== "pattern" || typeof value !== "string",
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, withoutPatterns(value)]));
}

export function schemaOf({ parameters }: ToolSpec, { quirks }: Ask): unknown {
  const schema = { type: "object", properties: {}, ...parameters };
  return quirks.noPatterns ? withoutPatterns(schema) : schema;
}

/** The request's tools in one wire format. `variant` names it, and whatever else `written` depends on. */
export function toolBytes(
  { encoded, request, quirks }: Ask,
  variant: string,
  written: () => unknown[],
): Buffer {
  if (request.tools.length === 0) return Buffer.alloc(0);
  return cachedBytes(encoded, request.tools, `${variant} ${quirks.noPatterns}`, written);
}
