// A program as a user would write it. It is type-checked against the installed package, so each line is a claim.
import { Chi, ChiError, type ChiEvent, type Outcome, type Session } from "chi-sdk";

export async function narrows(chi: Chi): Promise<string> {
  const outcome: Outcome = await chi.ask({ dir: "/srv/app" }, "Run the tests", {
    onQuestion: (q) => q.options[0],
  });
  // @ts-expect-error Only an answer is sure to have a text.
  outcome.text.length;
  if (outcome.status === "question") return outcome.question.text;
  if (outcome.status === "answered") return outcome.text;
  for await (const event of chi.events(outcome.session_id)) {
    // @ts-expect-error Not every event has a call.
    event.call;
    if (event.type === "tool.started") return event.call.name;
    if (event.type === "message.delta") return event.text.slice(event.offset);
  }
  const sent = await chi.send("3f6c", "Again", { wait: 5 });
  return sent.outcome?.status === "answered" ? sent.outcome.text : sent.turn_id;
}

export async function routes(chi: Chi): Promise<unknown[]> {
  const path = { id: "3f6c" };
  const session: Session = await chi.call("patch", "/v1/sessions/{id}", {
    path,
    body: { title: "x" },
  });
  const version: string = (await chi.call("get", "/v1/info")).version;
  const bytes: Uint8Array = await chi.call("get", "/v1/sessions/{id}/images/{image_id}", {
    path: { ...path, image_id: "9f" },
  });
  const nothing: undefined = await chi.call("delete", "/v1/sessions/{id}", { path });
  const found: Array<Session | ChiEvent> = [];
  for await (const item of chi.list("/v1/sessions", { query: { live: true } })) found.push(item);
  for await (const item of chi.list("/v1/sessions/{id}/log", { path })) found.push(item);
  // @ts-expect-error The path parameter is required.
  await chi.call("get", "/v1/sessions/{id}");
  // @ts-expect-error There is no such route.
  await chi.call("post", "/v1/info");
  // @ts-expect-error There is no such field.
  await chi.call("patch", "/v1/sessions/{id}", { path, body: { titel: "x" } });
  // @ts-expect-error This route is no list.
  chi.list("/v1/info");
  const raw: string | undefined = (await chi.raw.GET("/v1/health")).data?.status;
  return [session, version, bytes, nothing, found, raw];
}

export const client = new Chi({ baseUrl: "http://127.0.0.1:4567", token: "t", fetch });
export const reasonOf = (error: unknown) =>
  error instanceof ChiError ? error.problem?.reason : undefined;
