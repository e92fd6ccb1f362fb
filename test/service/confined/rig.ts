import { expect } from "vitest";

/** Creates a confined token for the project's folder, and returns a client that uses it. */
export async function confine(api, home, flags = [], name = "ci") {
  const args = ["token", "create", name, "--confined", "--dir", home.dir, ...flags];
  const { code, stdout, stderr } = await home.run(args);
  expect(code, stderr).toBe(0);
  return Object.assign(api.as(stdout.trim()), { secret: stdout.trim() });
}

export const results = async (api, id) =>
  (await api.log(id, "tool.finished")).map(({ message }) => message);

export const listIds = async (api, query = "") =>
  (await api.get(`/v1/sessions${query}`)).items.map(({ id }) => id).sort();
