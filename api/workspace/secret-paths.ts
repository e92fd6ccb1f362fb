/** Files that hold credentials, wherever they are. */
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
