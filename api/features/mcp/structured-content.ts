import { isDeepStrictEqual } from "node:util";
import { isObject, objectOf, parseJson } from "../../base/json.ts";

/** Returns a result's data as JSON, or undefined if it has none that its blocks do not give. */
export function formatStructuredContent(data: unknown, blocks: unknown[]): string | undefined {
  if (data === undefined) return undefined;

  const texts = blocks
    .map((block) => objectOf(block).text)
    .filter((each) => typeof each === "string");
  const parsed = texts.map(parseJson);
  const given = [...texts, ...parsed, texts, parsed, blocks];
  const isGiven = (value: unknown): boolean => given.some((each) => isDeepStrictEqual(each, value));
  if (blocks.length > 0 && (isGiven(data) || isGiven(unwrap(data)))) return undefined;

  return JSON.stringify(data);
}

/** SDKs wrap a value that is not an object, as in `{"result": 5}`. */
function unwrap(data: unknown): unknown {
  const isWrapper = isObject(data) && Object.keys(data).length === 1;
  return isWrapper ? (data.result ?? data.content ?? data) : data;
}
