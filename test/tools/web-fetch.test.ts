import { once } from "node:events";
import { createServer } from "node:http";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { expect } from "vitest";
import { createWebFetchTool, webFetchTool } from "../../api/tools/web-fetch.ts";
import { test as base } from "./workspace.ts";

// Every name resolves to the test's own server, so no test can reach another address even if a check breaks.
const test = base.extend({
  async site({ ws }, use) {
    const site = { requests: [], answer: (_request, response) => response.end("ok") };
    const server = createServer((request, response) => {
      site.requests.push(request.headers.host + request.url);
      site.answer(request, response);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    site.port = server.address().port;
    site.url = `http://site.test:${site.port}`;
    site.fetch = (network, options, url = site.url) => {
      const tool = createWebFetchTool({
        isAllowed: () => true,
        resolve: async () => ["127.0.0.1"],
        ...network,
      });
      return ws.call(tool, { url }, options);
    };
    site.serve = (headers, body, status = 200) => {
      site.answer = (_request, response) => response.writeHead(status, headers).end(body);
      return site.fetch();
    };
    await use(site);
    server.closeAllConnections();
    server.close();
  },
});
const html = { "content-type": "text/html" };

test("a page becomes readable text", async ({ site }) => {
  const page = `<!doctype html><title>Guide</title><style>p{}</style><script>if (a<b) "<p>no</p>"</script><nav>menu</nav>
    <h2>Set  up</h2><p>Tom &amp; <a href="/next">more</a><!-- no --></p><pre>a\n  b</pre><ul><li>one<li>two</ul>
    <table><tr><td>x<td>y<tr><td>1<td>2</table>`;
  expect((await site.serve(html, page)).text).toBe(
    `# Guide\n\n## Set up\n\nTom & [more](${site.url}/next)\n\na\n  b\n\n * one\n * two\n\nx | y |\n1 | 2 |`,
  );
});

test.for([
  ["JSON", { "content-type": "application/json" }, '{"a":"<b>"}', '{"a":"<b>"}'],
  ["gzip", { "content-encoding": "gzip" }, gzipSync("é"), "é"],
  ["brotli", { "content-encoding": "br" }, brotliCompressSync("é"), "é"],
  ["a charset", { "content-type": "text/plain; charset=ISO-8859-1" }, Buffer.from([0xe9]), "é"],
  ["a charset in the page", html, Buffer.from('<meta charset="koi8-r">\xc4\xc1', "latin1"), "да"],
  ...["windows-1252", "ISO-8859-1", "us-ascii"].map((charset) => [
    `quotes and a euro sign in ${charset}`,
    { "content-type": `text/html; charset=${charset}` },
    Buffer.from([0x93, 0x94, 0x80]),
    "“”€",
  ]),
  [
    "Windows-1252 named in the page",
    html,
    Buffer.from("<meta charset=cp1252>\x93\x94\x80", "latin1"),
    "“”€",
  ],
  [
    "Shift JIS",
    { "content-type": "text/plain; charset=Shift_JIS" },
    Buffer.from([0x82, 0xa0]),
    "あ",
  ],
  [
    "a mark against its header",
    { "content-type": "text/plain; charset=latin1" },
    Buffer.from("\ufeffé", "utf16le"),
    "é",
  ],
  ["a charset in a comment", html, '<!-- <meta charset="koi8-r"> -->é', "é"],
  ["an unknown charset", { "content-type": "text/plain; charset=nope" }, "é", "é"],
  ["no text", html, "<div id=app></div>", expect.stringContaining("JavaScript")],
])("a body with %s is understood", async ([, headers, body, text], { site }) => {
  expect(await site.serve(headers, body)).toEqual({ text });
});

test("a large page loses no words where it is sliced", async ({ site }) => {
  const words = Array.from({ length: 12_000 }, (_, index) => `word${index}`);
  const { text } = await site.serve(
    html,
    words.map((word) => `<p class="a b">${word}</p>`).join(""),
  );
  expect(text.split(/\s+/)).toEqual(words);
});

test("endless nesting does not overflow the stack", async ({ site }) => {
  expect((await site.serve(html, `top${"<div><ul><li>".repeat(8000)}`)).text).toContain("top");
});

test("a failure shows its status and its body", async ({ site }) => {
  expect(await site.serve({}, "gone", 404)).toEqual({
    error: true,
    text: expect.stringMatching(/404.*\ngone$/),
  });
});

test("what is not text, or is broken, is refused", async ({ site }) => {
  await expect(site.serve({ "content-type": "application/pdf" }, "%PDF")).rejects.toThrow(
    "is not text",
  );
  await expect(site.serve({}, "\0\x01")).rejects.toThrow("is not text");
  await expect(site.serve({ "content-encoding": "gzip" }, "plain")).rejects.toThrow(
    "Could not fetch",
  );
  site.answer = (_request, response) => response.write("half", () => response.destroy());
  await expect(site.fetch()).rejects.toThrow("Could not fetch");
});

test("an endless body and a compression bomb stop at the cap", async ({ site }) => {
  const capped = `${"a".repeat(2 * 1024 * 1024)}\n[Only the first 2 MiB of the page were read.]`;
  expect(
    (await site.serve({ "content-encoding": "gzip" }, gzipSync(Buffer.alloc(3e7, "a")))).text ===
      capped,
  ).toBe(true);
  site.answer = (_request, response) => {
    const more = () => response.write("a".repeat(100_000));
    response.on("drain", more);
    more();
  };
  expect((await site.fetch()).text === capped).toBe(true);
});

test("a stalled body or resolver times out, and a cancel stops at once", async ({ site }) => {
  site.answer = (_request, response) => response.write("never ends");
  await expect(site.fetch({ timeoutMs: 50 })).rejects.toThrow("took more than");
  await expect(site.fetch({ timeoutMs: 50, resolve: () => new Promise(() => {}) })).rejects.toThrow(
    "took more than",
  );
  const cancel = new AbortController();
  site.answer = () => cancel.abort();
  await expect(site.fetch({}, { signal: cancel.signal })).rejects.toThrow("Canceled");
});

test("by default a loopback server is refused, by name or by any spelling of its address", async ({
  site,
  ws,
}) => {
  for (const host of ["127.0.0.1", "2130706433", "0x7f.1"]) {
    await expect(ws.call(webFetchTool, { url: `http://${host}:${site.port}` })).rejects.toThrow(
      "private address",
    );
  }
  const named = createWebFetchTool({ resolve: async () => ["127.0.0.1"] });
  await expect(ws.call(named, { url: site.url })).rejects.toThrow("private address");
  expect(site.requests).toEqual([]);
});

test("the address that was checked is the one connected to", async ({ site }) => {
  const asked = [];
  const resolve = async (host) => asked.push(host) && ["127.0.0.1"];
  expect(await site.fetch({ resolve })).toEqual({ text: "ok" });
  expect([asked, site.requests]).toEqual([["site.test"], [`site.test:${site.port}/`]]);
});

test("each redirect is checked again", async ({ site }) => {
  site.answer = ({ url }, response) =>
    response.writeHead(url === "/" ? 302 : 200, { location: "/next" }).end("there");
  expect((await site.fetch()).text).toBe(`[Redirected to ${site.url}/next]\nthere`);
  site.requests.length = 0;
  await expect(site.fetch({ isAllowed: () => site.requests.length === 0 })).rejects.toThrow(
    "private address",
  );
  expect(site.requests).toHaveLength(1);
});

test("other schemes and endless redirects are refused", async ({ site, ws }) => {
  const file = `file://${ws.path("f")}`;
  await expect(site.fetch({}, {}, file)).rejects.toThrow("not an http or https URL");
  await expect(site.serve({ location: file }, "", 302)).rejects.toThrow("not an http or https URL");
  await expect(site.serve({ location: "/" }, "", 302)).rejects.toThrow("more than 5 times");
});

const sandboxed = (...sandbox_hosts) => ({ setup: { sandbox: "workspace", sandbox_hosts } });

test("a sandbox fetches only from its hosts, and looks up no other", async ({ site }) => {
  const lookups = [];
  const resolve = async (host) => {
    lookups.push(host);
    return ["127.0.0.1"];
  };
  const fetch = (...hosts) => site.fetch({ resolve }, sandboxed(...hosts));

  for (const hosts of [[], ["other.test"], ["site.test:1"]]) {
    await expect(fetch(...hosts)).rejects.toThrow(`--allow-host site.test:${site.port}`);
  }
  expect([lookups, site.requests]).toEqual([[], []]);
  expect((await fetch("*.test")).text).toBe("ok");

  const location = `http://other.test:${site.port}/`;
  site.answer = (_request, response) => response.writeHead(302, { location }).end();
  await expect(fetch("site.test")).rejects.toThrow("--allow-host other.test");
  expect(lookups).toEqual(["site.test", "site.test"]);
});

test("a sandbox fetches from a private address only if its hosts name it", async ({ site, ws }) => {
  const url = `http://127.0.0.1:${site.port}/`;
  const fetch = (host) => ws.call(webFetchTool, { url }, sandboxed(host));

  await expect(fetch("*")).rejects.toThrow(`--allow-host 127.0.0.1:${site.port}`);
  expect((await fetch(`127.0.0.1:${site.port}`)).text).toBe("ok");
});
