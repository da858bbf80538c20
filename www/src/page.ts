// Handles what the whole application does and an embedded figure does not: opening links, saving the draft, remembering
// the theme, and running in an iframe.

import { DOCUMENT_ATTRIBUTES, SETTING_ATTRIBUTES } from './attributes';
import type { Engine, Theme } from './engine';
import { fromFragment, isLink } from './link';
import { workOffline } from './offline';
import { pageUrl } from './share';
import { systemTheme } from './theme';

const DRAFT = 'loopscope.draft';
const UNSAVED = 'loopscope.unsaved';
const THEME = 'loopscope.theme';

/** Returns `undefined` if `use` throws, since storage is forbidden in a sandboxed frame and may be full anywhere. */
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
        if (state !== null && this.#isShared())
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

  /** Returns the link's document, with any changes that the reader has made to it in this tab. */
  async linkedDocument(): Promise<string | undefined> {
    const edited = (history.state as { loopscope?: string } | null)?.loopscope;
    return edited ?? (isLink(location.hash) ? fromFragment(location.hash) : undefined);
  }

  /** Returns the saved draft, or the opening example if there is no readable draft. */
  draftOrExample(rust: Engine): string {
    const draft = this.isFramed ? undefined : tryStorage((storage) => rust.compose(storage.getItem(DRAFT) ?? '', {}));
    return draft ?? rust.compose('{}', { text: rust.openingText() });
  }

  /** Tells whether the document comes from a link or a saved page, rather than from the user's own draft. */
  #isShared(): boolean {
    return isLink(location.hash) || this.element.hasAttribute('state');
  }

  /**
   * Restores the changes of the last moments before a reload. The browser reads the history entry before `pagehide` can
   * update it, so those changes travel through session storage.
   */
  #recoverUnsaved(): void {
    tryStorage((storage) => {
      const state = storage.getItem(UNSAVED);
      storage.removeItem(UNSAVED);
      const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
      if (state !== null && arrival?.type === 'reload') history.replaceState({ loopscope: state }, '');
    }, 'sessionStorage');
  }

  /**
   * Saves the document as the draft. A shared document goes into this tab's history entry instead, so that opening a
   * link never overwrites the draft.
   */
  #save(): void {
    this.#pendingSave = undefined;
    const { state } = this.element;
    if (state === null) return;
    try {
      if (this.#isShared()) history.replaceState({ loopscope: state }, '');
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
      // Canvas and other LTI learning platforms resize a frame when they get this message.
      parent.postMessage({ subject: 'lti.frameResize', height }, '*');
    });
    sizing.observe(this.element);
    signal.addEventListener('abort', () => sizing.disconnect());
  }
}
