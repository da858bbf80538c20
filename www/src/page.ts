// Handles what the whole application does and an embedded figure does not: following its address, remembering the theme,
// and running in an iframe.

import { DOCUMENT_ATTRIBUTES, SETTING_ATTRIBUTES } from './attributes';
import { Desk, type DeskActions } from './desk';
import type { Engine, Theme } from './engine';
import { fromFragment, isLink } from './link';
import { workOffline } from './offline';
import { pageUrl } from './share';
import { tryStorage } from './storage';
import { systemTheme } from './theme';

const THEME = 'loopscope.theme';

export class Page {
  readonly url = pageUrl();
  /** With `?embed` the page is a figure, and its query sets the element's attributes. */
  readonly isFramed = new URLSearchParams(location.search).has('embed');
  /** The course and the manual lie beside our own index.html. A saved page has none. */
  readonly site = document.documentElement.hasAttribute('data-installable') ? './' : undefined;
  /** A figure stores nothing, and has none. */
  readonly desk?: Desk;
  #theme = tryStorage((storage) => storage.getItem(THEME));

  constructor(
    private readonly element: HTMLElement,
    signal: AbortSignal,
    actions: DeskActions & { reload: () => void },
  ) {
    addEventListener('hashchange', actions.reload, { signal });
    if (this.isFramed) {
      this.#becomeFigure(signal);
    } else {
      workOffline();
      this.desk = new Desk(element, signal, actions);
    }
  }

  theme(): Theme {
    return this.#theme === 'light' || this.#theme === 'dark' ? this.#theme : systemTheme();
  }

  chooseTheme(theme: Theme): void {
    this.#theme = theme;
    tryStorage((storage) => storage.setItem(THEME, theme));
  }

  /** Returns the document that the address and the tab's history ask for, if they do. */
  async addressedDocument(rust: Engine): Promise<string | undefined> {
    if (this.desk) return this.desk.resumed(rust);
    return isLink(location.hash) ? rust.compose(await fromFragment(location.hash), {}) : undefined;
  }

  #becomeFigure(signal: AbortSignal): void {
    for (const [name, value] of new URLSearchParams(location.search)) {
      if ([...DOCUMENT_ATTRIBUTES, ...SETTING_ATTRIBUTES].includes(name)) this.element.setAttribute(name, value);
    }
    this.element.toggleAttribute('framed', true);
    this.element.addEventListener(
      'loopscope-attempt',
      ({ detail }) => parent.postMessage({ type: 'loopscope-attempt', ...detail }, '*'),
      { signal },
    );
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
