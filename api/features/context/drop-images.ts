import type { Draft } from "../../contract/events.ts";
import { imagesToHide, textWithPlaceholders } from "../../models/protocols/history.ts";
import type { Context, Stubs } from "./context.ts";

/** The break that turns the oldest images into placeholders, before the model layer would do so unlogged. */
export function dropImages(context: Context, max: number): Draft[] {
  const total = context.meter.images;
  if (total <= max) return [];
  const older = context.session.conversation.messages.filter(({ images }) => images?.length);
  let toHide = imagesToHide(total, older.pop()?.images?.length ?? 0, max);
  const stubs: Stubs = new Map();
  for (const message of older) {
    if (toHide <= 0) break;
    toHide -= message.images?.length ?? 0;
    stubs.set(
      message.id,
      textWithPlaceholders({ message, shown: [], reasoning: false, signed: false }),
    );
  }
  return stubs.size > 0 ? [context.rewrite("images", stubs)] : [];
}
