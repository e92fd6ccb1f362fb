import * as z from "zod";
import type { Env } from "../base/env.ts";

const VARIABLE = /\$\{(\w+)\}/g;

/** One entry of the config's `webhooks`. The server reports a value that it cannot use. */
export const WebhookEntry = z.object({
  url: z.url(),
  secret_env: z.string().optional(),
  secret: z.string().optional(),
  events: z.array(z.string()).optional(),
  format: z.string().optional(),
  headers: z.record(z.string(), z.string()).optional(),
  needs_person: z.boolean().optional(),
  long_turn_seconds: z.number().min(0).optional(),
});
export type WebhookEntry = z.infer<typeof WebhookEntry>;

/** Returns the environment variables that an entry's headers name as `${NAME}`. */
export function listHeaderVariables({ headers = {} }: WebhookEntry): string[] {
  const matches = Object.values(headers).flatMap((value) => [...value.matchAll(VARIABLE)]);
  return matches.map(([, name = ""]) => name);
}

/** Returns an entry's headers by their names in lower case, with their variables filled in. */
export function expandHeaders({ headers = {} }: WebhookEntry, env: Env): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]) => {
    const expanded = value.replace(VARIABLE, (_, variable: string) => env[variable]?.trim() ?? "");
    return [name.toLowerCase(), expanded.trim()];
  });
  return Object.fromEntries(entries);
}
