import * as z from "zod";
import type { Network } from "./fetch-page.ts";
import { defineTool, type Tool } from "./tool.ts";

/** Creates `web_fetch`. `network` replaces its address rule, its resolver or its time limit. */
export function createWebFetchTool(network: Partial<Network>): Tool {
  return defineTool({
    name: "web_fetch",
    description: "Fetch a public web page as text.",
    parameters: z.object({ url: z.string().min(1) }),
    parallel: true,
    async run({ url }, { signal, workspace }) {
      const { fetchPage } = await import("./fetch-page.ts");
      return fetchPage(url, signal, { ...network, sandboxHosts: workspace.sandbox?.hosts });
    },
  });
}

export const webFetchTool: Tool = createWebFetchTool({});
