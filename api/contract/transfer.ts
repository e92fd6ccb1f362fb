import { LIMITS } from "./limits.ts";

/** The largest file that can be imported. It is held in memory while it is checked. */
export const IMPORT_BYTES = LIMITS.import_bytes;

/** The `format` of an exported session. */
export const EXPORT_FORMAT = "chi-session";
