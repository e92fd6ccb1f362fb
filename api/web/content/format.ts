const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

export const formatCount = (count: number): string => compact.format(count);

export const formatPlural = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? "" : "s"}`;

export const getBaseName = (path: string): string => path.split("/").findLast(Boolean) ?? path;

/** A cost has no currency: it is in that of the configured prices. */
export const formatCost = (cost: number): string => cost.toFixed(cost > 0 && cost < 0.1 ? 4 : 2);

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), 3);
  if (power === 0) return formatPlural(bytes, "byte");
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${"KMG"[power - 1]}iB`;
}

/** A time of day, with its date unless that is today. */
export function formatTime(time: string): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, {
    dateStyle: isToday ? undefined : "medium",
    timeStyle: "short",
  });
}

/** A file's name on one line, with nothing in it hidden. */
export function formatPath(path: string): string {
  return escapeHiddenCharacters(path.replaceAll("\n", "\\n").replaceAll("\t", "\\t"));
}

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
