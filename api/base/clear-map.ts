/**
 * Empties a map that is cleared at many events of a log. V8's `clear` makes a new table even for an
 * empty map, and those tables were a tenth of the time that waking a long session took.
 */
export function clearMap(map: Map<unknown, unknown>): void {
  if (map.size > 0) map.clear();
}
