import { Refusal } from "../contract/refusal.ts";
import type { Route } from "./handler.ts";
import { ROUTES } from "./routes.ts";

export interface RouteMatch {
  route: Route;
  params: Record<string, string>;
}

/** Returns every route that serves a path, whatever its method. */
export function findRoutes(path: string): RouteMatch[] {
  const segments = path.split("/");

  return ROUTES.flatMap((route) => {
    const params = matchSegments(route.path.split("/"), segments);
    return params ? [{ route, params }] : [];
  });
}

export function createNoRouteError(): Refusal {
  return new Refusal("not_found", "There is no such route. See /docs.");
}

/** Returns the segments that stand for the template's `{name}`s, still escaped, if all fit. */
function matchSegments(template: string[], segments: string[]): RouteMatch["params"] | undefined {
  if (template.length !== segments.length) return undefined;

  const params: RouteMatch["params"] = {};
  for (const [index, part] of template.entries()) {
    const segment = segments[index];
    if (part.startsWith("{") && segment) params[part.slice(1, -1)] = segment;
    else if (part !== segment) return undefined;
  }
  return params;
}
