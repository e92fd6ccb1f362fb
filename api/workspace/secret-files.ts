// Recognises files that hold credentials, by their names or by how they start.
import { openRegular, readHead } from "../base/regular-file.ts";

/** Files that hold credentials, wherever they are. Guardrails ask before one is used. */
export const SECRET_PATH = new RegExp(
  [
    String.raw`/\.(ssh|gnupg|aws)(/|$)`,
    String.raw`/\.env(\.[^/]+|rc)?$`,
    String.raw`/\.(netrc|pgpass|pypirc|git-credentials|vault-token)$`,
    "/id_(rsa|dsa|ecdsa|ed25519)[^/]*$",
    String.raw`/[^/.][^/]*\.(pem|key|p12|pfx|jks|tfstate)$`,
    String.raw`/(credentials|secrets)\.(json|ya?ml|toml)$`,
    "^/etc/g?shadow$",
    "^/proc/.+/environ$",
  ].join("|"),
  "i",
);

/** Wider than what guardrails ask about, since leaving a file out of a search interrupts nobody. */
const LIKELY_SECRET_PATHS = [
  SECRET_PATH,
  /\.(env|pem|key|ppk|keystore)$/i,
  /\/\.(azure|kube|password-store|config\/(gh|gcloud))\//i,
  /\/(\.npmrc|\.docker\/config\.json|\.(cargo|gem)\/credentials|samagotchi\/remotes\.[a-z]+)$/i,
  /^\/etc\/g?shadow-$/,
];
const HARMLESS_PATH = /\/\.env\.(example|sample|template|dist)$|\.pub$/i;

/** The header followed by key material, unlike source code that only mentions the header. */
const PRIVATE_KEY = new RegExp(
  String.raw`-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])*` +
    String.raw`([\w+/]{40}|Proc-Type:|Version:|Comment:)`,
);
const SEARCHED_BYTES = 16 * 1024;

/** Whether a file is, by its name or by how it starts, one that holds credentials. */
export async function isSecretFile(path: string): Promise<boolean> {
  return hasSecretName(path) || holdsPrivateKey(path);
}

/** As `isSecretFile`, by the name alone. */
export function hasSecretName(path: string): boolean {
  if (HARMLESS_PATH.test(path)) return false;
  return LIKELY_SECRET_PATHS.some((pattern) => pattern.test(path));
}

/** As `isSecretFile`, by the content alone. */
export function startsLikePrivateKey(bytes: Buffer): boolean {
  return PRIVATE_KEY.test(bytes.toString("latin1", 0, SEARCHED_BYTES));
}

async function holdsPrivateKey(path: string): Promise<boolean> {
  // A file that cannot be opened, as when its name is not UTF-8, is judged by its name alone.
  const file = await openRegular(path).catch(() => undefined);
  if (!file) return false;

  try {
    return startsLikePrivateKey(await readHead(file, SEARCHED_BYTES));
  } finally {
    await file.close();
  }
}
