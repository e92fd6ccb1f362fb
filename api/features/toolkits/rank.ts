export interface Searchable {
  name: string;
  description: string;
}

const NAME_WEIGHT = 3;

/** Lower case and singular, with `listIssues` and `list_issues` as two words each. */
function wordsOf(text: string): Set<string> {
  const spaced = text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase();
  return new Set(spaced.match(/[\p{L}\p{N}]+/gu)?.map((word) => word.replace(/(?<=..)s$/, "")));
}

/** "remind" finds "reminder". */
function has(words: Set<string>, wanted: string): boolean {
  return (
    words.has(wanted) || (wanted.length >= 4 && [...words].some((word) => word.startsWith(wanted)))
  );
}

/** Those that share a word with the query, best first. A rare word counts for more, as does one in a name. */
export function rank<Item extends Searchable>(query: string, items: readonly Item[]): Item[] {
  const entries = items.map((item) => ({
    item,
    name: wordsOf(item.name),
    text: wordsOf(item.description),
    score: 0,
  }));
  for (const word of wordsOf(query)) {
    const hits = entries.filter(({ name, text }) => has(name, word) || has(text, word));
    const rarity = Math.log(1 + entries.length / hits.length);
    for (const hit of hits) hit.score += rarity * (has(hit.name, word) ? NAME_WEIGHT : 1);
  }
  return entries
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ item }) => item);
}
