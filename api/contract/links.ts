import type { Operation } from "./operation.ts";

/** The path parameters that an operation's answer provides, as OpenAPI's runtime expressions. */
const PROVIDED: Record<string, Record<string, string>> = {
  createSession: { id: "$response.body#/session/id" },
  sendTurn: { id: "$response.body#/session_id", turn_id: "$response.body#/turn_id" },
  uploadImage: { id: "$request.path.id", image_id: "$response.body#/id" },
};

type Link = { operationId: string; parameters: Record<string, string> };

/** OpenAPI links to each operation whose path takes just what this one provides. */
export function linksFrom(
  { id }: Operation,
  operations: readonly Operation[],
): Record<string, Link> | undefined {
  const parameters = PROVIDED[id];
  if (!parameters) return undefined;
  const provided = Object.keys(parameters).join();
  const next = operations.filter(({ path }) => path.match(/(?<=\{)\w+/g)?.join() === provided);
  return Object.fromEntries(
    next.map(({ id: operationId }) => [operationId, { operationId, parameters }]),
  );
}
