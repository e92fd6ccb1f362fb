import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export interface MockReplyFields {
  text?: string;
  reasoning?: string;
  /** A string is sent as it is, so that it can be broken JSON. */
  tool_calls?: { name: string; arguments?: object | string }[];
  /** Under chi's names or OpenAI's. Without it, four bytes of the request count as a token. */
  usage?: Record<string, unknown>;
  finish?: "stop" | "length" | "refusal";
  /** Answers with this HTTP status and `body` instead of a stream. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  /** Sends the reasoning and text, then finishes when this resolves. */
  hold?: Promise<unknown>;
  /** Sends the reasoning and text, and never finishes. */
  hang?: boolean;
  /** Sends the reasoning and text, then closes the connection. */
  drop?: boolean;
}
export type MockReply = string | MockReplyFields;

// biome-ignore lint/suspicious/noExplicitAny: tests look freely into what was sent
export type MockRequest = Record<string, any>;
export type Responder = (body: MockRequest) => MockReply | Promise<MockReply>;

export interface MockOptions {
  /** False keeps no requests, for long runs. */
  keepRequests?: boolean;
  /** What `/v1/models` lists. */
  models?: string[];
  /** With either of these the server answers `/props`, as llama.cpp does. */
  window?: number;
  vision?: boolean;
}

export interface MockModel {
  /** Ends in `/v1`. Serves `api: openai`, `llama_cpp` and `anthropic`. The model `responses` takes only that API. */
  url: string;
  /** The parsed body of each chat request. */
  requests: MockRequest[];
  /** The headers of each of `requests`. */
  headers: IncomingHttpHeaders[];
  /** Replies for the next requests, in order. They come before the responder. */
  queue(...replies: MockReply[]): void;
  /** Answers every request for which nothing is queued. */
  respond(responder: Responder): void;
  /** The next chat request to arrive after this call. */
  nextRequest(): Promise<MockRequest>;
  /** Resolves when a client next hangs up on an unfinished reply. */
  nextAbort(): Promise<void>;
  close(): Promise<void>;
}

interface Counts {
  input: number;
  output: number;
  cached: number;
}

/** A reply's frames: those sent before a hold, and those after. */
type Frames = [head: string, tail: string];

const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
const event = (type: string, fields: object): string =>
  `event: ${type}\n${data({ type, ...fields })}`;
const argumentText = (value: object | string = {}): string =>
  typeof value === "string" ? value : JSON.stringify(value);

function openAiFrames(reply: MockReplyFields, counts: Counts): Frames {
  const delta = (fields: object, finish: string | null = null): string =>
    data({ choices: [{ index: 0, delta: fields, finish_reason: finish }] });
  const calls = (reply.tool_calls ?? []).map((call, index) =>
    delta({
      tool_calls: [
        {
          index,
          id: `call_${index}`,
          type: "function",
          function: { name: call.name, arguments: argumentText(call.arguments) },
        },
      ],
    }),
  );
  const finish = reply.finish === "refusal" ? "content_filter" : reply.finish;
  const usage = {
    prompt_tokens: counts.input,
    completion_tokens: counts.output,
    prompt_tokens_details: { cached_tokens: counts.cached },
    ...reply.usage,
  };
  return [
    delta({ role: "assistant", content: null }) +
      (reply.reasoning ? delta({ reasoning_content: reply.reasoning }) : "") +
      (reply.text ? delta({ content: reply.text }) : ""),
    `${calls.join("")}${delta({}, finish ?? (calls.length ? "tool_calls" : "stop"))}${data({ choices: [], usage })}data: [DONE]\n\n`,
  ];
}

function anthropicFrames(reply: MockReplyFields, counts: Counts): Frames {
  let blocks = 0;
  const block = (start: object, ...deltas: object[]): string => {
    const index = blocks++;
    return (
      event("content_block_start", { index, content_block: start }) +
      deltas.map((delta) => event("content_block_delta", { index, delta })).join("") +
      event("content_block_stop", { index })
    );
  };
  const usage = {
    input_tokens: counts.input - counts.cached,
    cache_read_input_tokens: counts.cached,
  };
  let head = event("message_start", { message: { role: "assistant", content: [], usage } });
  if (reply.reasoning) {
    head += block(
      { type: "thinking", thinking: "" },
      { type: "thinking_delta", thinking: reply.reasoning },
      { type: "signature_delta", signature: `signed:${reply.reasoning}` },
    );
  }
  if (reply.text)
    head += block({ type: "text", text: "" }, { type: "text_delta", text: reply.text });
  const calls = (reply.tool_calls ?? []).map((call, index) =>
    block(
      { type: "tool_use", id: `toolu_${index}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: argumentText(call.arguments) },
    ),
  );
  const reason = {
    stop: calls.length ? "tool_use" : "end_turn",
    length: "max_tokens",
    refusal: "refusal",
  };
  const end = {
    delta: { stop_reason: reason[reply.finish ?? "stop"] },
    usage: { output_tokens: counts.output },
  };
  return [head, calls.join("") + event("message_delta", end) + event("message_stop", {})];
}

function responsesFrames(reply: MockReplyFields, counts: Counts): Frames {
  const { reasoning, text, tool_calls = [], finish } = reply;
  const thought = {
    type: "reasoning",
    summary: [{ type: "summary_text", text: reasoning }],
    encrypted_content: `sealed:${reasoning}`,
  };
  const output = [
    ...(reasoning ? [thought] : []),
    ...(text
      ? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }]
      : []),
    ...tool_calls.map(({ name, arguments: given }) => ({
      type: "function_call",
      name,
      arguments: argumentText(given),
    })),
  ];
  const status = finish === "length" ? "incomplete" : "completed";
  const usage = { input_tokens: counts.input, output_tokens: counts.output };
  return [
    event("response.created", { response: { status: "in_progress" } }) +
      (reasoning ? event("response.reasoning_summary_text.delta", { delta: reasoning }) : "") +
      (text ? event("response.output_text.delta", { delta: text }) : ""),
    event(`response.${status}`, { response: { status, output, usage } }),
  ];
}

const FRAMES = {
  "/v1/chat/completions": openAiFrames,
  "/v1/messages": anthropicFrames,
  "/v1/responses": responsesFrames,
};

function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

async function sendReply(
  response: ServerResponse,
  reply: MockReplyFields,
  path: string,
  bytes: number,
): Promise<void> {
  if (reply.status !== undefined || reply.body !== undefined) {
    const body = reply.body ?? { error: { message: "The mock was told to fail." } };
    return sendJson(response, reply.status ?? 200, body, reply.headers);
  }
  const counts = {
    input: Number(reply.usage?.input_tokens ?? reply.usage?.prompt_tokens ?? Math.ceil(bytes / 4)),
    output: Number(
      reply.usage?.output_tokens ??
        reply.usage?.completion_tokens ??
        1 + ((reply.text ?? "").length >> 2),
    ),
    cached: Number(reply.usage?.cached_tokens ?? 0),
  };
  const [head, tail] = FRAMES[path](reply, counts);
  response.writeHead(200, { "content-type": "text/event-stream", ...reply.headers });
  if (reply.drop) response.write(head, () => response.destroy());
  else if (reply.hang) response.write(head);
  else if (reply.hold) {
    response.write(head);
    await reply.hold;
    response.end(tail);
  } else response.end(head + tail);
}

/** A model host on loopback that says what it is told to. */
export async function startMockModel(
  reply: MockReply | Responder = "pong",
  { keepRequests = true, models = ["mock"], window, vision }: MockOptions = {},
): Promise<MockModel> {
  const requests: MockRequest[] = [];
  const headers: IncomingHttpHeaders[] = [];
  const queued: MockReply[] = [];
  const awaitingRequest: ((body: MockRequest) => void)[] = [];
  const awaitingAbort: (() => void)[] = [];
  let responder: Responder = typeof reply === "function" ? reply : () => reply;

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    const path = request.url ?? "";
    if (request.method === "GET" && path === "/v1/models") {
      return sendJson(response, 200, {
        object: "list",
        data: models.map((id) => ({ id, object: "model" })),
      });
    }
    if (path.startsWith("/props") && (window !== undefined || vision !== undefined)) {
      return sendJson(response, 200, {
        default_generation_settings: { n_ctx: window },
        modalities: { vision },
      });
    }
    if (!Object.hasOwn(FRAMES, path)) {
      return sendJson(response, 404, { error: { message: "Not found" } });
    }
    response.on("close", () => {
      if (!response.writableEnded) for (const resolve of awaitingAbort.splice(0)) resolve();
    });
    const chunks: Buffer[] = [];
    request.on("data", (chunk) => chunks.push(chunk));
    request.on("end", async () => {
      try {
        const bytes = Buffer.concat(chunks);
        const body = JSON.parse(bytes.toString());
        if (body.model === "responses" && path !== "/v1/responses") {
          return sendJson(response, 400, {
            error: { message: "For this model, use /v1/responses." },
          });
        }
        if (keepRequests) {
          requests.push(body);
          headers.push(request.headers);
        }
        for (const resolve of awaitingRequest.splice(0)) resolve(body);
        const next = queued.shift() ?? (await responder(body));
        await sendReply(
          response,
          typeof next === "string" ? { text: next } : next,
          path,
          bytes.length,
        );
      } catch (error) {
        if (response.headersSent) response.destroy();
        else
          sendJson(response, 400, { error: { message: `The mock's responder failed: ${error}` } });
      }
    });
  });
  server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 });
  await once(server, "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    headers,
    queue: (...replies) => void queued.push(...replies),
    respond: (next) => {
      responder = next;
    },
    nextRequest: () => new Promise((resolve) => awaitingRequest.push(resolve)),
    nextAbort: () => new Promise((resolve) => awaitingAbort.push(resolve)),
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
