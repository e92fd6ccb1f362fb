// `--remote URL` reaches a server that was never saved, as a CI job does.
import { usageError } from "../failure.ts";
import { type Env, loadTokens } from "../local.ts";
import { parseBaseUrl, type Remote } from "./remote.ts";

/** Returns the base URL. A refusal does not repeat the address, which may hold a password. */
export function parseRemoteUrl(address: string): string {
  const url = parseBaseUrl(address);
  if (url) return url;

  throw usageError(
    "A remote's URL must be http(s), with no password, query or fragment. " +
      "Its token goes in CHI_TOKEN.",
  );
}

/** Returns the remote at this URL, with the token in CHI_TOKEN. */
export async function createUrlRemote(env: Env, url: string): Promise<Remote> {
  if (!env.CHI_TOKEN?.trim()) return { name: url, url };

  const { readTokenFile } = await loadTokens();
  return { name: url, url, token: readTokenFile(env.CHI_TOKEN, "CHI_TOKEN") };
}
