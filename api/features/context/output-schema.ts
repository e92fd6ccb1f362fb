import type { Message } from "../../contract/messages.ts";
import type { Feature } from "../../engine/feature.ts";

const MOST_REPAIRS = 2;
const REPAIR = "Your answer was not accepted: ";

const noteId = (turnId: string): string => `m_schema_${turnId}`;

/** Tells a turn's model the form of its answer. */
export function schemaNote(turnId: string, schema: object): Message {
  const text = `When your work for this request is done, answer with one JSON value and nothing else. It must be valid against this JSON Schema:\n${JSON.stringify(schema)}`;
  return { id: noteId(turnId), role: "user", kind: "turn_note", text };
}

/** Makes the `output` of a turn that has an `output_schema` valid against it, or fails the turn. */
export function outputSchema(): Feature {
  let told = false;
  let repairs = 0;
  return {
    fold(event) {
      if (event.type === "turn.started") [told, repairs] = [false, 0];
      if (event.type !== "message.added" || event.message.kind !== "turn_note") return;
      if (event.message.id === noteId(event.turn_id ?? "")) told = true;
      else if (event.message.text.startsWith(REPAIR)) repairs++;
    },
    beforeTurn(run) {
      const schema = run.turn.outputSchema;
      if (schema && !told)
        run.commit([
          { type: "message.added", turn_id: run.id, message: schemaNote(run.id, schema) },
        ]);
    },
    async reviewAnswer({ turn: { outputSchema: schema } }, _reply, { status, text = "" }) {
      if (!schema) return undefined;
      if (status !== "answered") return { ending: { status: "failed" } };
      const { readOutput } = await import("./json-schema.ts");
      const read = readOutput(schema, text);
      if ("output" in read) return { ending: read };
      if (read.mendable && repairs < MOST_REPAIRS) {
        return {
          again: `${REPAIR}${read.fault}. Answer again, with only JSON that is valid against the schema.`,
        };
      }
      return {
        ending: {
          status: "failed",
          detail: `The answer does not meet output_schema: ${read.fault}.`,
        },
      };
    },
  };
}
