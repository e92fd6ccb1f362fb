export { diff } from "./diff.ts";
export { restore } from "./restore.ts";
export { take } from "./take.ts";
