// The versions and names of what chi stores and exports.

/**
 * The highest `format` in `session.created` that this version reads. A session is written in the
 * lowest that fits it, which `getLogFormat` decides.
 */
export const LOG_FORMAT = 2;

/** The `format` of an exported session. */
export const EXPORT_FORMAT = "chi-session";
