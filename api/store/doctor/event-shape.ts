import * as z from "zod";
import { EVENTS, eventBase, type SessionEvent } from "../../contract/events.ts";

const ANY = z.object({ ...eventBase, type: z.string() });
const SCHEMAS = new Map(Object.entries(EVENTS).map(([type, fields]) => [type, ANY.extend(fields)]));

/** The field that is missing or of the wrong type. What a newer version may have added, such as a type, is no fault. */
export function misfitField(event: unknown): string | undefined {
  const type = event instanceof Object && "type" in event ? String(event.type) : "";
  const issue = (SCHEMAS.get(type) ?? ANY)
    .safeParse(event)
    .error?.issues.find(({ code }) => code === "invalid_type");
  return issue && (issue.path.join(".") || "type");
}

export function isEvent(value: unknown): value is SessionEvent & { more?: true } {
  return misfitField(value) === undefined;
}
