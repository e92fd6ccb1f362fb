import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";

/** A page ends early once it holds this much, so that a few huge items cannot make a huge answer. */
const PAGE_BYTES = 8 * 1024 * 1024;

export interface Paging {
  limit: number;
  page_token?: string;
  order?: "asc" | "desc";
}

export function badPageToken(): Refusal {
  return new Refusal(
    "invalid_request",
    "`page_token` must be the `next_page_token` of an earlier page.",
  );
}

/**
 * A page of a list that grows only at its end, so that an index stays a good token.
 * `bytesAt` weighs an item before it is read.
 */
export function pageByIndex<Item>(
  range: { from?: number; length: number },
  { limit, page_token, order }: Paging,
  itemAt: (index: number) => Item | undefined,
  bytesAt: (index: number) => number = () => 0,
): Page<Item> {
  const { from = 0, length } = range;
  if (page_token && !/^\d{1,15}$/.test(page_token)) throw badPageToken();
  const step = order === "desc" ? -1 : 1;
  const first = step > 0 ? from : length - 1;
  let index = page_token
    ? Math.min(Math.max(Number(page_token), from), step > 0 ? length : first)
    : first;
  const within = (): boolean => index >= from && index < length;
  const items: Item[] = [];
  for (let bytes = 0; within() && items.length < limit && bytes < PAGE_BYTES; index += step) {
    const item = itemAt(index);
    if (item !== undefined) items.push(item);
    bytes += bytesAt(index);
  }
  return { items, next_page_token: within() ? String(index) : null };
}

export function pageOfList<Item>(list: readonly Item[], paging: Paging): Page<Item> {
  return pageByIndex(list, paging, (index) => list[index]);
}
