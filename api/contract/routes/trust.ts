import * as z from "zod";
import { operation } from "../operation.ts";
import { ProjectTrust } from "../project.ts";

const path = "/v1/trust";
const tag = "questions";
const dir = z.string().max(4096).describe("A folder of the project, on the server's machine.");

export const getTrust = operation({
  id: "getTrust",
  method: "get",
  path,
  tag,
  summary: "Show what a project asks to be trusted with",
  scope: "approve",
  query: z.strictObject({ dir }),
  status: 200,
  response: ProjectTrust,
  problems: ["bad_dir"],
});

export const trustProject = operation({
  id: "trustProject",
  method: "put",
  path,
  tag,
  summary: "Trust a project's MCP servers and outside files, as they are now",
  description: "Only a person may: a caller that acts as another agent is refused.",
  scope: "approve",
  body: z
    .strictObject({
      dir,
      digest: z
        .string()
        .max(100)
        .optional()
        .describe("The `digest` that the person saw. If it has changed, nothing is trusted."),
    })
    .meta({ id: "TrustRequest", example: { dir: "/srv/app" } }),
  status: 200,
  response: ProjectTrust,
  problems: ["bad_dir", "conflict"],
});

export const revokeTrust = operation({
  id: "revokeTrust",
  method: "delete",
  path,
  tag,
  summary: "Take back all trust in a project",
  scope: "approve",
  query: z.strictObject({ dir }),
  status: 200,
  response: ProjectTrust,
  problems: ["bad_dir"],
});
