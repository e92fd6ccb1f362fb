import { once } from "node:events";
import { Chi, ChiError } from "chi-sdk";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createHttpTransport } from "../../cli/remotes/http-transport.ts";
import { closedPort } from "../support/ports.ts";
import { hangUp, json, problem, type Step, scriptedServer, stream } from "./scripted-server.ts";

const sent = { session_id: "s", turn_id: "t", delivery: "started" };
const running = { status: "running", session_id: "s", turn_id: "t", cursor: 1 };
const answered = { ...running, status: "answered", text: "done" };
const asking = { ...running, status: "question", question: { id: "q", options: ["Yes", "No"] } };
const event = (seq: number) => `id: ${seq}\nevent: notice\ndata: {"seq":${seq},"text":"é"}\n\n`;
const page =
  (status: number): Step =>
  (response) =>
    response.writeHead(status, { "content-type": "text/html" }).end("<h1>nginx</h1>");

describe.each(["the standard fetch", "node:http"])("over %s", (transport) => {
  async function clientOf(url: string) {
    const fetch =
      transport === "node:http" ? (await createHttpTransport({ name: "x", url })).fetch : undefined;
    return new Chi({ baseUrl: `${url}/chi/`, token: "secret", fetch });
  }

  async function against(...steps: Step[]) {
    const { baseUrl, requests } = await scriptedServer(...steps);
    return { requests, chi: await clientOf(baseUrl) };
  }

  test("a path prefix is kept, and parameters stay parameters", async () => {
    const { chi, requests } = await against(json({}), json({ status: "ok" }));
    await chi.call("get", "/v1/sessions/{id}/wait", {
      path: { id: "a/b?" },
      query: { turn_id: "x&y=z", timeout: 0 },
    });
    expect((await chi.raw.GET("/v1/health")).data).toEqual({ status: "ok" });
    expect(requests.map(({ url }) => url)).toEqual([
      "/chi/v1/sessions/a%2Fb%3F/wait?turn_id=x%26y%3Dz&timeout=0",
      "/chi/v1/health",
    ]);
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([
      "Bearer secret",
      "Bearer secret",
    ]);
    for (const id of ["", ".", ".."]) {
      await expect(chi.call("get", "/v1/sessions/{id}", { path: { id } })).rejects.toMatchObject({
        code: "invalid_request",
      });
    }
  });

  test("a send whose answer is lost is repeated under the same key", async () => {
    const { chi, requests } = await against(
      hangUp,
      page(502),
      problem(503, "unavailable"),
      json(sent),
      json(sent),
    );
    expect(await chi.send("s", "hi")).toEqual(sent);
    await chi.send("s", "hi");
    const keys = requests.map(({ headers }) => headers["idempotency-key"]);
    expect(new Set(keys.slice(0, 4)).size).toBe(1);
    expect(keys[4]).not.toBe(keys[0]);
  });

  test("a server that is unavailable gets five seconds from when it came back, within the patience", async () => {
    const start = Date.now();
    vi.setSystemTime(start);
    onTestFinished(() => void vi.useRealTimers());
    const unavailableAt = (seconds) => (response, request) => {
      vi.setSystemTime(start + seconds * 1000);
      problem(503, "unavailable")(response, request);
    };
    for (const seconds of [
      [30, 34, 35],
      [58, 59, 60],
    ]) {
      vi.setSystemTime(start);
      const { chi, requests } = await against(hangUp, ...seconds.map(unavailableAt));
      await expect(chi.send("s", "hi")).rejects.toMatchObject({ code: "unavailable" });
      expect(requests).toHaveLength(4);
    }
  });

  test("a stream that ends before a refusal is not called an unreachable server", async () => {
    const { chi } = await against(stream(""), problem(404, "not_found"));
    const told = [];
    const options = {
      cursor: 4,
      onEvent() {},
      onConnection: (_, error) => told.push(error.message),
    };
    await expect(chi.wait("s", options)).rejects.toMatchObject({ code: "not_found" });
    expect(told).toEqual([expect.stringMatching(/^The stream from \S+ ended\.$/)]);
  });

  test("a streamed wait that breaks after an ending asks for that turn's outcome", async () => {
    const ending = 'id: 5\ndata: {"seq":5,"type":"turn.ended","turn_id":"t"}\n\n';
    const last = `data: ${JSON.stringify({ type: "outcome", outcome: answered })}\n\n`;
    const { chi, requests } = await against(stream(ending), stream(last));
    expect(await chi.wait("s", { cursor: 4, parent: true, onEvent() {} })).toEqual(answered);
    expect(requests.map(({ url }) => url.split("?")[1])).toEqual(["after=4", "turn_id=t&after=5"]);
    expect(requests[1].headers["chi-actor"]).toBe("parent");
  });

  test("neither a refusal nor a write without a key is repeated", async () => {
    const { chi, requests } = await against(problem(409, "busy"), hangUp);
    const refusal = await chi.send("s", "hi").catch((error) => error);
    expect(refusal).toBeInstanceOf(ChiError);
    expect(refusal).toMatchObject({ code: "busy", status: 409, message: "No: busy." });
    await expect(
      chi.call("post", "/v1/sessions/{id}/fork", { path: { id: "s" } }),
    ).rejects.toMatchObject({
      code: "unreachable",
    });
    expect(requests).toHaveLength(2);
  });

  test("a server that was never there is reported without the long patience", async () => {
    const chi = await clientOf(await closedPort());
    await expect(chi.send("s", "hi", { patience: 3600 })).rejects.toThrow(
      /Cannot reach chi at .*ECONNREFUSED/,
    );
  });

  test.each([200, 302, 404])(
    "another program's page with status %i is a bad_response",
    async (status) => {
      const { chi } = await against(page(status), page(status));
      await expect(chi.call("get", "/v1/info")).rejects.toMatchObject({
        code: "bad_response",
        status,
      });
      await expect(chi.events("s").next()).rejects.toMatchObject({ code: "bad_response" });
    },
  );

  test("a wait goes on in slices of 25 s through an outage, and says so", async () => {
    const { chi, requests } = await against(json(running), hangUp, page(504), json(answered));
    const states: string[] = [];
    expect(
      await chi.wait("s", { turnId: "t", onConnection: (state) => states.push(state) }),
    ).toEqual(answered);
    expect(new Set(requests.map(({ url }) => url))).toEqual(
      new Set(["/chi/v1/sessions/s/wait?turn_id=t&timeout=25"]),
    );
    expect(states).toEqual(["reconnecting", "connected"]);
  });

  test("a wait for no named turn fixes its starting point first", async () => {
    const { chi, requests } = await against(json({ cursor: 7 }), hangUp, json(answered));
    await chi.wait("s");
    expect(requests[2]?.url).toContain("cursor=7");
  });

  test("a wait gives up on an outage after its patience", async () => {
    const { chi } = await against(...Array(20).fill(hangUp));
    await expect(chi.wait("s", { turnId: "t", patience: 0.2 })).rejects.toMatchObject({
      code: "unreachable",
    });
  });

  test("a question that someone else answered first does not end the wait", async () => {
    const steps = [
      json({ ...sent, outcome: asking }),
      problem(409, "already_answered"),
      json(asking),
      json({}),
    ];
    const { chi, requests } = await against(...steps, json(answered));
    const replies = ["Yes", "Maybe"];
    expect(await chi.ask("s", "hi", { onQuestion: () => replies.shift() })).toEqual(answered);
    expect([requests[1]?.body, requests[3]?.body]).toEqual([
      '{"options":["Yes"]}',
      '{"text":"Maybe"}',
    ]);
  });

  test("an abort rejects with its reason and hangs up", async () => {
    const controller = new AbortController();
    let closed;
    const { chi } = await against((response) => {
      closed = once(response, "close");
      controller.abort("enough");
    });
    await expect(chi.wait("s", { turnId: "t", signal: controller.signal })).rejects.toBe("enough");
    await closed;
  });

  test("a list follows its pages, and fetches none ahead", async () => {
    const pages = [
      json({ items: [1, 2], next_page_token: "n" }),
      json({ items: [3], next_page_token: null }),
    ];
    const { chi, requests } = await against(...pages);
    const seen = [];
    for await (const item of chi.list("/v1/sessions", { query: { q: "x" } }))
      seen.push([item, requests.length]);
    expect(seen.join(" ")).toBe("1,1 2,1 3,2");
    expect(requests[1]?.url).toBe("/chi/v1/sessions?q=x&page_token=n");
  });

  test("events resume from Chi-Cursor, and after a cut event", async () => {
    const { chi, requests } = await against(
      stream("", { cursor: 4 }),
      stream(`${event(5)}data: {"type":"message.delta"}\n\n${event(6).slice(0, -5)}`, {
        cursor: 4,
      }),
      stream(event(6)),
      stream(event(7), { end: false }),
    );
    const seen = [];
    for await (const item of chi.events("s", { onConnection: (state) => seen.push(state[0]) })) {
      seen.push("seq" in item ? item.seq : "delta");
      if (seen.at(-1) === 7) break;
    }
    expect(seen.join(" ")).toBe("c r c 5 delta r c 6 r c 7");
    expect(requests.map(({ url }) => url.split("?")[1])).toEqual([
      undefined,
      "after=4",
      "after=5",
      "after=6",
    ]);
  });

  test("events resume after a silence", async () => {
    // Any connection may be given up before its event is read, so each is answered by where it resumes.
    const oneEvent: Step = (response, request) =>
      stream(event(Number(request.url?.split("after=")[1]) + 1), { end: false })(response, request);
    const { chi } = await against(...Array(20).fill(oneEvent));
    const seen = [];
    const onConnection = (state, error) => seen.push(error?.message ?? state);
    for await (const item of chi.events("s", { after: 5, silence: 1, onConnection })) {
      seen.push(item.seq);
      if (item.seq === 7) break;
    }
    expect(seen.filter(Number.isInteger)).toEqual([6, 7]);
    expect(seen.join(" ")).toMatch(/ 6 Cannot reach .*no answer in 1 s.* connected 7$/);
  });

  test.each(["break", "abort"])("a stream hangs up on %s, with no error", async (way) => {
    let closed;
    const { chi } = await against((response, request) => {
      closed = once(response, "close");
      stream(event(1) + event(2), { end: false })(response, request);
    });
    const controller = new AbortController();
    const seen = [];
    for await (const item of chi.changes({ signal: controller.signal })) {
      seen.push(item);
      if (way === "break") break;
      controller.abort();
    }
    await closed;
    expect(seen).toEqual([{ seq: 1, text: "é" }]);
  });

  test("a stream ends with the refusal that meets its return", async () => {
    const { chi } = await against(stream(""), problem(401, "unauthorized"));
    await expect(chi.events("s").next()).rejects.toMatchObject({ code: "unauthorized" });
  });
});

test.for(["localhost:4567", "127.0.0.1:4567", "box.lan"])(
  "the baseUrl %s is told to add a scheme",
  (baseUrl) => {
    expect(() => new Chi({ baseUrl })).toThrow("Add http://");
  },
);
