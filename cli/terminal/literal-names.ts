const FENCED = /^[ \t]*(?<fence>```|~~~)[\s\S]*?(?:^[ \t]*\k<fence>|(?![\s\S]))/;
const VERBATIM = /^(?: {4}|\t).*|`[^`\n]*`|:\/\/\S+/;
const MARKS = /(?<name>\b__[a-z]\w*__\b|(?<=\w)\*(?=\w))|(?<image>!\[(?=[^\]\n]{0,500}\]\())/;
const PIECES = new RegExp([FENCED, VERBATIM, MARKS].map(({ source }) => source).join("|"), "gm");

/** Markdown in which `__init__.py` and `a*b*c` are not emphasis, and an image is a link, whose address is shown. */
export function withLiteralNames(markdown: string): string {
  return markdown.replace(PIECES, (piece, _fence, name?: string, image?: string) => {
    if (image) return "[Image: ";
    return name ? name.replace(/[_*]/g, "\\$&") : piece;
  });
}
