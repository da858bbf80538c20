// Dragging the borders between panels. Each sets one length of the grid in panels.css, as a share of the whole.

const KEY_STEP = 2;

/** How far the border lies from the edge that it is measured from, in per cent. */
function shareAt(splitter: HTMLElement, x: number, y: number): number {
  const grid = (splitter.parentElement ?? splitter).getBoundingClientRect();
  if (splitter.dataset.sets === 'upper') return (100 * (y - grid.top)) / grid.height;
  return (100 * (splitter.dataset.sets === 'side' ? grid.right - x : x - grid.left)) / grid.width;
}

function moveTo(splitter: HTMLElement, share: number): void {
  const most = splitter.dataset.sets === 'upper' ? 90 : 48;
  const within = Math.min(most, Math.max(10, share));
  splitter.parentElement?.style.setProperty(`--${splitter.dataset.sets}-length`, `${within}%`);
  splitter.ariaValueNow = String(Math.round(within));
}

export function serveSplitters(root: HTMLElement): void {
  const splitterOf = (event: Event) => (event.target as Element).closest<HTMLElement>('.splitter');
  root.addEventListener('pointerdown', (event) => splitterOf(event)?.setPointerCapture(event.pointerId));
  root.addEventListener('pointermove', (event) => {
    const splitter = splitterOf(event);
    if (splitter?.hasPointerCapture(event.pointerId)) moveTo(splitter, shareAt(splitter, event.x, event.y));
  });
  root.addEventListener('keydown', (event) => {
    const splitter = splitterOf(event);
    const step = { ArrowLeft: -KEY_STEP, ArrowUp: -KEY_STEP, ArrowRight: KEY_STEP, ArrowDown: KEY_STEP }[event.key];
    if (!splitter || !step) return;
    const { x, y } = splitter.getBoundingClientRect();
    moveTo(splitter, shareAt(splitter, x, y) + (splitter.dataset.sets === 'side' ? -step : step));
    event.preventDefault();
  });
}
