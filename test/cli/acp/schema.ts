import { createRequire } from "node:module";
import { Ajv2020 } from "ajv/dist/2020.js";

const schema = createRequire(import.meta.url)("@agentclientprotocol/sdk/schema/v1/schema.json");
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(schema, "acp");

function check(value, definition?: string): string[] {
  const validate = ajv.getSchema(definition ? `acp#/$defs/${definition}` : "acp");
  if (validate(value)) return [];
  return [`${JSON.stringify(value).slice(0, 500)}: ${ajv.errorsText(validate.errors)}`];
}

/** The schema's root takes any method as an extension, so a payload is held to its own method's. */
function checkPayload(value, method: string, suffix: RegExp): string[] {
  const name = Object.keys(schema.$defs).find(
    (name) => schema.$defs[name]["x-method"] === method && suffix.test(name),
  );
  return name ? check(value, name) : [`${method} is not in the protocol`];
}

/** Returns how one connection's messages, both sides' in order, break the protocol's schema. */
export function findViolations(messages, isChecked = (_message) => true): string[] {
  // Both sides count their ids from 0. The agent's requests are answered within the client's.
  const openRequests = [];

  return messages.flatMap((message) => {
    const { id, method, params, result, error } = message;

    if (method) {
      if (id !== undefined) openRequests.push(message);
      if (!isChecked(message)) return [];
      return [...check(message), ...checkPayload(params, method, /(Request|Notification)$/)];
    }

    const index = openRequests.findLastIndex(
      (request) => request.id === id && (!message.from || request.from !== message.from),
    );
    const [request] = index < 0 ? [] : openRequests.splice(index, 1);
    if (!isChecked(message)) return [];
    if (error) return [...check(message), ...check(error, "Error")];
    if (!request) return [`${JSON.stringify(message)} responds to nothing`];
    return [...check(message), ...checkPayload(result, request.method, /Response$/)];
  });
}
