import * as changeRoutes from "../../contract/routes/changes.ts";
import * as routes from "../../contract/routes/work.ts";
import { openBundle } from "../../service/work/bundle.ts";
import { openMergeBundle, openPatch, readSessionDiff } from "../../service/work/changes.ts";
import type { WorkDownload } from "../../service/work/download.ts";
import { createStreamResponse, getInertHeaders } from "../download.ts";
import { type HttpCall, handle } from "../handler.ts";

/** Proxies allow a response only a few KiB of headers. */
const MAX_LEFT_OUT_CHARACTERS = 2000;

export const getSessionDiff = handle(
  changeRoutes.getSessionDiff,
  async ({ api, params, query }) => {
    const diff = await readSessionDiff(api, params.id, query.path);
    return { session_id: params.id, ...diff };
  },
);

export const getPatch = handle(routes.getPatch, async (call) => {
  const { api, params, query } = call;
  return respond(call, await openPatch(api, params.id, query.turn_id), `${params.id}.patch`);
});

export const getMergeBundle = handle(routes.getMergeBundle, async (call) => {
  const { api, params, query } = call;
  return respond(call, await openMergeBundle(api, params.id, query.turn_id), `${params.id}.bundle`);
});

export const getBundle = handle(routes.getBundle, async (call) => {
  const { api, params, query } = call;

  const haves = query.have ? query.have.split(",") : [];
  return respond(call, await openBundle(api, params.id, haves), `${params.id}.bundle`);
});

function respond(call: HttpCall, work: WorkDownload, fileName: string): Response {
  // This ends the download if its token is revoked, or its client stops reading.
  call.getAbortSignal();

  const headers = {
    ...getInertHeaders(fileName),
    "chi-final": String(work.final),
    ...(work.leftOut.length > 0 && { "chi-left-out": formatLeftOut(work) }),
  };
  return createStreamResponse(work.bytes, headers, { onEnd: work.close });
}

function formatLeftOut({ leftOut }: WorkDownload): string {
  const named = new URLSearchParams();

  for (const [index, { reason, path }] of leftOut.entries()) {
    const length = `${named}&${new URLSearchParams({ [reason]: path })}`.length;
    if (length > MAX_LEFT_OUT_CHARACTERS) {
      named.append("more", String(leftOut.length - index));
      break;
    }
    named.append(reason, path);
  }
  return named.toString();
}
