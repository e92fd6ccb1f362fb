// Reads JSON of any shape leniently: a missing or mistyped field is simply absent.

/** Returns undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** A JSON object whose fields have not been checked. */
export type Json = Record<string, unknown>;

/** Whether a value is an object, and neither null nor an array. */
export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns the value if it is an object, and otherwise an empty one. */
export function objectOf(value: unknown): Json {
  return isObject(value) ? value : {};
}

/** Returns the objects in an array. Any other value has none. */
export function objectsOf(value: unknown): Json[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** Returns the value if it is a string, and otherwise "". */
export function textOf(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** Returns a number that is not negative, rounded. Any other value gives undefined. */
export function countOf(value: unknown): number | undefined {
  return typeof value === "number" && value >= 0 ? Math.round(value) : undefined;
}

/** JSON with U+FFFD in place of each lone surrogate, which llama.cpp and Anthropic refuse. */
export function wellFormedJson(value: unknown): string {
  const json = JSON.stringify(value);

  // JSON.stringify escapes a surrogate only when it is alone.
  if (!json.includes("\\ud")) return json;

  // An escaped backslash is matched too, so that the "ud800" after one is left alone.
  return json.replace(/\\(?:\\|ud[89a-f][0-9a-f]{2})/g, (found) =>
    found.length === 2 ? found : "\ufffd",
  );
}

/** `over` on top of `base`, at any depth. A null removes the field. */
export function overlay(base: Json, over: Json): Json {
  const merged = { ...base };
  for (const [key, value] of Object.entries(over)) {
    if (value === null) delete merged[key];
    else merged[key] = isObject(value) ? overlay(objectOf(base[key]), value) : value;
  }
  return merged;
}
