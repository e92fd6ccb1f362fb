import { openRegular, readHead } from "../base/regular-file.ts";
import { SECRET_PATH } from "./secret-paths.ts";

/** Wider than what guardrails ask about: leaving a file out of a search interrupts nobody. */
const SECRET_PATHS = [
  SECRET_PATH,
  /\.(env|pem|key|ppk|keystore)$/i,
  /\/\.(azure|kube|password-store|config\/(gh|gcloud))\//i,
  /\/(\.npmrc|\.docker\/config\.json|\.(cargo|gem)\/credentials|samagotchi\/remotes\.[a-z]+)$/i,
  /^\/etc\/g?shadow-$/,
];
const SAMPLE = /\/\.env\.(example|sample|template|dist)$|\.pub$/i;
/** The header followed by key material, unlike source code that only mentions it. */
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])*([\w+/]{40}|Proc-Type:|Version:|Comment:)/;

export function hasSecretName(path: string): boolean {
  return SECRET_PATHS.some((pattern) => pattern.test(path)) && !SAMPLE.test(path);
}

export function startsLikePrivateKey(bytes: Buffer): boolean {
  return PRIVATE_KEY.test(bytes.toString("latin1", 0, 16 * 1024));
}

/** Whether a file is, by its name or by how it starts, one that holds credentials. */
export async function isSecretFile(path: string): Promise<boolean> {
  if (hasSecretName(path)) return true;
  // A file that cannot be checked, as when its name is not UTF-8, is judged by its name alone.
  const file = await openRegular(path).catch(() => undefined);
  try {
    return file !== undefined && startsLikePrivateKey(await readHead(file, 16 * 1024));
  } finally {
    await file?.close();
  }
}
