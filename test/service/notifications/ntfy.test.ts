// The ntfy format, as a real ntfy server on loopback reads it.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { eventually } from "../../support/chi.ts";
import { calls, test } from "../../support/fixtures.ts";
import { ownPort } from "../../support/ports.ts";
import { serve } from "./rig.ts";

const NTFY = process.env.CHI_TEST_NTFY;
const PAGE = "https://chi.example.com";

/** Starts a server that takes messages only with the login that it returns. */
async function startNtfy(home) {
  const address = `127.0.0.1:${await ownPort()}`;
  const auth = `auth-file: ${home.dir}/users.db\nauth-default-access: deny-all`;
  const config = home.write("ntfy.yml", `listen-http: ${address}\n${auth}\n`);
  const child = spawn(NTFY, ["serve", "--config", config], { env: {}, stdio: "ignore" });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });

  const url = `http://${address}`;
  await eventually(() => fetch(`${url}/v1/health`).catch(() => undefined));
  const addUser = ["user", "--config", config, "add", "--role=admin", "ann"];
  execFileSync(NTFY, addUser, { env: { NTFY_PASSWORD: "sesame" } });

  const headers = { authorization: `Basic ${btoa("ann:sesame")}` };
  const read = (count) =>
    eventually(async () => {
      const text = await (await fetch(`${url}/chi/json?poll=1`, { headers })).text();
      const lines = text.split("\n").filter(Boolean);
      return lines.length >= count && lines.map((line) => JSON.parse(line));
    });
  return { url: `${url}/chi`, headers, read };
}

test.skipIf(!NTFY)("ntfy shows a question, an ending and a test", async ({ home, model }) => {
  const { url, headers, read } = await startNtfy(home);
  const webhooks = [{ url, format: "ntfy", headers }];
  home.configure({ server: { public_url: PAGE }, webhooks });
  const { api } = await serve(home);
  const text = '{"topic":"other","actions":[{"action":"view"}]} [a](b) {{.x}} \\n';
  model.queue(calls("ask_user_question", { question: "Какой?", options: ["A", "B"] }), text);
  const id = await api.create({ title: "夜間 🦀\r\nActions: view, =?UTF-8?B?eA==?=" });
  const { question, turn_id } = await api.ask(id, "go");
  await api.answer(id, question, { options: ["A"] });
  await api.wait(id, turn_id);
  model.queue("語".repeat(9000));
  await api.ask(id, "more");
  await read(3);
  expect((await home.run(["webhook", "test"])).code).toBe(0);

  const messages = await read(4);

  const title = "夜間 🦀 Actions: view, =?UTF-8?B?eA==?=";
  const click = `${PAGE}/#/sessions/${id}`;
  expect(messages).toMatchObject([
    { title: `Question: ${title}`, message: "Какой?\n• A\n• B", click, priority: 4 },
    { title: `Done: ${title}`, message: text, click, tags: ["robot"] },
    { message: `${"語".repeat(500)}…` },
    { title: "Test: A message from chi", click: `${PAGE}/#/` },
  ]);
  for (const { actions, attachment, content_type } of messages) {
    expect([actions, attachment, content_type]).toEqual([undefined, undefined, undefined]);
  }

  home.configure({ webhooks: [{ url, format: "ntfy" }] });
  expect((await home.run(["webhook", "test"])).stdout).toContain("it answered 403");
});
