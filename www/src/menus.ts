// Positions the popovers of the Rust component `Menu`, and lets the arrow keys move through their buttons.

const MARGIN = 8;

/** Opens the popover towards the larger part of the window, so that its content need not be measured. */
function place(popover: HTMLElement): void {
  const button = popover.previousElementSibling?.getBoundingClientRect();
  if (!button) return;
  const { clientWidth: width } = document.documentElement;
  const opensDown = button.top < innerHeight * 0.6;
  const opensRight = button.left < width / 2;
  const roomAcross = Math.min(360, width - 2 * MARGIN);
  const across = Math.max(
    MARGIN,
    Math.min(opensRight ? button.left : width - button.right, width - roomAcross - MARGIN),
  );
  const along = (opensDown ? button.bottom : innerHeight - button.top) + MARGIN / 2;
  const pixels = (length: number) => `${length}px`;
  Object.assign(popover.style, {
    inset: 'auto',
    [opensRight ? 'left' : 'right']: pixels(across),
    [opensDown ? 'top' : 'bottom']: pixels(along),
    maxWidth: pixels(roomAcross),
    maxHeight: pixels(innerHeight - along - MARGIN),
  });
}

function beforeToggle(event: Event): void {
  const popover = event.target as HTMLElement;
  if (!popover.matches(':popover-open')) place(popover);
  // When a popover closes inside a shadow root, browsers do not return the focus to its button.
  else if (popover.matches(':focus-within'))
    (popover.previousElementSibling as HTMLElement).focus({ preventScroll: true });
}

function moveFocus(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const popover = target.closest('.menu')?.querySelector(':popover-open');
  if (!step || !popover || !target.matches('button')) return;
  const buttons = [...popover.querySelectorAll<HTMLElement>('button:enabled')];
  buttons.at((buttons.indexOf(target) + step) % buttons.length)?.focus();
  event.preventDefault();
}

export function enableMenus(root: HTMLElement): void {
  root.addEventListener('beforetoggle', beforeToggle, true);
  root.addEventListener('keydown', moveFocus);
  root.addEventListener('click', ({ target }) => {
    const choice = (target as Element).closest('[popover] > button, [popover] .closes');
    choice?.closest<HTMLElement>('[popover]')?.hidePopover();
  });
}
