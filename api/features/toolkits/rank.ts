export interface Searchable {
  name: string;
  description: string;
}

/** How many times more a word counts in a name than in a description. */
const NAME_WEIGHT = 3;
/** A word of this length also matches as a prefix, so that "remind" finds "reminder". */
const MIN_PREFIX_LENGTH = 4;

/** Returns the items that share a word with the query, best first. A rare word counts for more. */
export function rank<Item extends Searchable>(query: string, items: readonly Item[]): Item[] {
  const entries = items.map((item) => ({
    item,
    name: splitWords(item.name),
    description: splitWords(item.description),
    score: 0,
  }));

  for (const word of splitWords(query)) {
    const hits = entries.filter(
      ({ name, description }) => hasWord(name, word) || hasWord(description, word),
    );
    const rarity = Math.log(1 + entries.length / hits.length);
    for (const hit of hits) hit.score += rarity * (hasWord(hit.name, word) ? NAME_WEIGHT : 1);
  }

  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}

/** Returns words in lower case and singular. `listIssues` and `list_issues` are two words each. */
function splitWords(text: string): Set<string> {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  const words = spaced.match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.map((word) => word.replace(/(?<=..)s$/, "")));
}

function hasWord(words: Set<string>, wanted: string): boolean {
  if (words.has(wanted)) return true;
  if (wanted.length < MIN_PREFIX_LENGTH) return false;
  return [...words].some((word) => word.startsWith(wanted));
}
