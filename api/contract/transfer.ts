/** The largest file that can be imported. It is held in memory while it is checked. */
export const IMPORT_BYTES = 128 * 1024 * 1024;

/** The `format` of an exported session. */
export const EXPORT_FORMAT = "chi-session";
