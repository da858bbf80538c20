// Keeps the focus in place when the control that has it is removed, disabled or hidden, as a chip is by its own click.
// The browser would move it to the top of the page, and a keyboard user would have to start again.

const CONTROLS = ':is(button, input, select, textarea, summary):enabled, [tabindex="0"]';

function isUsable(control: Element): boolean {
  const isShown = control.getClientRects().length > 0 && getComputedStyle(control).visibility === 'visible';
  return isShown && !control.matches(':disabled');
}

/** Returns the picture, or else the first control, in the nearest of the `ancestors` that still has one. */
function heir(ancestors: Element[]): HTMLElement | undefined {
  for (const ancestor of ancestors) {
    const controls = [...ancestor.querySelectorAll<HTMLElement>(CONTROLS)].filter(isUsable);
    const chosen = controls.find((control) => control.matches('canvas')) ?? controls[0];
    if (chosen) return chosen;
  }
  return undefined;
}

export function keepFocus(root: HTMLElement): void {
  /** This is the control that last had the focus, followed by its ancestors. */
  let path: Element[] = [];
  const check = () => {
    const [control, ...ancestors] = path;
    if (!control) return;
    const { activeElement } = root.getRootNode() as ShadowRoot;
    const hasMovedOn = activeElement ? activeElement !== control : document.activeElement !== document.body;
    if (!hasMovedOn && !isUsable(control)) heir(ancestors)?.focus({ preventScroll: true });
    else if (activeElement !== control) path = [];
  };
  root.addEventListener('focusin', (event) => {
    const all = event.composedPath() as Element[];
    path = all.slice(0, all.indexOf(root) + 1);
  });
  for (const type of ['focusout', 'click', 'keyup']) root.addEventListener(type, () => setTimeout(check));
  // `check` measures the page, so it runs only if a change has hit the control.
  new MutationObserver(() => {
    if (path[0] && (!path[0].isConnected || path[0].matches(':disabled'))) check();
  }).observe(root, { subtree: true, childList: true, attributeFilter: ['disabled'] });
}
