import * as z from "zod";
import { openEnum } from "./common.ts";

export const ProjectResource = z
  .object({
    kind: openEnum("What the file holds.", ["instructions", "skill", "command", "mcp"]),
    path: z.string(),
    name: z.string().optional().describe("A skill's or a command's name."),
    status: openEnum("Whether sessions use it.", ["loaded", "passed_over"]),
    detail: z.string().optional().describe("Why it was passed over, or what of it is not used."),
  })
  .meta({ id: "ProjectResource", description: "A file of the project's or the user's set-up." });
export type ProjectResource = z.infer<typeof ProjectResource>;

export const ProjectTrust = z
  .object({
    project: z.string().describe("The top of the repository, which stands for its worktrees too."),
    trusted: z.boolean().describe("Whether a person has trusted all that is listed here."),
    digest: z.string().describe("Changes whenever what is listed here does."),
    mcp_file: z.string().optional(),
    mcp_servers: z
      .array(
        z
          .object({
            name: z.string(),
            entry: z.string().describe("As JSON, with what looks like a key hidden."),
          })
          .meta({ id: "ProjectServer" }),
      )
      .describe("The servers of `mcp_file`."),
    outside_files: z
      .array(z.string())
      .describe("Files outside the project that its set-up imports or links to."),
  })
  .meta({
    id: "ProjectTrust",
    description: "What a project asks for that chi does only once a person trusts it.",
    example: {
      project: "/srv/app",
      trusted: false,
      digest: "5f1d3a9c0b7e4d26",
      mcp_file: "/srv/app/.mcp.json",
      mcp_servers: [{ name: "docs", entry: '{"command":"node","args":["docs-server.js"]}' }],
      outside_files: [],
    },
  });
export type ProjectTrust = z.infer<typeof ProjectTrust>;
