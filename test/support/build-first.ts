import { execFileSync } from "node:child_process";

/** Tests drive the built `chi`, so it must match the source. */
export default function setup() {
  execFileSync(process.execPath, ["scripts/ready.mjs", "--build"], { stdio: "inherit" });
}
