import { messageOf } from "../base/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { Refusal } from "../contract/refusal.ts";

// Once parsed, an empty object takes twenty times the memory of its text. So past this many
// objects and arrays, a document must have text to go with them.
const FREE_CONTAINERS = 100_000;
const CHARACTERS_PER_CONTAINER = 32;

/** Parses JSON from a caller, refusing what would exhaust the stack or memory. Blank is `{}`. */
export function parseJsonInput(text: string): unknown {
  if (text.trim() === "") return {};
  checkJsonShape(text);

  try {
    return JSON.parse(text);
  } catch (error) {
    throw new Refusal("invalid_request", `The body is not JSON: ${messageOf(error)}`);
  }
}

function checkJsonShape(text: string): void {
  const maxContainers = Math.max(
    FREE_CONTAINERS,
    Math.ceil(text.length / CHARACTERS_PER_CONTAINER),
  );
  let containers = 0;
  let depth = 0;
  let inString = false;

  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    if (inString && character === "\\") index++;
    if (inString) continue;

    if (character === "]" || character === "}") depth--;
    if (character !== "[" && character !== "{") continue;

    depth++;
    if (depth > LIMITS.json_depth) {
      throw new Refusal("too_large", `The body nests deeper than ${LIMITS.json_depth} levels.`);
    }

    containers++;
    if (containers > maxContainers) {
      throw new Refusal(
        "too_large",
        `The body holds more than ${maxContainers} objects and arrays, too many for its size.`,
      );
    }
  }
}
