import { openLog } from "../../config/log-file.ts";
import { pathsFor } from "../../config/paths.ts";
import {
  type BootstrapIo,
  type BootstrapOptions,
  type Bootstrapped,
  bootstrap,
} from "./bootstrap.ts";

/** `bootstrap` on this machine's own folders, for the command line. */
export function runBootstrap(
  options: BootstrapOptions,
  io: Omit<BootstrapIo, "paths" | "log">,
): Promise<Bootstrapped> {
  const paths = pathsFor(io.env);
  return bootstrap(options, { ...io, paths, log: openLog(paths, "bootstrap", "warn") });
}
