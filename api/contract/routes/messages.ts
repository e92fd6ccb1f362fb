import * as z from "zod";
import { AT, Count, SESSION_ID, Time, TURN_ID } from "../common.ts";
import { LIMITS } from "../limits.ts";
import { Image, Message } from "../messages.ts";
import { operation, orderQuery, pageOf, pageQuery } from "../operation.ts";

const tag = "messages";

const SessionMessage = z
  .object({
    ...Message.omit({ host_data: true, settings_hash: true }).shape,
    seq: Count,
    at: Time,
    turn_id: z.string().optional(),
  })
  .meta({
    id: "SessionMessage",
    example: {
      id: "m_41d7",
      role: "assistant",
      text: "All 12 tests pass.",
      seq: 8,
      at: AT,
      turn_id: TURN_ID,
    },
  });

export const listMessages = operation({
  id: "listMessages",
  method: "get",
  path: "/v1/sessions/{id}/messages",
  tag,
  summary: "List the conversation",
  description:
    "Messages that were compacted or forgotten are listed whole. Those of a rolled-back turn are not.",
  scope: "read",
  query: z.strictObject({ ...pageQuery, ...orderQuery }),
  status: 200,
  response: pageOf("MessageList", SessionMessage),
});

export const addNote = operation({
  id: "addNote",
  method: "post",
  path: "/v1/sessions/{id}/notes",
  tag,
  summary: "Leave context for the next turn, without starting one",
  scope: "send",
  body: z
    .strictObject({
      text: z.string().min(1).regex(/\S/, "must not be blank"),
      source: z.string().max(200).optional().describe("Told to the model, such as `ci`."),
    })
    .meta({ id: "NoteRequest", example: { text: "The deploy finished.", source: "ci" } }),
  idempotent: true,
  status: 201,
  response: z
    .object({ id: z.string(), session_id: z.string() })
    .meta({ id: "Note", example: { id: "m_41d7", session_id: SESSION_ID } }),
  problems: ["queue_full"],
});

export const uploadImage = operation({
  id: "uploadImage",
  method: "post",
  path: "/v1/sessions/{id}/images",
  tag,
  summary: "Upload an image for a later message",
  description:
    "PNG, JPEG, GIF, WebP, BMP, TIFF or HEIC, told by content, under any content type or as a multipart file. " +
    "It is turned upright, scaled and converted.",
  scope: "send",
  query: z.strictObject({ name: z.string().max(255).optional().describe("A name to show.") }),
  upload: LIMITS.image_bytes,
  status: 201,
  response: Image,
  problems: ["bad_image", "no_vision"],
});

export const getImage = operation({
  id: "getImage",
  method: "get",
  path: "/v1/sessions/{id}/images/{image_id}",
  tag,
  summary: "Download an image",
  description: "The content type is the image's own.",
  scope: "read",
  status: 200,
  content: { type: "image/*", example: "(the image's bytes)" },
});

export const getOutput = operation({
  id: "getOutput",
  method: "get",
  path: "/v1/sessions/{id}/outputs/{output_id}",
  tag,
  summary: "Download the whole of a tool output that was cut",
  scope: "read",
  status: 200,
  content: { type: "text/plain", example: "PASS test/app.test.js\n" },
});
