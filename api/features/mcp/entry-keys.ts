// The keys of a server's entry. People paste entries that were written for other MCP clients, so
// those clients' keys are understood too.
import { findClosest } from "../../base/suggest.ts";
import { type ConfigEntry, findName } from "../extensions/config-entry.ts";

const SHARED_KEYS = [
  "type",
  "tools",
  "disabled_tools",
  "description",
  "timeout",
  "startup_timeout",
  "start",
  "disabled",
  "enabled",
];
const STDIO_KEYS = ["command", "args", "env", "cwd", "attach_image_paths"];
const HTTP_KEYS = ["url", "headers"];

/** What other clients call each of chi's keys. */
const ALIASES: Record<string, string[]> = {
  type: ["transport", "transport_type"],
  url: ["server_url", "http_url", "base_url"],
  headers: ["http_headers"],
  env: ["environment"],
  cwd: ["working_directory"],
  tools: ["include_tools", "enabled_tools"],
  disabled_tools: ["exclude_tools"],
  timeout: ["tool_timeout_sec"],
  startup_timeout: ["startup_timeout_sec"],
};

/** These label an entry, or spare it an approval, which chi asks for only where a rule says so. */
const NO_EFFECT_KEYS = [
  ...["auto_approve", "always_allow", "trust"],
  ...["name", "title", "comment", "note", "notes", "icon", "source", "version", "gallery"],
];

/** Returns the entry under one of chi's keys, or under another client's name for it. */
export function getKey(entry: ConfigEntry, key: string): ConfigEntry {
  const given = getSpellings(key)
    .map((name) => entry.at(name))
    .filter(({ isSet }) => isSet);

  const [first = entry.at(key), second] = given;
  if (second && second.value !== first.value) throw second.createError(`also sets ${key}.`);
  return first;
}

/**
 * Throws for a key that looks like a typo, since `disable` or `tool` would leave tools in use that
 * were meant to go. Any other unknown key is reported to `warn`, or is an error if there is none.
 */
export function checkKeys(
  entry: ConfigEntry,
  { isHttp, takesOAuth }: { isHttp: boolean; takesOAuth: boolean },
  warn?: (text: string) => void,
): void {
  const own = [...(isHttp ? HTTP_KEYS : STDIO_KEYS), ...SHARED_KEYS];
  if (isHttp && takesOAuth) own.push("oauth");

  const spellings = own.flatMap(getSpellings);
  const known = [...spellings, ...NO_EFFECT_KEYS];
  const section = entry.asSection();

  const foreign = Object.keys(section).filter((key) => {
    if (findName(key, known) || findClosest(key, spellings)) return false;
    if (isEmpty(section[key])) return true;

    warn?.(`${entry.at(key).location} is not a key that chi knows here, and has no effect.`);
    return warn !== undefined;
  });
  entry.asSection([...known, ...foreign]);
}

function getSpellings(key: string): string[] {
  return [key, ...(ALIASES[key] ?? [])];
}

/** Some clients write every key, such as `args: []` beside a `url`. */
function isEmpty(value: unknown): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
