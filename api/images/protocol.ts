// How chi talks to its decoder process, dist/image.cjs. A running worker may meet the decoder of a
// newer install, so these shapes only grow.

/** The decoder's one argument, as JSON. The image comes on stdin. */
export interface Job {
  mime: string;
  max_side: number;
  max_bytes: number;
}

export interface Picture {
  mime: "image/png" | "image/jpeg";
  width: number;
  height: number;
}

export interface ConvertedImage extends Picture {
  data: Buffer;
}

/** One line of JSON; after a picture, its bytes follow. */
export type Reply = Picture | { refused: "bad_image" | "too_large"; why: string };

/** The reply has a descriptor of its own, because decoders print to stdout. */
export const REPLY_FD = 3;
