export { build } from "./build.ts";
export { install, upgrade } from "./install.ts";
export { recover } from "./recover.ts";
export { list, status } from "./status.ts";
export { uninstall } from "./uninstall.ts";
