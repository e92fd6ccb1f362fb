import type { Page } from "../contract/operation.ts";
import { Refusal } from "../contract/refusal.ts";

/** A page ends early once it holds this much, so that a few huge items make no huge answer. */
const MAX_PAGE_BYTES = 8 * 1024 * 1024;

export interface PageRequest {
  limit: number;
  page_token?: string;
  order?: "asc" | "desc";
}

/** A list that grows only at its end, so that an index stays good as a page token. */
export interface IndexedList<Item> {
  /** The first index to list. The default is 0. */
  start?: number;
  length: number;
  /** Returns undefined for an item that is left out. */
  getItem(index: number): Item | undefined;
  /** The item's stored size. */
  getBytes?(index: number): number;
}

/** Returns one page of a list, and reads only that page's items. */
export function paginate<Item>(list: IndexedList<Item>, request: PageRequest): Page<Item> {
  const { start = 0, length } = list;
  const isInRange = (index: number): boolean => index >= start && index < length;
  const step = request.order === "desc" ? -1 : 1;

  const items: Item[] = [];
  let index = getFirstIndex(start, length, request);
  let bytes = 0;
  while (isInRange(index) && items.length < request.limit && bytes < MAX_PAGE_BYTES) {
    const item = list.getItem(index);
    if (item !== undefined) items.push(item);
    bytes += list.getBytes?.(index) ?? 0;
    index += step;
  }

  return { items, next_page_token: isInRange(index) ? String(index) : null };
}

/** Returns one page of a list that is in memory. */
export function paginateArray<Item>(items: readonly Item[], request: PageRequest): Page<Item> {
  return paginate({ length: items.length, getItem: (index) => items[index] }, request);
}

/** The refusal of a page token that chi did not issue. */
export function createPageTokenError(): Refusal {
  return new Refusal(
    "invalid_request",
    "`page_token` must be the `next_page_token` of an earlier page.",
  );
}

function getFirstIndex(start: number, length: number, { page_token, order }: PageRequest): number {
  const isDescending = order === "desc";
  if (!page_token) return isDescending ? length - 1 : start;
  if (!/^\d{1,15}$/.test(page_token)) throw createPageTokenError();

  const highest = isDescending ? length - 1 : length;
  return Math.min(Math.max(Number(page_token), start), highest);
}
