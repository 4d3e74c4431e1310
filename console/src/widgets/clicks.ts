/** A button often becomes its opposite, or the next step, after a click. The second click of a pair must not press that. */
export function isRepeatedClick(event: MouseEvent): boolean {
  return event.detail > 1;
}
