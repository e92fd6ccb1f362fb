import { test as base } from "vitest";
import { Home, type Served } from "./chi.ts";
import { Client } from "./client.ts";
import { type MockModel, type MockReplyFields, startMockModel } from "./mock-model.ts";
import { ownPort } from "./ports.ts";

/** Each test gets what it names: a mock model, a home that uses it, the built server, and a client of that. */
export const test = base.extend<{ model: MockModel; home: Home; server: Served; api: Client }>({
  async model({}, use) {
    const model = await startMockModel();
    await use(model);
    await model.close();
  },
  async home({ model }, use) {
    const home = new Home(model.url);
    await use(home);
    await home.close();
  },
  server: async ({ home }, use) => use(await home.serve([], await ownPort())),
  api: ({ server, home }, use) => use(new Client(server.url, server.token, home.dir)),
});

/** A reply that calls one tool. */
export const calls = (name: string, args: object = {}): MockReplyFields => ({
  tool_calls: [{ name, arguments: args }],
});

/** A reply that streams its text, then waits for `finish()`. */
export function held(text: string): MockReplyFields & { finish(): void } {
  let finish = () => {};
  const hold = new Promise<void>((resolve) => {
    finish = resolve;
  });
  return { text, hold, finish };
}
