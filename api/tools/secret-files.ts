import { openRegular, readHead } from "./regular-file.ts";

const SECRET_PATHS = [
  /\/(\.env(\.[^/]*)?|[^/]+\.env|\.envrc)$/i,
  /\/id_(rsa|dsa|ecdsa|ed25519)[^/.]*$/i,
  /\.(pem|key|p12|pfx|ppk|jks|keystore|tfstate)$/i,
  /\/\.(netrc|pgpass|npmrc|pypirc|git-credentials|vault-token)$/i,
  /\/\.(ssh|gnupg|aws|azure|kube|password-store|config\/(gh|gcloud))\//i,
  /\/(credentials|secrets)\.(json|ya?ml|toml)$/i,
  /\/(\.docker\/config\.json|\.(cargo|gem)\/credentials|samagotchi\/remotes\.[a-z]+)$/i,
  /^\/etc\/g?shadow-?$|^\/proc\/.+\/environ$/,
];
const SAMPLE = /\/\.env\.(example|sample|template|dist)$|\.pub$/i;
/** The header followed by key material, unlike source code that only mentions it. */
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----(\s|\\[rn])*([\w+/]{40}|Proc-Type:|Version:|Comment:)/;

function hasSecretName(path: string): boolean {
  return SECRET_PATHS.some((pattern) => pattern.test(path)) && !SAMPLE.test(path);
}

/** Whether a file is, by its name or by how it starts, one that holds credentials. */
export async function isSecretFile(path: string): Promise<boolean> {
  if (hasSecretName(path)) return true;
  // A file that cannot be checked, as when its name is not UTF-8, is judged by its name alone.
  const file = await openRegular(path).catch(() => undefined);
  try {
    return file !== undefined && PRIVATE_KEY.test((await readHead(file, 16 * 1024)).toString("latin1"));
  } finally {
    await file?.close();
  }
}
