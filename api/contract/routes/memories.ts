import * as z from "zod";
import { Count, openEnum } from "../common.ts";
import { operation, pageOf, pageQuery } from "../operation.ts";

const SCOPES = ["project", "system"] as const;
const MemoryScope = z.enum(SCOPES).meta({ id: "MemoryScope" });

const dir = z
  .string()
  .max(4096)
  .optional()
  .describe("A folder of the project. Without it, only `system` is in reach.");
const where = { dir, scope: MemoryScope.optional() };

const identity = {
  name: z.string(),
  scope: openEnum("`system` is seen in every project.", SCOPES),
  path: z.string().describe("Its file, on the server's machine."),
};
const example = {
  name: "release",
  scope: "system",
  path: "/home/me/.config/samagotchi/memories/release.md",
};

const MemoryEntry = z
  .object({
    ...identity,
    bytes: Count,
    date: z.string().optional().describe("The day of its last change."),
    description: z.string(),
    bundle: z.string().optional().describe("The bundle that installed it."),
    overlays: z.array(z.string()).describe("The model keys that it has an overlay for."),
    indexed: z
      .boolean()
      .describe("False for a file without an index line, which the model is not told of."),
    file: z.boolean().describe("False for an index line without a file."),
  })
  .meta({
    id: "MemoryEntry",
    example: {
      ...example,
      bytes: 19,
      description: "How to release",
      overlays: [],
      indexed: true,
      file: true,
    },
  });

const MemoryChange = z
  .object({ ...identity, message: z.string().describe("What was done, with any warning.") })
  .meta({
    id: "MemoryChange",
    example: { ...example, message: "Saved the system memory release." },
  });

export const listMemories = operation({
  id: "listMemories",
  method: "get",
  path: "/v1/memories",
  tag: "memories",
  summary: "List memories",
  description: "The project's first, each scope by name.",
  scope: "read",
  query: z.strictObject({ ...where, ...pageQuery }),
  status: 200,
  response: pageOf("MemoryPage", MemoryEntry),
  problems: ["bad_dir"],
});

export const getMemory = operation({
  id: "getMemory",
  method: "get",
  path: "/v1/memories/{name}",
  tag: "memories",
  summary: "Read a memory",
  description: "Without a `scope`, the project's comes first.",
  scope: "read",
  query: z.strictObject({
    ...where,
    model: z.string().min(1).max(500).optional().describe("Adds this model's overlay."),
  }),
  status: 200,
  response: z
    .object({ ...identity, text: z.string() })
    .meta({ id: "Memory", example: { ...example, text: "Tag, then publish.\n" } }),
  problems: ["bad_dir", "no_model"],
});

export const writeMemory = operation({
  id: "writeMemory",
  method: "post",
  path: "/v1/memories",
  tag: "memories",
  summary: "Save a memory, or its description",
  description:
    "Replaces one of the same name and scope. Sessions that start afterwards have it in their index.",
  scope: "approve",
  body: z
    .strictObject({
      name: z.string().max(1000),
      scope: MemoryScope,
      dir,
      content: z.string().min(1).optional().describe("Markdown, at most 1 MiB."),
      description: z.string().optional().describe("Its line in the index, at most 200 characters."),
      model: z
        .string()
        .min(1)
        .max(500)
        .optional()
        .describe("Saves `content` as this model's overlay."),
    })
    .meta({
      id: "WriteMemoryRequest",
      example: {
        name: "release",
        scope: "system",
        content: "Tag, then publish.\n",
        description: "How to release",
      },
    }),
  status: 200,
  response: MemoryChange,
  problems: ["bad_dir", "no_model", "not_found"],
});

export const removeMemory = operation({
  id: "removeMemory",
  method: "delete",
  path: "/v1/memories/{name}",
  tag: "memories",
  summary: "Move a memory and its overlays to the trash",
  description: "A name that is in both scopes needs a `scope`. A bundle's memory is refused.",
  scope: "approve",
  query: z.strictObject(where),
  status: 200,
  response: MemoryChange,
  problems: ["bad_dir", "ambiguous_id", "conflict"],
});
