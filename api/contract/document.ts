import { OpenAPIHono, type RouteConfig } from "@hono/zod-openapi";
import * as z from "zod";
import { getConfinedAccess } from "./confined.ts";
import { Event, eventVariants } from "./event-schemas.ts";
import { describePathParameter, type Operation } from "./operation.ts";
import { OPERATIONS } from "./operations.ts";
import { Problem } from "./problem.ts";
import { PROBLEMS, type ProblemCode } from "./refusal.ts";
import { WEBHOOK_HEADERS, WEBHOOK_REQUESTS } from "./webhooks.ts";

const INTRODUCTION = `Runs long-lived coding-agent sessions on the machine where the code and the model are.

Send \`Authorization: Bearer TOKEN\` (\`chi token\` prints one). Each operation's \`x-scope\` is the least scope that
may call it; scopes are cumulative: \`read\` < \`send\` < \`approve\` < \`admin\`. A confined token
may call only the operations whose \`x-confined\` is true, and only on its own sessions.

A JSON body is parsed whatever its content type says, an absent one is \`{}\`, and an unknown field is a 400.
A URL and its headers may have 16 KiB; more is a 431 with no body.
Only \`OutcomeStatus\` and \`SessionStatus\` are closed sets: expect new fields, codes, reasons and event types.`;

const WEBHOOK_TERMS =
  "Sent to each URL in the config's `webhooks`, signed as Standard Webhooks describes. A session's events come in " +
  "order and at least once: until there is a 2xx answer within 15 seconds, one is sent again, for three days.";

const TAGS: Record<string, string> = {
  server: "The server, its configuration and its models.",
  sessions: "A session is one conversation with an agent, in one folder.",
  turns: "A turn is a message and all that the agent does about it.",
  questions: "Where the agent stops and asks.",
  messages: "The conversation, and what can be added to it.",
  events: "Everything that happens is an event in the session's log.",
  files: "The files of a session's folder, and the work that it has done on them.",
  background: "Work that goes on between turns.",
  schedules: "Jobs that run at set times.",
  mcp: "Signing in to the MCP servers whose tools sessions use.",
  memories: "What the agent remembers across sessions.",
};

/** The path parameters that an operation's answer provides, as OpenAPI's runtime expressions. */
const PROVIDED_PARAMETERS: Record<string, Record<string, string>> = {
  createSession: { id: "$response.body#/session/id" },
  sendTurn: { id: "$response.body#/session_id", turn_id: "$response.body#/turn_id" },
  createSchedule: { id: "$response.body#/id" },
  runSchedule: { id: "$request.path.id", number: "$response.body#/number" },
  uploadImage: { id: "$request.path.id", image_id: "$response.body#/id" },
};

type Link = { operationId: string; parameters: Record<string, string> };

/** Links an operation to each one whose path takes just the parameters that its answer provides. */
function getLinks({ id, path: from }: Operation): Record<string, Link> | undefined {
  const parameters = PROVIDED_PARAMETERS[id];
  if (!parameters) return undefined;

  const provided = Object.keys(parameters).join();
  const next = OPERATIONS.filter(
    ({ path }) =>
      path.match(/(?<=\{)\w+/g)?.join() === provided && getCollection(path) === getCollection(from),
  );
  return Object.fromEntries(
    next.map(({ id: operationId }) => [operationId, { operationId, parameters }]),
  );
}

/** Returns `sessions` for `/v1/sessions/{id}/turns`. */
function getCollection(path: string): string | undefined {
  return path.split("/")[2];
}

/** The problems that an operation declares, after those that its shape implies. */
function getProblemCodes(operation: Operation): ProblemCode[] {
  const { scope, path, method, body, upload, idempotent, problems = [] } = operation;

  const codes: ProblemCode[] = ["invalid_request", "forbidden", "bad_config"];
  if (scope !== "public") codes.push("unauthorized");
  if (path.includes("{")) codes.push("not_found");
  if (path.includes("{id}")) codes.push("ambiguous_id", "damaged", "newer_format");
  if (body ?? upload) codes.push("too_large", "request_timeout");
  if (idempotent) codes.push("idempotency_mismatch");
  if (method !== "get") codes.push("unavailable", "storage_full");

  return [...new Set([...codes, ...problems])];
}

function describeProblems(operation: Operation): RouteConfig["responses"] {
  const responses: RouteConfig["responses"] = {};
  const all = getProblemCodes(operation);
  for (const code of all) {
    const [status, title] = PROBLEMS[code];
    const codes = all.filter((other) => PROBLEMS[other][0] === status);
    responses[status] ??= {
      description: codes.map((other) => `\`${other}\``).join(", "),
      content: {
        "application/problem+json": {
          schema: Problem,
          example: { status, title, code, detail: "…" },
        },
      },
    };
  }
  return responses;
}

const json = (schema: z.ZodType) => ({
  "application/json": { schema, example: schema.meta()?.example },
});
const refTo = (schema: z.ZodType) => ({ $ref: `#/components/schemas/${schema.meta()?.id}` });
const BYTES = { type: "string", format: "binary" } as const;

function describeSuccess({
  response,
  content,
  summary,
}: Operation): RouteConfig["responses"][number] {
  if (response) return { description: summary, content: json(response) };
  if (!content) return { description: "Done." };

  const schema = content.type.startsWith("text/") ? ({ type: "string" } as const) : BYTES;
  const events = content.schema && { "x-event": refTo(content.schema) };
  const last = content.last && { "x-last-event": refTo(content.last) };
  const media = { schema, example: content.example, ...events, ...last };

  // Python's generator skips an answer whose only type is a range such as `image/*`.
  const anyBytes = content.type.endsWith("/*") && { "application/octet-stream": media };
  return { description: summary, content: { ...anyBytes, [content.type]: media } };
}

/** The answers that are no problem: the usual one and, for a range, a part of it. */
function describeSuccesses(operation: Operation): RouteConfig["responses"] {
  const { status, content, responseHeaders } = operation;

  const described = Object.entries(responseHeaders ?? {}).map(([name, description]) => [
    name,
    { description, schema: { type: "string" } },
  ]);
  const headers = responseHeaders && Object.fromEntries(described);
  const whole = { ...describeSuccess(operation), headers, links: getLinks(operation) };

  if (!content?.ranges) return { [status]: whole };
  return { [status]: whole, 206: { ...whole, description: "The range that was asked for." } };
}

function describeHeaders({ scope, idempotent, content, headers = {} }: Operation): z.ZodObject {
  const header = (description: string): z.ZodType => z.string().optional().describe(description);
  return z.object({
    ...Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, header(text)])),
    ...(idempotent && {
      "Idempotency-Key": z
        .string()
        .max(255)
        .optional()
        .describe("A repeat with this key does nothing again, and answers the same."),
    }),
    ...(content?.schema === Event && {
      "Last-Event-ID": header("The `seq` of the last event received."),
    }),
    ...(scope === "send" && {
      "Chi-Actor": z
        .string()
        .regex(/^(parent|person)?$/)
        .optional()
        .describe(
          "`parent` lowers the caller to another agent's rights. `person` changes nothing.",
        ),
    }),
  });
}

function describeRoute(operation: Operation): RouteConfig {
  const { id, method, path, tag, summary, description, scope, query, body, upload } = operation;
  const params = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = ""]) => [
    name,
    z.string().meta({ description: describePathParameter(path, name) }),
  ]);
  const needs = scope === "public" ? "Needs no token." : `Needs the scope \`${scope}\`.`;

  return {
    operationId: id,
    method,
    path,
    tags: [tag],
    summary,
    description: description ? `${description}\n\n${needs}` : needs,
    security: scope === "public" ? [] : [{ bearer: [] }],
    "x-scope": scope,
    "x-confined": scope === "public" || getConfinedAccess(id) !== undefined,
    request: {
      params: z.object(Object.fromEntries(params)),
      query,
      headers: describeHeaders(operation),
      ...(body && { body: { required: !body.safeParse({}).success, content: json(body) } }),
      ...(upload && {
        body: { required: true, content: { "application/octet-stream": { schema: BYTES } } },
      }),
    },
    responses: {
      ...describeSuccesses(operation),
      ...describeProblems(operation),
    },
  };
}

/**
 * The requests that chi itself makes. OpenAPI 3.0 has no `webhooks`, so they go under Redoc's
 * `x-webhooks`.
 */
function describeWebhooks(): object {
  const parameters = Object.entries(WEBHOOK_HEADERS).map(([name, description]) => ({
    name,
    in: "header",
    required: name !== "webhook-signature",
    description,
    schema: { type: "string" },
  }));

  const describe = (body: z.ZodType): object => ({
    tags: ["events"],
    description: WEBHOOK_TERMS,
    security: [],
    parameters,
    requestBody: {
      required: true,
      content: { "application/json": { schema: refTo(body) } },
    },
    responses: {
      "2XX": { description: "Delivered." },
      "4XX": { description: "It is sent again, as after a 5XX." },
    },
  });
  return Object.fromEntries(
    Object.entries(WEBHOOK_REQUESTS).map(([type, { body, ...own }]) => {
      return [type, { post: { ...own, ...describe(body) } }];
    }),
  );
}

/** A schema with no type already allows null, and linters refuse `nullable` on it. */
function withoutBareNullable(this: object, key: string, value: unknown): unknown {
  return key === "nullable" && !("type" in this) ? undefined : value;
}

/**
 * The server takes no integer that JavaScript cannot hold exactly, which is less than an int64 can.
 */
function withIntegerBound(this: object, key: string, value: unknown): unknown {
  const isInteger = key === "schema" && "in" in this && Object(value).type === "integer";
  return isInteger ? { maximum: Number.MAX_SAFE_INTEGER, ...Object(value) } : value;
}

type SchemaObject = Partial<
  Record<"$ref" | "properties" | "required" | "enum" | "nullable", unknown>
>;

/**
 * `Named.describe(…)` comes out as a nameless copy, for which generators make up another type.
 * This turns a field that is such a copy back into a reference.
 */
function createReferenceReviver(
  schemas: Record<string, SchemaObject>,
): (key: string, value: unknown) => unknown {
  const getShape = ({ properties, required, enum: values, nullable }: SchemaObject): string =>
    JSON.stringify([properties, required, values, nullable]);
  const names = new Map(Object.entries(schemas).map(([name, schema]) => [getShape(schema), name]));
  return (key, value) => {
    if (Object.hasOwn(schemas, key) || !(value instanceof Object && "description" in value))
      return value;
    const name = "properties" in value || "enum" in value ? names.get(getShape(value)) : undefined;
    return name
      ? { description: value.description, allOf: [{ $ref: `#/components/schemas/${name}` }] }
      : value;
  };
}

/** The OpenAPI document, as openapi.yaml holds it. */
export function openApiDocument(version: string): object {
  const app = new OpenAPIHono();
  const registry = app.openAPIRegistry;
  registry.registerComponent("securitySchemes", "bearer", { type: "http", scheme: "bearer" });
  for (const operation of OPERATIONS) registry.registerPath(describeRoute(operation));

  const variants = eventVariants();
  const streamed = OPERATIONS.flatMap(({ content }) =>
    [content?.schema ?? [], content?.last ?? []].flat(),
  );
  const extra = new Set([...variants.map(([, , schema]) => schema), ...streamed]);
  const payloads = Object.values(WEBHOOK_REQUESTS).map(({ body }) => body);
  for (const schema of [...extra, ...new Set(payloads)])
    registry.register(String(schema.meta()?.id), schema);

  const document = app.getOpenAPIDocument({
    openapi: "3.0.3",
    info: { title: "chi", version, description: INTRODUCTION, license: { name: "MIT" } },
    servers: [{ url: "http://127.0.0.1:4567" }],
    tags: Object.entries(TAGS).map(([name, description]) => ({ name, description })),
  });

  Object.assign(document.components?.schemas?.Event ?? {}, {
    "x-variants": Object.fromEntries(
      variants.map(([type, name]) => [type, { $ref: `#/components/schemas/${name}` }]),
    ),
  });

  // Without a title, Python's generator would call a nullable `Worker` `WorkerType0`.
  for (const [title, schema] of Object.entries(document.components?.schemas ?? {})) {
    if ("nullable" in schema) Object.assign(schema, { title });
  }

  const whole: typeof document = JSON.parse(
    JSON.stringify({ ...document, "x-webhooks": describeWebhooks() }, withoutBareNullable),
  );
  return JSON.parse(
    JSON.stringify(whole, withIntegerBound),
    createReferenceReviver(whole.components?.schemas ?? {}),
  );
}
