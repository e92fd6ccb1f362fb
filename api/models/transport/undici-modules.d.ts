// undici's index loads fetch, WebSocket, caches and mocks, none of which a model request needs.
declare module "undici/lib/dispatcher/agent.js" {
  export { Agent as default } from "undici";
}
