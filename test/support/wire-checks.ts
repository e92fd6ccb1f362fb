import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import type { MockRequest } from "./mock-model.ts";

const NAME = /^[\w-]{1,64}$/;
const hasWords = (text: unknown): boolean => typeof text === "string" && /\S/.test(text);
const isObject = (value: unknown): boolean =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const partsOf = (content: unknown): MockRequest[] =>
  Array.isArray(content) ? content : [{ type: "text", text: content }];

function assertWellFormed(body: unknown): void {
  JSON.stringify(body, (key, value) => {
    assert.ok(
      !/\p{Cs}/u.test(typeof value === "string" ? `${key} ${value}` : key),
      `a lone surrogate in ${key}`,
    );
    return value;
  });
}

/** Throws unless OpenAI, llama.cpp and the usual chat templates would all take this Chat Completions request. */
export function assertValidOpenAi(body: MockRequest): void {
  assertWellFormed(body);
  assert.ok(hasWords(body.model), "no model");
  assert.notDeepEqual(body.tools, [], "an empty list of tools");
  const messages: MockRequest[] = body.messages.slice(body.messages[0]?.role === "system" ? 1 : 0);
  assert.equal(messages[0]?.role, "user", "the first message is not the user's");
  assert.notEqual(messages.at(-1)?.role, "assistant", "the last message is the assistant's");
  const ids = new Set<string>();
  let open: string[] = [];
  for (const [index, message] of messages.entries()) {
    const at = `message ${index}`;
    assert.ok(
      ["user", "assistant", "tool"].includes(message.role),
      `${at} has the role ${message.role}`,
    );
    if (message.role === "tool") {
      assert.equal(
        message.tool_call_id,
        open.shift(),
        `${at} is not the result of the next open call`,
      );
      assert.ok(
        partsOf(message.content).every((part) => hasWords(part.text)),
        `${at} is not plain text`,
      );
      continue;
    }
    assert.deepEqual(open, [], `${at} comes before the results of all calls`);
    if (message.role === "user") {
      const parts = partsOf(message.content);
      assert.ok(
        parts.length > 0 && parts.every((part) => hasWords(part.text ?? part.image_url?.url)),
        `${at} is empty`,
      );
      continue;
    }
    assert.notEqual(
      messages[index - 1]?.role,
      "assistant",
      `${at} is a second assistant message in a row`,
    );
    assert.ok(
      message.tool_calls ? message.tool_calls.length > 0 : hasWords(message.content),
      `${at} is empty`,
    );
    open = (message.tool_calls ?? []).map(({ id, function: call }: MockRequest) => {
      if (!message.reasoning_details)
        assert.match(id, /^[a-zA-Z0-9]{9}$/, `${at} has the call id ${id}`);
      assert.ok(!ids.has(id), `${at} repeats the call id ${id}`);
      ids.add(id);
      assert.match(call.name, NAME, `${at} calls ${call.name}`);
      assert.ok(isObject(JSON.parse(call.arguments)), `${at} has arguments that are no object`);
      assertWellFormed(JSON.parse(call.arguments));
      return id;
    });
  }
  assert.deepEqual(open, [], "a call has no result");
}

/** Throws unless Anthropic's Messages API would take this request. */
export function assertValidAnthropic(body: MockRequest): void {
  assertWellFormed(body);
  assert.ok(hasWords(body.model), "no model");
  assert.ok(
    body.max_tokens > (body.thinking?.budget_tokens ?? 0),
    "max_tokens is missing, or within the thinking budget",
  );
  const blocks = [
    ...(body.tools ?? []),
    ...(body.system ?? []),
    ...body.messages.flatMap((m: MockRequest) => m.content),
  ];
  assert.ok(
    blocks.filter((block) => block.cache_control).length <= 4,
    "more than four cache marks",
  );
  assert.equal(body.messages.at(-1)?.role, "user", "the last message is not the user's");
  for (const block of blocks) {
    if (block.type === "text") assert.ok(hasWords(block.text), "an empty text block");
    if (block.type === "thinking")
      assert.ok(block.signature && !block.cache_control, "unsigned or marked thinking");
    if (block.type === "tool_result" && block.is_error)
      assert.ok(block.content.length > 0, "an empty error result");
  }
  const ids = new Set<string>();
  let open: string[] = [];
  for (const [index, { role, content }] of body.messages.entries()) {
    const at = `message ${index}`;
    assert.equal(role, index % 2 === 0 ? "user" : "assistant", `${at} does not alternate`);
    assert.ok(content.length > 0, `${at} is empty`);
    const answered = content.map((block: MockRequest) => block.tool_use_id);
    assert.deepEqual(
      answered.slice(0, open.length),
      open,
      `${at} does not start with the results of the open calls`,
    );
    assert.ok(!answered.slice(open.length).some(Boolean), `${at} has a result with no call`);
    open = content
      .filter((block: MockRequest) => block.type === "tool_use")
      .map(({ id, name, input }: MockRequest) => {
        assert.ok(
          NAME.test(id) && NAME.test(name) && isObject(input),
          `${at} has a malformed call`,
        );
        assert.ok(!ids.has(id), `${at} repeats the call id ${id}`);
        ids.add(id);
        return id;
      });
  }
}

/** Throws unless OpenAI's Responses API would take this request, with nothing stored. */
export function assertValidResponses(body: MockRequest): void {
  assertWellFormed(body);
  assert.ok(hasWords(body.model), "no model");
  assert.equal(body.input[0]?.role, "user", "the first item is not the user's");
  assert.notEqual(body.input.at(-1).role, "assistant", "the last item is the assistant's");
  const ids = new Set<string>();
  const open: string[] = [];
  for (const [index, item] of body.input.entries()) {
    const at = `item ${index}`;
    assert.equal(item.id, undefined, `${at} names a stored item`);
    if (item.type === "function_call") {
      assert.ok(
        NAME.test(item.call_id) && NAME.test(item.name) && isObject(JSON.parse(item.arguments)),
        `${at} is a malformed call`,
      );
      assert.ok(!ids.has(item.call_id), `${at} repeats the call id ${item.call_id}`);
      ids.add(item.call_id);
      open.push(item.call_id);
    } else if (item.type === "function_call_output") {
      assert.equal(item.call_id, open.shift(), `${at} is not the result of the next open call`);
    } else if (item.type === "reasoning") {
      const next = body.input[index + 1];
      assert.ok(item.encrypted_content, `${at} is reasoning with no content`);
      assert.ok(
        next?.role === "assistant" || /^(reasoning|function_call)$/.test(next?.type),
        `${at} is reasoning that leads to nothing`,
      );
    } else {
      assert.equal(item.type, "message", `${at} has the type ${item.type}`);
      assert.ok(
        partsOf(item.content).every((part) => hasWords(part.text ?? part.image_url)),
        `${at} is empty`,
      );
      if (item.role === "user")
        assert.deepEqual(open, [], `${at} comes before the results of all calls`);
    }
  }
  assert.deepEqual(open, [], "a call has no result");
}

/** A request as a host's cache sees it: its model, tools and system prompt, then each part of each message. */
function promptOf({
  model,
  tools,
  instructions,
  system = instructions,
  input,
  messages = input,
}: MockRequest): unknown[] {
  const parts = messages.flatMap(({ content, ...rest }: MockRequest) =>
    partsOf(content).map((part) => ({ ...rest, part })),
  );
  const json = JSON.stringify([model, tools, system, ...parts], (key, value) =>
    key === "cache_control" ? undefined : value,
  );
  return JSON.parse(json);
}

/** Whether `next` starts with all of `previous`, in any wire format. Cache marks may move. */
export function extendsRequest(previous: MockRequest, next: MockRequest): boolean {
  const before = promptOf(previous);
  return isDeepStrictEqual(before, promptOf(next).slice(0, before.length));
}
