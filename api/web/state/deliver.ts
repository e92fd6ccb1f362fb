import type { Chi, Schemas } from "chi-sdk";
import type { Outgoing } from "./draft.ts";

/** Uploads a message's images, then sends it. */
export async function deliver(
  chi: Chi,
  id: string,
  { text, files, key }: Outgoing,
  delivery?: Schemas["Delivery"],
): Promise<void> {
  const images: string[] = [];
  for (const file of files)
    images.push((await chi.uploadImage(id, file, { name: file.name.slice(-255) })).id);
  const message = { prompt: text, commands: true, delivery, ...(images.length > 0 && { images }) };
  await chi.send(id, message, { idempotencyKey: key });
}
