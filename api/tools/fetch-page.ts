import { lookup } from "node:dns/promises";
import { get as getHttp, type IncomingMessage } from "node:http";
import { get as getHttps } from "node:https";
import { isIP, type LookupFunction } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { constants, createBrotliDecompress, createUnzip } from "node:zlib";
import { legacyHookDecode } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import pTimeout from "p-timeout";
import { errnoOf, messageOf } from "../base/errors.ts";
import { isPublicAddress } from "../base/public-address.ts";
import {
  type AllowedHosts,
  describeRefusedAddress,
  describeRefusedHost,
} from "../workspace/sandbox/allowed-hosts.ts";
import { htmlToText } from "./page-text.ts";
import type { ToolResult } from "./tool.ts";

const MAX_BODY_BYTES = 2 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const BINARY_TYPE = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip))/i;
/** A scheme, unlike a host followed by its port. */
const SCHEME = /^\s*[a-z][\w+-]*:(?!\d)/i;
const HEADERS = {
  "user-agent": "Mozilla/5.0 (compatible; chi)",
  accept: "text/markdown, text/html;q=0.9, text/plain;q=0.9, */*;q=0.5",
  "accept-encoding": "gzip, br",
};

/** What a fetch may reach, and for how long. */
export interface Network {
  isAllowed(address: string): boolean;
  resolve(host: string): Promise<string[]>;
  /** For everything: names, redirects, the body and its conversion. */
  timeoutMs: number;
  /** In a sandbox, the only hosts that it may reach. */
  sandboxHosts?: AllowedHosts;
}

const INTERNET: Network = {
  isAllowed: isPublicAddress,
  resolve: async (host) => (await lookup(host, { all: true })).map(({ address }) => address),
  timeoutMs: 15_000,
};

/** Fetches a public page as text. An address with no scheme is taken as https. */
export async function fetchPage(
  address: string,
  canceled: AbortSignal,
  overrides: Partial<Network>,
): Promise<ToolResult> {
  const network = { ...INTERNET, ...overrides };
  const url = parseWebUrl(SCHEME.test(address) ? address : `https://${address.trim()}`);
  canceled.throwIfAborted();

  const seconds = network.timeoutMs / 1000;
  const finished = new AbortController();
  try {
    return await pTimeout(followRedirects(url, network, finished.signal), {
      milliseconds: network.timeoutMs,
      message: `${url.host} took more than ${seconds} s. Try again later, or use another page.`,
      signal: canceled,
    });
  } catch (error) {
    if (canceled.aborted) throw new Error("Canceled.");
    if (!errnoOf(error)) throw error;

    const cause = messageOf(error) || errnoOf(error);
    throw new Error(`Could not fetch ${url.href}: ${cause}. Check the URL, or try again later.`);
  } finally {
    finished.abort();
  }
}

function parseWebUrl(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url?.protocol === "http:" || url?.protocol === "https:") return url;

  throw new Error(
    `${text.slice(0, 200)} is not an http or https URL. Give one that is; for a file, use read.`,
  );
}

async function followRedirects(
  first: URL,
  network: Network,
  signal: AbortSignal,
): Promise<ToolResult> {
  let url = first;

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await sendRequest(url, network, signal);
    const { statusCode = 0, headers } = response;

    if (REDIRECT_STATUSES.includes(statusCode) && headers.location) {
      response.destroy();
      // Node reads a header's bytes as Latin-1, but servers send UTF-8.
      url = parseWebUrl(Buffer.from(headers.location, "latin1").toString(), url);
      continue;
    }

    const notice = redirects > 0 ? `[Redirected to ${url.href}]\n` : "";
    const text = await readText(response, url, signal);
    if (statusCode < 300) return { text: notice + text };

    const failure = `[The server answered ${statusCode}. Check the URL, or use another page.]\n`;
    return { text: notice + failure + text, error: true };
  }

  throw new Error(`${first.href} redirects more than ${MAX_REDIRECTS} times. Use another page.`);
}

/** Connects only to addresses that were checked, because a second lookup could give others. */
async function sendRequest(
  url: URL,
  network: Network,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const addresses = await findAllowedAddresses(url, network);
  const [first] = addresses;
  if (first === undefined) throw new Error(`${url.hostname} has no address. Check the URL.`);
  signal.throwIfAborted();

  const pinnedLookup: LookupFunction = (_host, { all }, answer) => {
    const checked = addresses.map((address) => ({ address, family: isIP(address) }));
    setImmediate(() => answer(null, all ? checked : first, isIP(first)));
  };
  const get = url.protocol === "https:" ? getHttps : getHttp;
  const options = { agent: false, lookup: pinnedLookup, headers: HEADERS, signal };
  return new Promise((resolve, reject) => get(url, options, resolve).on("error", reject));
}

/** Throws if a host or any of its addresses is not allowed. A refused name is not looked up. */
async function findAllowedAddresses(url: URL, network: Network): Promise<string[]> {
  const { sandboxHosts } = network;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
  if (sandboxHosts && !sandboxHosts.allowsName(host, port)) {
    throw new Error(describeRefusedHost(host, port));
  }

  const addresses = isIP(host) ? [host] : await network.resolve(host);
  const refused = addresses.find(
    (address) => !network.isAllowed(address) && !sandboxHosts?.namesAddress(address, port),
  );
  if (refused === undefined) return addresses;
  if (sandboxHosts) throw new Error(describeRefusedAddress(host, refused, port));

  const advice = "Use a public URL.";
  throw new Error(`${host} is a private address, and web_fetch reads only public pages. ${advice}`);
}

async function readText(response: IncomingMessage, url: URL, signal: AbortSignal): Promise<string> {
  const type = response.headers["content-type"] ?? "";
  const shownType = type.slice(0, 100) || "no type given";
  const notText = `${url.href} is not text (${shownType}). Download it with execute.`;
  if (BINARY_TYPE.test(type)) throw new Error(notText);

  const bytes = await readBody(response);
  const body = decodeBody(bytes.subarray(0, MAX_BODY_BYTES), type);
  if (body.slice(0, 8000).includes("\0")) throw new Error(notText);

  const isHtml = type ? /html/i.test(type) : /^\s*<(!doctype html|html)/i.test(body);
  const content = isHtml ? await htmlToText(body, url, signal) : body;
  const text = content || "[The page has no text. It may need JavaScript.]";
  if (bytes.length <= MAX_BODY_BYTES) return text;

  return `${text}\n[Only the first ${MAX_BODY_BYTES / 2 ** 20} MiB of the page were read.]`;
}

/** Stops a little past `MAX_BODY_BYTES`. */
async function readBody(response: IncomingMessage): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;

  for await (const chunk of decompress(response)) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }

  return Buffer.concat(chunks);
}

function decompress(response: IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(br|(x-)?gzip|deflate)$/.test(encoding)) return response;

  const decompressor =
    encoding === "br"
      ? createBrotliDecompress()
      : createUnzip({ finishFlush: constants.Z_SYNC_FLUSH });
  // An error reaches whoever reads the last stream.
  return pipeline(response, decompressor, () => {});
}

/** Decodes as a browser does: by the byte-order mark, the header, then the page's `<meta>`. */
function decodeBody(body: Buffer, contentType: string): string {
  const encoding = sniffEncoding(body, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1],
    defaultEncoding: "UTF-8",
  });
  return legacyHookDecode(body, encoding);
}
