// What only the whole application does: links, the draft, the chosen theme, and living in an iframe.

import { DOCUMENT_ATTRIBUTES, SETTING_ATTRIBUTES } from './attributes';
import type { Engine, Theme } from './engine';
import { fromFragment, isLink } from './link';
import { workOffline } from './offline';
import { pageUrl } from './share';
import { systemTheme } from './theme';

const DRAFT = 'loopscope.draft';
const UNSAVED = 'loopscope.unsaved';
const THEME = 'loopscope.theme';

/** Storage is missing in a sandboxed frame, and may be full. */
function tryStorage<T>(
  use: (storage: Storage) => T,
  kind: 'localStorage' | 'sessionStorage' = 'localStorage',
): T | undefined {
  try {
    return use(window[kind]);
  } catch {
    return undefined;
  }
}

interface Application extends HTMLElement {
  readonly state: string | null;
}

interface Actions {
  reload: () => void;
  notify: (message: string) => void;
}

export class Page {
  readonly url = pageUrl();
  /** With `?embed` the page is a figure, and its query sets the element's attributes. */
  readonly isFramed = new URLSearchParams(location.search).has('embed');
  #theme = tryStorage((storage) => storage.getItem(THEME));
  #pendingSave?: number;
  #warnedOfLoss = false;

  constructor(
    private readonly element: Application,
    signal: AbortSignal,
    private readonly actions: Actions,
  ) {
    addEventListener('hashchange', actions.reload, { signal });
    if (this.isFramed) {
      this.#becomeFigure(signal);
      return;
    }
    workOffline();
    this.#recoverUnsaved();
    const saveSoon = () => {
      clearTimeout(this.#pendingSave);
      this.#pendingSave = setTimeout(() => this.#save(), 400);
    };
    element.addEventListener('loopscope-change', saveSoon, { signal });
    element.addEventListener('loopscope-select', saveSoon, { signal });
    addEventListener(
      'pagehide',
      () => {
        if (!this.#pendingSave) return;
        this.#save();
        const { state } = element;
        if (state !== null && this.#isBorrowed())
          tryStorage((storage) => storage.setItem(UNSAVED, state), 'sessionStorage');
      },
      { signal },
    );
  }

  theme(): Theme {
    return this.#theme === 'light' || this.#theme === 'dark' ? this.#theme : systemTheme();
  }

  chooseTheme(theme: Theme): void {
    this.#theme = theme;
    tryStorage((storage) => storage.setItem(THEME, theme));
  }

  /** The link's document, or what the reader has made of it in this tab. */
  async linkedDocument(): Promise<string | undefined> {
    const edited = (history.state as { loopscope?: string } | null)?.loopscope;
    return edited ?? (isLink(location.hash) ? fromFragment(location.hash) : undefined);
  }

  /** The draft or, failing that, the opening example. */
  lastResort(rust: Engine): string {
    const draft = this.isFramed ? undefined : tryStorage((storage) => rust.compose(storage.getItem(DRAFT) ?? '', {}));
    return draft ?? rust.compose('{}', { text: rust.openingText() });
  }

  /** Does the document come from a link or a saved page? */
  #isBorrowed(): boolean {
    return isLink(location.hash) || this.element.hasAttribute('state');
  }

  /** A reload takes the history entry as it was before the page could save its last changes. */
  #recoverUnsaved(): void {
    tryStorage((storage) => {
      const state = storage.getItem(UNSAVED);
      storage.removeItem(UNSAVED);
      const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      if (state !== null && arrival?.type === 'reload') history.replaceState({ loopscope: state }, '');
    }, 'sessionStorage');
  }

  /** Work on someone else's document stays in this tab's history entry, where it cannot displace the draft. */
  #save(): void {
    this.#pendingSave = undefined;
    const { state } = this.element;
    if (state === null) return;
    try {
      if (this.#isBorrowed()) history.replaceState({ loopscope: state }, '');
      else localStorage.setItem(DRAFT, state);
    } catch {
      if (!this.#warnedOfLoss) this.actions.notify('The browser would not store this text, so a reload will lose it.');
      this.#warnedOfLoss = true;
    }
  }

  #becomeFigure(signal: AbortSignal): void {
    for (const [name, value] of new URLSearchParams(location.search)) {
      if ([...DOCUMENT_ATTRIBUTES, ...SETTING_ATTRIBUTES].includes(name)) this.element.setAttribute(name, value);
    }
    this.element.toggleAttribute('framed', true);
    const sizing = new ResizeObserver(() => {
      const height = this.element.offsetHeight;
      if (height === 0) return;
      parent.postMessage({ type: 'loopscope-height', height }, '*');
      // The message that Canvas and other LTI platforms resize a frame by.
      parent.postMessage({ subject: 'lti.frameResize', height }, '*');
    });
    sizing.observe(this.element);
    signal.addEventListener('abort', () => sizing.disconnect());
  }
}
