/** Whether the end of this Markdown lies in a code fence or in inline code, where a tag is only being talked about. */
export function endsInCode(text: string): boolean {
  let fence = "";
  for (const [, mark = ""] of text.matchAll(/^[ \t]*(`{3,}(?!.*`)|~{3,})/gm)) {
    if (!fence) fence = mark;
    else if (mark.startsWith(fence)) fence = "";
  }
  const ticks = text.slice(text.lastIndexOf("\n") + 1).match(/`+/g)?.length ?? 0;
  return fence !== "" || ticks % 2 === 1;
}
