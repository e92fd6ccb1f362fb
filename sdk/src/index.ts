export { type AskOptions, Chi, type KeyedOptions } from "./chi.ts";
export { ChiError } from "./chi-error.ts";
export type { ClientTool, ClientToolContext, ClientTools } from "./client-tools.ts";
export type {
  ChiOptions,
  ConnectionState,
  RequestOptions,
} from "./connection.ts";
export type { Download } from "./download.ts";
export type {
  Fetch,
  FetchInit,
  FetchResponse,
  FileContent,
  UploadFetch,
  UploadInit,
} from "./fetch.ts";
export type { RawClient } from "./raw.ts";
export type { Method, RouteInput, RoutePath, RouteResponse } from "./route-types.ts";
export type { components, operations, paths } from "./schema.ts";
export type { StreamOptions } from "./stream.ts";
export type * from "./types.ts";
export type { QuestionHandler, WaitOptions } from "./wait.ts";
