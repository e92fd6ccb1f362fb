import { lookup } from "node:dns/promises";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { errnoOf, messageOf } from "../base/errors.ts";
import { decodeBody, htmlToText } from "./page-text.ts";
import { isPublicAddress } from "./public-address.ts";
import type { ToolResult } from "./tool.ts";

const MAX_BODY_BYTES = 2 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; chi)",
  accept: "text/markdown, text/html;q=0.9, text/plain;q=0.9, */*;q=0.5",
  "accept-encoding": "gzip, br",
};

export interface Network {
  isAllowed(address: string): boolean;
  resolve(host: string): Promise<string[]>;
  /** For everything: names, redirects, the body and its conversion. */
  timeoutMs: number;
}

const INTERNET: Network = {
  isAllowed: isPublicAddress,
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  timeoutMs: 15_000,
};

export async function fetchPage(
  given: string,
  canceled: AbortSignal,
  overrides: Partial<Network>,
): Promise<ToolResult> {
  const network = { ...INTERNET, ...overrides };
  const url = webUrl(/^\s*[a-z][\w+-]*:(?!\d)/i.test(given) ? given : `https://${given.trim()}`);
  canceled.throwIfAborted();
  const limit = new AbortController();
  const stop = (why: string): void => limit.abort(new Error(why));
  const late = `${url.host} took more than ${network.timeoutMs / 1000} s. Try again later, or use another page.`;
  const timer = setTimeout(stop, network.timeoutMs, late);
  canceled.addEventListener("abort", () => stop("Canceled."), { signal: limit.signal });
  // A name lookup cannot be aborted, only left behind.
  const stopped = new Promise<never>((_, reject) => {
    limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
  });
  try {
    return await Promise.race([stopped, follow(url, network, limit.signal)]);
  } catch (error) {
    if (!errnoOf(error)) throw error;
    throw new Error(
      `Could not fetch ${url.href}: ${messageOf(error) || errnoOf(error)}. Check the URL, or try again later.`,
    );
  } finally {
    clearTimeout(timer);
    stop("Finished.");
  }
}

function webUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;
  throw new Error(
    `${text.slice(0, 200)} is not an http or https URL. Give one that is; for a file, use read.`,
  );
}

async function follow(first: URL, network: Network, signal: AbortSignal): Promise<ToolResult> {
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await request(url, network, signal);
    const { statusCode = 0, headers } = response;
    if (![301, 302, 303, 307, 308].includes(statusCode) || !headers.location) {
      const isFailure = statusCode >= 300;
      const parts = [
        hops > 0 && `[Redirected to ${url.href}]`,
        isFailure && `[The server answered ${statusCode}. Check the URL, or use another page.]`,
        await textOf(response, url, signal),
      ];
      return { text: parts.filter(Boolean).join("\n"), ...(isFailure && { error: true }) };
    }
    response.destroy();
    // Node reads a header's bytes as Latin-1; servers send UTF-8.
    url = webUrl(Buffer.from(headers.location, "latin1").toString(), url);
  }
  throw new Error(`${first.href} redirects more than ${MAX_REDIRECTS} times. Use another page.`);
}

/** Connects only to addresses that were checked: a second lookup could answer with others. */
async function request(url: URL, network: Network, signal: AbortSignal): Promise<IncomingMessage> {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const addresses = isIP(host) ? [host] : await network.resolve(host);
  const [first] = addresses;
  if (first === undefined) throw new Error(`${host} has no address. Check the URL.`);
  if (!addresses.every(network.isAllowed)) {
    throw new Error(
      `${host} is a private address, and web_fetch reads only public pages. Use a public URL.`,
    );
  }
  signal.throwIfAborted();
  const pinned: LookupFunction = (_host, { all }, answer) => {
    const checked = addresses.map((address) => ({ address, family: isIP(address) }));
    setImmediate(() => answer(null, all ? checked : first, isIP(first)));
  };
  const get = url.protocol === "https:" ? getHttps : getHttp;
  return new Promise((resolve, reject) => {
    get(url, { agent: false, lookup: pinned, headers: HEADERS, signal }, resolve).on(
      "error",
      reject,
    );
  });
}

function unpacked(response: IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(br|(x-)?gzip|deflate)$/.test(encoding)) return response;
  const unpacker =
    encoding === "br"
      ? createBrotliDecompress()
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  // An error reaches whoever reads the last stream.
  return pipeline(response, unpacker, () => {});
}

async function textOf(response: IncomingMessage, url: URL, signal: AbortSignal): Promise<string> {
  const type = response.headers["content-type"] ?? "";
  const notText = `${url.href} is not text (${type.slice(0, 100) || "no type given"}). Download it with execute.`;
  if (/^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip))/i.test(type))
    throw new Error(notText);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of unpacked(response)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  const body = decodeBody(Buffer.concat(chunks).subarray(0, MAX_BODY_BYTES), type);
  if (body.slice(0, 8000).includes("\0")) throw new Error(notText);
  const isHtml = type ? /html/i.test(type) : /^\s*<(!doctype html|html)/i.test(body);
  const text =
    (isHtml ? await htmlToText(body, url, signal) : body) ||
    "[The page has no text. It may need JavaScript.]";
  return size > MAX_BODY_BYTES
    ? `${text}\n[Only the first ${MAX_BODY_BYTES / 2 ** 20} MiB of the page were read.]`
    : text;
}
