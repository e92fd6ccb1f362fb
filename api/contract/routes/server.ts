import * as z from "zod";
import { Count, openEnum } from "../common.ts";
import { LIMITS } from "../limits.ts";
import { Host, Model } from "../models.ts";
import { operation, pageQuery } from "../operation.ts";
import { ProjectResource } from "../project.ts";

const tag = "server";
const host = {
  name: "box",
  url: "http://127.0.0.1:8080/v1",
  api: "openai",
  source: "config",
  models: ["qwen3"],
};

export const getHealth = operation({
  id: "getHealth",
  method: "get",
  path: "/v1/health",
  tag,
  summary: "Check that the server is up",
  scope: "public",
  status: 200,
  response: z.object({ status: z.string() }).meta({ id: "Health", example: { status: "ok" } }),
});

export const getReadiness = operation({
  id: "getReadiness",
  method: "get",
  path: "/v1/ready",
  tag,
  summary: "Check that the server can do new work",
  description:
    "Answers `unavailable`, with `obstacles`, while a worker is frozen, the disk is full or there " +
    "is no Node to start workers with. It takes about three seconds to find a frozen worker.",
  scope: "read",
  status: 200,
  response: z
    .object({ status: z.string() })
    .meta({ id: "Readiness", example: { status: "ready" } }),
  problems: ["unavailable"],
});

export const getInfo = operation({
  id: "getInfo",
  method: "get",
  path: "/v1/info",
  tag,
  summary: "Get the version, features and limits",
  scope: "read",
  status: 200,
  response: z
    .object({
      version: z.string(),
      features: z
        .array(z.string())
        .describe("The `operationId` of each operation that this server has."),
      limits: z
        .object(Object.fromEntries(Object.keys(LIMITS).map((name) => [name, Count])))
        .meta({ id: "Limits" }),
      default_model: z.string().nullable(),
      scope: z.string().describe("The caller's own scope."),
      token: z.string().optional().describe("The name of the caller's token."),
    })
    .meta({
      id: "Info",
      example: {
        version: "0.1.0",
        features: ["sendTurn"],
        limits: LIMITS,
        default_model: "box:qwen3",
        scope: "admin",
        token: "main",
      },
    }),
});

const Setting = z
  .object({
    key: z.string(),
    value: z.string(),
    source: openEnum("Where it comes from.", ["file", "env", "default"]),
  })
  .meta({ id: "Setting" });

export const getSelf = operation({
  id: "getSelf",
  method: "get",
  path: "/v1/self",
  tag,
  summary: "Get the configuration in force and the state of each host",
  scope: "admin",
  query: z.strictObject({
    dir: z.string().max(4096).optional().describe("Also report the set-up of this folder."),
  }),
  problems: ["bad_dir"],
  status: 200,
  response: z
    .object({
      version: z.string(),
      install_dir: z.string(),
      config_file: z.string(),
      config_exists: z.boolean(),
      state_dir: z.string(),
      model: z.string().nullable(),
      model_detail: z
        .string()
        .optional()
        .describe("How the default model was chosen, or why there is none."),
      context_window: Count.optional(),
      settings: z.array(Setting),
      hosts: z.array(Host),
      project_files: z
        .array(ProjectResource)
        .optional()
        .describe("With `dir`: what a new session there loads, and what it passes over."),
      warnings: z.array(z.string()),
    })
    .meta({
      id: "SelfReport",
      example: {
        version: "0.1.0",
        install_dir: "/usr/lib/node_modules/chi",
        config_file: "/home/me/.config/samagotchi/config.yml",
        config_exists: true,
        state_dir: "/home/me/.local/state/chi",
        model: "box:qwen3",
        settings: [{ key: "default.model", value: "box:qwen3", source: "file" }],
        hosts: [host],
        warnings: [],
      },
    }),
});

export const listModels = operation({
  id: "listModels",
  method: "get",
  path: "/v1/models",
  tag,
  summary: "List each host's models",
  scope: "read",
  query: z.strictObject({
    ...pageQuery,
    limit: pageQuery.limit.unwrap().default(1000).describe("The most items to return."),
  }),
  status: 200,
  response: z
    .object({ items: z.array(Model), next_page_token: z.string().nullable(), hosts: z.array(Host) })
    .meta({
      id: "ModelList",
      example: {
        items: [
          {
            id: "box:qwen3",
            host: "box",
            name: "qwen3",
            default: true,
            aliases: [],
            context_window: 32768,
          },
        ],
        next_page_token: null,
        hosts: [host],
      },
    }),
});
