export interface Remote {
  name: string;
  url: string;
  token?: string;
  /** A PEM file with the authority that signed its certificate. */
  ca?: string;
}

export const REMOTE_NAME = /^[A-Za-z0-9][\w-]{0,39}$/;

/** Printable ASCII with no space: what a header can carry. */
export const TOKEN = /^[!-~]+$/;

/** `HOST`, `HOST:PORT` or a URL with any path prefix, as a base URL. Undefined if it is none of these. */
export function baseUrlOf(given: string): string | undefined {
  const text = given.trim();
  const bare = !text.includes("://");
  const full = bare ? `http://${text}` : text;
  if (/\s/.test(text) || !URL.canParse(full)) return undefined;
  const url = new URL(full);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash)
    return undefined;
  if (bare && !/^[^/]*:\d+(\/|$)/.test(text)) url.port = "4567";
  return url.href.replace(/\/+$/, "");
}
