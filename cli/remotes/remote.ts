import type { Fetch, FileContent, UploadFetch } from "chi-sdk";

/** Another machine's `chi serve`. One that is not saved has its URL for a name. */
export interface Remote {
  name: string;
  url: string;
  token?: string;
  /** A PEM file with the authority that signed its certificate. */
  ca?: string;
}

/** What remotes.yml holds under a remote's name. */
export type RemoteFields = Omit<Remote, "name">;

/** How the SDK's requests reach a server: over HTTP for a remote, and in-process otherwise. */
export interface Transport {
  fetch: Fetch;
  uploadFetch: UploadFetch;
  close(): Promise<void>;
}

/** Yields an upload's content, whatever form it has. */
export async function* toChunks(content: FileContent): AsyncGenerator<Uint8Array> {
  if (content instanceof Uint8Array) yield content;
  else yield* Symbol.asyncIterator in content ? content : content.stream();
}

/** Whether a remote is named by its URL, and not by a name that it was saved under. */
export function isRemoteUrl(name: string): boolean {
  return name.includes("://");
}

const DEFAULT_PORT = "4567";

/**
 * Turns `HOST`, `HOST:PORT` or a URL with any path prefix into a base URL. Returns undefined for
 * anything else, and for a URL with a password, a query or a fragment.
 */
export function parseBaseUrl(address: string): string | undefined {
  const text = address.trim();
  const hasScheme = text.includes("://");
  const full = hasScheme ? text : `http://${text}`;
  if (/\s/.test(text) || !URL.canParse(full)) return undefined;

  const url = new URL(full);
  if (url.protocol !== "http:" && url.protocol !== "https:") return undefined;
  if (url.username || url.password || url.search || url.hash) return undefined;

  // `url.port` cannot tell, since it is also empty for port 80.
  const hasPort = /^[^/]*:\d+(\/|$)/.test(text);
  if (!hasScheme && !hasPort) url.port = DEFAULT_PORT;

  return url.href.replace(/\/+$/, "");
}
