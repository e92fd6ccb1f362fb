/** Whether most lines are in columns, which wrapping would scramble. Two spaces after a sentence make no column. */
export function isTable(text: string): boolean {
  const lines = text.split("\n").filter((line) => line.trim());
  const rows = lines.filter((line) => /[^\s.!?] {2}|\S( {3}|\t)/.test(line.trim()));
  return rows.length > 1 && rows.length > lines.length / 2;
}
