/**
 * Drops the second click of a double click. The first has changed the page by then, so the second
 * would act on whatever has taken that place, unread. A fold or a toggle stays where it is, and
 * takes every click.
 */
export function dropSecondClicks(): void {
  const drop = (event: MouseEvent): void => {
    if (event.detail <= 1 || !(event.target instanceof Element)) return;

    const control = event.target.closest("a, button");
    if (!control || control.matches("[aria-expanded], [aria-pressed]")) return;

    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", drop, { capture: true });
}
