import * as z from "zod";
import { Count, openEnum } from "./common.ts";

export const Model = z
  .object({
    id: z.string().describe("`host:model`, as `model` takes it."),
    host: z.string(),
    name: z.string(),
    default: z.boolean(),
    aliases: z.array(z.string()),
    context_window: Count.optional(),
    vision: z.boolean().optional(),
    reachable: z.boolean().optional(),
  })
  .meta({ id: "Model" });
export type Model = z.infer<typeof Model>;

export const Host = z
  .object({
    name: z.string(),
    url: z.string().optional(),
    api: openEnum("The wire format.", ["llama_cpp", "openai", "anthropic", "script"]),
    source: openEnum("How chi knows of it.", ["config", "discovered", "built_in"]),
    api_key_env: z.string().optional().describe("The name of the variable that holds its key."),
    reachable: z.boolean().optional(),
    detail: z.string().optional().describe("Why it cannot be reached."),
    models: z.array(z.string()),
  })
  .meta({ id: "Host" });
export type Host = z.infer<typeof Host>;
