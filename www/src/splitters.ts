// Lets the user drag the borders between panels. Each border sets one length of the grid in panels.css, as a percentage
// of the grid's size.

const KEY_STEP = 2;

/** Returns the distance of the point (x, y) from the edge that this border is measured from, as a percentage. */
function percentAt(splitter: HTMLElement, x: number, y: number): number {
  const grid = (splitter.parentElement ?? splitter).getBoundingClientRect();
  if (splitter.dataset.sets === 'upper') return (100 * (y - grid.top)) / grid.height;
  return (100 * (splitter.dataset.sets === 'side' ? grid.right - x : x - grid.left)) / grid.width;
}

export function enableSplitters(root: HTMLElement, move: (border: string, percent: number) => void): void {
  const moveTo = (splitter: HTMLElement, percent: number) => move(splitter.dataset.sets ?? '', percent);
  const splitterOf = (event: Event) => (event.target as Element).closest<HTMLElement>('.splitter');
  root.addEventListener('pointerdown', (event) => splitterOf(event)?.setPointerCapture(event.pointerId));
  root.addEventListener('pointermove', (event) => {
    const splitter = splitterOf(event);
    if (splitter?.hasPointerCapture(event.pointerId)) moveTo(splitter, percentAt(splitter, event.x, event.y));
  });
  root.addEventListener('keydown', (event) => {
    const splitter = splitterOf(event);
    const step = { ArrowLeft: -KEY_STEP, ArrowUp: -KEY_STEP, ArrowRight: KEY_STEP, ArrowDown: KEY_STEP }[event.key];
    if (!splitter || !step) return;
    const { x, y } = splitter.getBoundingClientRect();
    moveTo(splitter, percentAt(splitter, x, y) + (splitter.dataset.sets === 'side' ? -step : step));
    event.preventDefault();
  });
}
