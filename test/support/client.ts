import { createParser } from "eventsource-parser";
import { assertEvent, assertResponse, assertSchema } from "./contract-check.ts";

/** Plain HTTP calls to one server. Every answer and event is checked against openapi.yaml. */
export class Client {
  constructor(
    readonly url: string,
    private readonly token: string | undefined,
    private readonly dir: string,
    private readonly headers: Record<string, string> = {},
  ) {}

  /** The same server, as another caller. */
  as(token: string | undefined, headers: Record<string, string> = {}): Client {
    return new Client(this.url, token, this.dir, headers);
  }

  with(headers: Record<string, string>): Client {
    return this.as(this.token, { ...this.headers, ...headers });
  }

  private fetch(path: string, init: RequestInit): Promise<Response> {
    const headers = {
      ...(this.token && { authorization: `Bearer ${this.token}` }),
      ...this.headers,
    };
    return fetch(this.url + path, { ...init, headers });
  }

  /** A string, bytes or a form go as they are. */
  async call(method: string, path: string, given?: unknown) {
    const raw =
      typeof given === "string" || given instanceof Uint8Array || given instanceof FormData;
    const response = await this.fetch(path, { method, body: raw ? given : JSON.stringify(given) });
    const type = response.headers.get("content-type") ?? "";
    const bytes = type.includes("event-stream")
      ? await response.body?.cancel()
      : await response.arrayBuffer();
    const buffer = Buffer.from(bytes ?? []);
    const body = /json$/.test(type) ? JSON.parse(buffer.toString()) : buffer;
    assertResponse(method, path, response, body);
    return { status: response.status, headers: response.headers, body };
  }

  /** The body of a call that must succeed. */
  async ok(method: string, path: string, given?: unknown) {
    const { status, body } = await this.call(method, path, given);
    if (status >= 300) throw new Error(`${method} ${path} gave ${status}: ${JSON.stringify(body)}`);
    return body;
  }

  get(path: string) {
    return this.ok("GET", path);
  }

  /** A new session's id. */
  async create(fields: object = {}): Promise<string> {
    return (await this.ok("POST", "/v1/sessions", { dir: this.dir, ...fields })).session.id;
  }

  session(id: string) {
    return this.get(`/v1/sessions/${id}`);
  }

  send(id: string, prompt: string, fields: object = {}) {
    return this.ok("POST", `/v1/sessions/${id}/turns`, { prompt, ...fields });
  }

  /** Sends, and returns the outcome. */
  async ask(id: string, prompt: string, fields: object = {}) {
    return (await this.ok("POST", `/v1/sessions/${id}/turns?wait=90`, { prompt, ...fields }))
      .outcome;
  }

  command(id: string, prompt: string) {
    return this.ask(id, prompt, { commands: true });
  }

  wait(id: string, turnId: string) {
    return this.get(`/v1/sessions/${id}/wait?turn_id=${turnId}&timeout=90`);
  }

  /** Answers, and returns the next outcome. */
  async answer(id: string, question: { id: string }, answer: object) {
    return (
      await this.ok("POST", `/v1/sessions/${id}/questions/${question.id}/answer?wait=90`, answer)
    ).outcome;
  }

  /** The whole log, or its events of one type. */
  async log(id: string, type?: string) {
    const events = [];
    for (let token = ""; token !== null; ) {
      const page = await this.get(
        `/v1/sessions/${id}/log?limit=1000${token && `&page_token=${token}`}`,
      );
      events.push(...page.items);
      token = page.next_page_token;
    }
    events.forEach(assertEvent);
    return events.filter((event) => !type || event.type === type);
  }

  /** Opens an event stream. `until` returns the first event, seen already or to come, that is of a type or passes a test. */
  async stream(path: string) {
    const hangUp = new AbortController();
    const response = await this.fetch(path, { signal: hangUp.signal });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    const events = [];
    const waiting = new Set<() => void>();
    const parser = createParser({
      onEvent({ data, id, event: type }) {
        const event = JSON.parse(data);
        if (type !== event.type || id !== event.seq?.toString())
          throw new Error(`Bad id or event line for ${data}`);
        if (type === "outcome") assertSchema("#/components/schemas/WaitResult", event, type);
        else if (path.includes("/sessions/")) assertEvent(event);
        events.push(event);
        for (const check of waiting) check();
      },
    });
    const ended = (async () => {
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      const next = () => reader.read().catch(() => ({ done: true }));
      for (let read = await next(); !read.done; read = await next()) parser.feed(read.value);
    })();
    const until = (wanted: string | ((event) => boolean)) =>
      new Promise((resolve, reject) => {
        const check = () => {
          const found = events.find(
            typeof wanted === "string" ? (event) => event.type === wanted : wanted,
          );
          if (found && waiting.delete(check)) resolve(found);
        };
        waiting.add(check);
        check();
        ended.then(() => reject(new Error(`The stream ended before ${wanted}`)), reject);
      });
    return { events, until, ended, headers: response.headers, close: () => hangUp.abort() };
  }

  /** A session's events from the start of its log. */
  events(id: string) {
    return this.stream(`/v1/sessions/${id}/events?after=0`);
  }
}
