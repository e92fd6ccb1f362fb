const LENGTH = 80;

/** A message on one line. Of a message under a quote, it is the part that was typed. */
export function previewOf(text: string): string {
  const lines = text.split("\n").map((line) => line.trim());
  const typed = lines.filter((line) => line !== "" && !line.startsWith(">"));
  const shown = typed.length > 0 ? typed : lines.map((line) => line.replace(/^[> \t]+/, "")).filter(Boolean);
  const start = shown.slice(0, LENGTH).join(" ").replace(/\s+/g, " ");
  const characters = [...start.slice(0, LENGTH * 2 + 2)];
  return characters.length > LENGTH ? `${characters.slice(0, LENGTH).join("")}…` : characters.join("");
}
