// The keys that work anywhere in an element: Esc, undo and redo. It also keeps used keys away from the host's page.

import type { Mounted } from './engine';

/** Carries out the key's command, and tells whether it has one here. */
function obey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent, target: Element, mounted: Mounted): boolean {
  if (key === 'Escape') {
    // The browser closes a menu and empties a search box by itself.
    const isTaken = target.matches('[type=search]:not(:placeholder-shown)');
    return !isTaken && mounted.escape();
  }
  // A box for a number or a search undoes its own typing.
  if (!(ctrlKey || metaKey) || altKey || target.matches('[type=search], [type=number]')) return false;
  const letter = key.toLowerCase();
  if (letter === 'z' && !shiftKey) mounted.undo();
  else if (letter === 'z' || letter === 'y') mounted.redo();
  else return false;
  return true;
}

/** Stops the key events that a control uses from reaching the host, where they might turn a slide. */
function keepInside(event: Event): void {
  const { key, target, defaultPrevented } = event as KeyboardEvent;
  const controls = [' ', 'Enter'].includes(key) ? 'button, summary, a, ' : '';
  const isUsed = (target as Element).closest(
    `${controls}input, select, textarea, .cm-editor, .menu:has(:popover-open)`,
  );
  if (defaultPrevented || isUsed) event.stopPropagation();
}

/** `ownsPage` also takes the keys that are pressed while nothing has the focus. */
export function enableKeys(
  root: ShadowRoot,
  mounted: () => Mounted | undefined,
  { ownsPage, signal }: { ownsPage: boolean; signal: AbortSignal },
): void {
  const handle = (event: Event) => {
    const running = mounted();
    if (!running || event.defaultPrevented || root.querySelector(':popover-open')) return;
    if (obey(event as KeyboardEvent, event.target as Element, running)) event.preventDefault();
  };
  root.addEventListener('keydown', handle, { signal });
  if (ownsPage) addEventListener('keydown', (event) => event.target === document.body && handle(event), { signal });
  for (const type of ['keydown', 'keypress', 'keyup']) root.addEventListener(type, keepInside, { signal });
  // A browser's Edit menu and a phone's gestures undo without a key.
  root.addEventListener(
    'beforeinput',
    (event) => {
      const { inputType, target } = event as InputEvent;
      if (!inputType.startsWith('history') || (target as Element).matches('input')) return;
      event.preventDefault();
      mounted()?.[inputType === 'historyUndo' ? 'undo' : 'redo']();
    },
    { signal },
  );
}
