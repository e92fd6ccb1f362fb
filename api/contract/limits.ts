const MiB = 1024 * 1024;

/** Input past one of these is refused. `GET /v1/info` lists them. */
export const LIMITS = {
  prompt_bytes: 4 * MiB,
  json_body_bytes: 8 * MiB,
  json_depth: 64,
  metadata_bytes: 16 * 1024,
  note_bytes: 16 * 1024,
  instructions_bytes: 256 * 1024,
  client_tools_bytes: 256 * 1024,
  queued_turns: 1000,
  images_per_turn: 20,
  image_bytes: 50_000_000,
  image_pixels: 100_000_000,
  stored_image_side: 1568,
  stored_image_bytes: 3_750_000,
  files_per_turn: 20,
  file_bytes: 4096 * MiB,
  import_bytes: 128 * MiB,
  wait_seconds: 300,
} as const;

/** The largest file that can be imported. It is held in memory while it is checked. */
export const IMPORT_BYTES = LIMITS.import_bytes;
