/** Every problem code, with its HTTP status and title. */
export const PROBLEMS = {
  invalid_request: [400, "Invalid request"],
  unauthorized: [401, "Unauthorized"],
  forbidden: [403, "Forbidden"],
  parent_answers_refused: [403, "A parent may not give this answer"],
  parent_continue_refused: [403, "A parent may not continue this turn"],
  not_found: [404, "Not found"],
  method_not_allowed: [405, "Method not allowed"],
  request_timeout: [408, "Request timeout"],
  ambiguous_id: [409, "Ambiguous id"],
  busy: [409, "Session is busy"],
  already_answered: [409, "Question already settled"],
  conflict: [409, "Conflict"],
  unsaved_work: [409, "Worktree holds unsaved work"],
  restart_refused: [409, "Restart refused"],
  damaged: [409, "Session is damaged"],
  newer_format: [409, "Session needs a newer chi"],
  file_changed: [412, "File is not as expected"],
  too_large: [413, "Too large"],
  bad_range: [416, "Range not satisfiable"],
  bad_path: [422, "Unusable path"],
  bad_attachment: [422, "Unknown attachment"],
  bad_image: [422, "Unusable image"],
  no_vision: [422, "Model cannot see images"],
  no_model: [422, "No model"],
  bad_dir: [422, "Unusable folder"],
  bad_config: [422, "Mistake in the configuration"],
  sandbox_unavailable: [422, "Sandbox unavailable"],
  mcp_login_failed: [422, "Sign-in to an MCP server failed"],
  idempotency_mismatch: [422, "Idempotency key reused"],
  queue_full: [429, "Queue is full"],
  internal: [500, "Internal error"],
  unavailable: [503, "Unavailable"],
  storage_full: [507, "Storage is full"],
} as const satisfies Record<string, readonly [number, string]>;

export type ProblemCode = keyof typeof PROBLEMS;

export interface RefusalFields {
  reason?: string;
  ids?: string[];
  session_id?: string;
  turn_id?: string;
  options?: string[];
  obstacles?: string[];
}

/** A Refusal as it travels to another process or thread. */
export interface RefusalData {
  code: ProblemCode;
  detail: string;
  fields: RefusalFields;
}

/** An expected "no": a code for programs, and a sentence that names the cause and the way out. */
export class Refusal extends Error {
  override readonly name = "Refusal";

  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly fields: RefusalFields = {},
  ) {
    super(detail);
  }

  static fromData({ code, detail, fields }: RefusalData): Refusal {
    return new Refusal(code, detail, fields);
  }

  toData(): RefusalData {
    return { code: this.code, detail: this.message, fields: this.fields };
  }
}
