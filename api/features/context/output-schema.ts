import type { Message } from "../../contract/messages.ts";
import type { AnswerReview, Feature } from "../../engine/feature.ts";

const MAX_REPAIRS = 2;
const REPAIR_PREFIX = "Your answer was not accepted: ";
const REPAIR_REQUEST = "Answer again, with only JSON that is valid against the schema.";

function getNoteId(turnId: string): string {
  return `m_schema_${turnId}`;
}

/** Creates the note that tells the model which form a turn's answer must have. */
export function createSchemaNote(turnId: string, schema: object): Message {
  const text =
    "When your work for this request is done, answer with one JSON value and nothing else. " +
    `It must be valid against this JSON Schema:\n${JSON.stringify(schema)}`;
  return { id: getNoteId(turnId), role: "user", kind: "turn_note", text };
}

const INVALID_OUTPUT = {
  status: "failed",
  error: { code: "invalid_output", retryable: true },
} as const;

/** Gives a turn with an `output_schema` an `output` that is valid against it, or fails the turn. */
export function outputSchema(): Feature {
  let hasNote = false;
  let repairs = 0;

  async function reviewText(schema: Record<string, unknown>, text: string): Promise<AnswerReview> {
    const { parseOutput } = await import("./json-schema.ts");
    const parsed = parseOutput(schema, text);
    if ("output" in parsed) return { kind: "accept", ending: parsed };

    if (parsed.mendable && repairs < MAX_REPAIRS) {
      return { kind: "retry", note: `${REPAIR_PREFIX}${parsed.fault}. ${REPAIR_REQUEST}` };
    }

    const detail = `The answer does not meet output_schema: ${parsed.fault}.`;
    return { kind: "accept", ending: { ...INVALID_OUTPUT, detail } };
  }

  return {
    fold(event) {
      if (event.type === "turn.started") {
        hasNote = false;
        repairs = 0;
      }
      if (event.type !== "message.added" || event.message.kind !== "turn_note") return;

      if (event.message.id === getNoteId(event.turn_id ?? "")) hasNote = true;
      else if (event.message.text.startsWith(REPAIR_PREFIX)) repairs++;
    },
    beforeTurn(run) {
      const schema = run.turn.outputSchema;
      if (!schema || hasNote) return;

      const message = createSchemaNote(run.id, schema);
      run.commit([{ type: "message.added", turn_id: run.id, message }]);
    },
    reviewAnswer(run, _reply, { status, text = "" }) {
      const schema = run.turn.outputSchema;
      if (!schema) return undefined;
      if (status !== "answered") return { kind: "accept", ending: INVALID_OUTPUT };
      return reviewText(schema, text);
    },
  };
}
