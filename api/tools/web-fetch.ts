import * as z from "zod";
import type { Network } from "./fetch-page.ts";
import { defineTool, type Tool } from "./tool.ts";

/** `network` replaces the address rule, the resolver or the time limit. */
export function webFetchToolOn(network: Partial<Network>): Tool {
  return defineTool({
    name: "web_fetch",
    description: "Fetch a public web page as text.",
    parameters: z.object({ url: z.string().min(1) }),
    parallel: true,
    async run({ url }, { signal }) {
      const { fetchPage } = await import("./fetch-page.ts");
      return fetchPage(url, signal, network);
    },
  });
}

export const webFetchTool: Tool = webFetchToolOn({});
