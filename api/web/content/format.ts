const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const formatCount = (count: number): string => compact.format(count);

export const formatPlural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export const getFolderName = (dir: string): string => dir.split("/").findLast(Boolean) ?? dir;

export function formatAge(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "now";
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h`;
  return new Date(time).toLocaleDateString(undefined, { day: "numeric", month: "short" });
}

/**
 * Spells out the characters that could hide or reorder a part of what a person is asked to allow.
 */
export function escapeHiddenCharacters(text: string): string {
  return text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff]/gu, (hidden) => {
    return `\\u${hidden.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
