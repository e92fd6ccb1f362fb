import { SECRET_PATH } from "../../workspace/secret-paths.ts";
import type { Act, Touch } from "../act.ts";
import { sweeps } from "../chi-files.ts";
import { within } from "../disk.ts";
import type { Scene } from "../scene.ts";
import { isNamed } from "./conditions.ts";

const IN_HOME = [
  ".ssh",
  ".gnupg",
  ".aws",
  ".azure",
  ".kube",
  ".config/gh",
  ".config/gcloud",
  ".password-store",
];
const ONLY_IN_HOME =
  /^\/\.(npmrc|cargo\/credentials(\.toml)?|gem\/credentials|docker\/config\.json)$/;

const PUBLIC =
  /\.(pub|example|sample|template|dist|defaults)$|\/(ca|cacert|cert|chain|fullchain|public)\.pem$/i;

function isSecret(touch: Touch, scene: Scene): boolean {
  if (touch.access === "list" || PUBLIC.test(touch.real)) return false;
  if (isNamed(touch, SECRET_PATH)) return true;
  const { home } = scene;
  if (within(touch.real, home) && ONLY_IN_HOME.test(touch.real.slice(home.length))) return true;
  return IN_HOME.some((name) => {
    const folder = `${home}/${name}`;
    return (
      within(touch.real, folder) ||
      (sweeps(touch.real, touch.depth, folder) && scene.disk.kind(folder) !== "missing")
    );
  });
}

export function touchesSecret(act: Act, scene: Scene): boolean {
  return act.touches.some((touch) => isSecret(touch, scene));
}
