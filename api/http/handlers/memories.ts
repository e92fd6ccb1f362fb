import * as routes from "../../contract/routes/memories.ts";
import * as memories from "../../service/memories.ts";
import { paginateArray } from "../../service/paging.ts";
import { handle } from "../handler.ts";

export const listMemories = handle(routes.listMemories, ({ api, query }) =>
  paginateArray(memories.listMemories(api, query), query),
);

export const getMemory = handle(routes.getMemory, ({ api, params, query }) =>
  memories.getMemory(api, params.name, query),
);

export const writeMemory = handle(routes.writeMemory, ({ api, body }) =>
  memories.writeMemory(api, body),
);

export const removeMemory = handle(routes.removeMemory, ({ api, params, query }) =>
  memories.removeMemory(api, params.name, query),
);
