import { isWithin } from "../../workspace/folder.ts";
import { SECRET_PATH } from "../../workspace/secret-files.ts";
import type { Action, FileAccess } from "../action.ts";
import type { CallContext } from "../call-context.ts";
import { recursesInto } from "../chi-files.ts";
import { matchesPath } from "./conditions.ts";

/** Folders of keys, in the home folder. */
const SECRET_FOLDERS = [
  ".ssh",
  ".gnupg",
  ".aws",
  ".azure",
  ".kube",
  ".config/gh",
  ".config/gcloud",
  ".password-store",
];

/** A project's own `.npmrc` is ordinary, while the one in the home folder holds tokens. */
const ONLY_IN_HOME =
  /^\/\.(npmrc|cargo\/credentials(\.toml)?|gem\/credentials|docker\/config\.json)$/;

const PUBLIC =
  /\.(pub|example|sample|template|dist|defaults)$|\/(ca|cacert|cert|chain|fullchain|public)\.pem$/i;

function isSecret(access: FileAccess, context: CallContext): boolean {
  if (access.operation === "list" || PUBLIC.test(access.real)) return false;
  if (matchesPath(access, SECRET_PATH)) return true;

  const { home } = context;
  if (isWithin(access.real, home) && ONLY_IN_HOME.test(access.real.slice(home.length))) return true;

  return SECRET_FOLDERS.some((name) => {
    const folder = `${home}/${name}`;
    return (
      isWithin(access.real, folder) ||
      (recursesInto(access.real, access.depth, folder) && context.disk.kind(folder) !== "missing")
    );
  });
}

/** Whether it reads or writes a file that usually holds keys or passwords. */
export function accessesSecret(action: Action, context: CallContext): boolean {
  return action.accesses.some((access) => isSecret(access, context));
}
