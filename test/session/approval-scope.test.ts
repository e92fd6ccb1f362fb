import { expect, test } from "vitest";
import { findApprovedScope } from "../../api/session/approval-scope.ts";

const scopeFor = (question, ...options) =>
  findApprovedScope({ kind: "approval", ...question }, { options });

test("an approval's scope comes from the logged question, whatever its labels say", () => {
  const question = { options: ["Einmal", "Allow once", "Deny"], scopes: ["once", "repo"] };

  expect(scopeFor(question, "Einmal")).toBe("once");
  expect(scopeFor(question, "Allow once")).toBe("repo");
  expect(scopeFor(question, "Deny")).toBeUndefined();
  expect(scopeFor(question)).toBeUndefined();
});

test.each([
  ["Allow once", "once"],
  ["Allow for this session", "session"],
  ["Allow in this repository", "repo"],
  ["Allow this rule in this repository", "rule"],
  ["Deny", undefined],
])("in a question that 0.1.0 logged, %s has the scope %s", (label, scope) => {
  expect(scopeFor({ options: [label] }, label)).toBe(scope);
});

test("an answer to another kind of question approves nothing", () => {
  expect(scopeFor({ kind: "question", options: ["Allow once"] }, "Allow once")).toBeUndefined();
});
