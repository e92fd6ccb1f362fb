import { readFileSync } from "node:fs";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";

/** The build's copy of openapi.yaml, which loads faster. */
export const contract = JSON.parse(readFileSync("dist/docs/openapi.json", "utf8"));

// Stricter than the contract: a field that it does not declare is a mistake here.
const closed = JSON.parse(JSON.stringify(contract.components), (_key, value) =>
  value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value,
);
const ajv = addFormats(new Ajv({ strict: false })).addSchema({ components: closed }, "contract");

export const operations = Object.entries<object>(contract.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    path,
    method: method.toUpperCase(),
    ...operation,
  })),
);

export function assertSchema(ref: string, value: unknown, where: string): void {
  if (ajv.validate(`contract${ref}`, value)) return;
  throw new Error(
    `${where} is outside the contract: ${JSON.stringify(ajv.errors)}\n${JSON.stringify(value)}`,
  );
}

export function assertEvent(event): void {
  assertSchema("#/components/schemas/Event", event, event.type);
  assertSchema(contract.components.schemas.Event["x-variants"][event.type].$ref, event, event.type);
}

/** Throws unless openapi.yaml declares this answer to this request. */
export function assertResponse(
  method: string,
  path: string,
  response: Response,
  body: unknown,
): void {
  const where = `${response.status} to ${method} ${path}`;
  const operation = operations.find(
    (known) =>
      known.method === method &&
      new RegExp(`^${known.path.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`).test(path),
  );
  if (!operation) {
    assertSchema("#/components/schemas/Problem", body, where);
    return;
  }
  const declared = operation.responses[response.status];
  if (!declared) throw new Error(`${where} is not in the contract: ${JSON.stringify(body)}`);
  if (response.status === 204) return;
  const type = response.headers.get("content-type")?.split(";")[0] ?? "";
  const content = declared.content[type] ?? declared.content[type.replace(/\/.*/, "/*")];
  if (!content) throw new Error(`${where} has the undeclared type ${type}`);
  if (content.schema.$ref) assertSchema(content.schema.$ref, body, where);
  if (!response.ok && !declared.description.includes(`\`${body.code}\``)) {
    throw new Error(`${where} has the undeclared code ${body.code}`);
  }
}
