// `chi/plugin`: the plugin API's types, and an empty module for an import that a compiler leaves in place.
import { copyFileSync, writeFileSync } from "node:fs";

export function addPluginTypes(out) {
  copyFileSync("api/features/plugins/plugin.ts", `${out}/plugin.d.ts`);
  writeFileSync(`${out}/plugin.js`, "export {};\n");
  return [];
}
