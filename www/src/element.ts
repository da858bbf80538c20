// The `<loop-scope>` element: a figure in any page or, with the `app` attribute, the whole application.

import styles from 'loopscope:styles';
import {
  DOCUMENT_ATTRIBUTES,
  SETTING_ATTRIBUTES,
  faultsOf,
  heightOf,
  optionsOf,
  textOf,
  viewsOf,
  type Part,
} from './attributes';
import { createEditor } from './editor';
import {
  engine,
  ownSource,
  type Command,
  type Engine,
  type Host,
  type Mounted,
  type Settings,
  type Theme,
} from './engine';
import { acceptDrops, chooseFiles, readFiles, save, savePng } from './files';
import { keepFocus } from './focus';
import { openFullView, standalonePage } from './full-view';
import { enableKeys } from './keys';
import { createLanes } from './lanes';
import { enableMenus } from './menus';
import { Page } from './page';
import { copy, share } from './share';
import * as shelf from './shelf';
import { enableSplitters } from './splitters';
import { themeAround, watchTheme } from './theme';
import { startWorker } from './worker';

const lanes = createLanes(startWorker);

const LEAST_HEIGHT_FOR_CAPTIONS = 460;

let sheet: CSSStyleSheet | undefined;

/** Tells whether controls must fold away. The whole application has more than a figure, and on a phone they wrap. */
function isShort({ width, height }: { width: number; height: number }, embedded: boolean): boolean {
  return height > 0 && height < (embedded ? 360 : 480) + (width <= 480 ? 160 : 0);
}

function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** Node and workers load this script for its API. They have no `HTMLElement`, so the class needs another base there. */
const Base = typeof HTMLElement === 'undefined' ? (Object as unknown as typeof HTMLElement) : HTMLElement;

export class LoopScope extends Base {
  static observedAttributes = ['src', 'state', ...DOCUMENT_ATTRIBUTES, ...SETTING_ATTRIBUTES];

  readonly #root = document.createElement('div');
  /** This is aborted when the element leaves the page, which removes its listeners and observers. */
  #connection?: AbortController;
  #hasStarted = false;
  #rust?: Engine;
  #mounted?: Mounted;
  /** This manages the address, the stored documents and the theme of the whole application. An embedded figure has none. */
  #page?: Page;
  /** This keeps the document while the element is out of the page, so that it resumes if it is put back. */
  #suspendedDocument?: string;
  #notices: string[] = [];
  /** These are the messages about attributes that the reader has closed. */
  #dismissed: string[] = [];
  #size = { width: 0, height: 0 };
  #unanswered = 0;
  /** Changes to the document are chained on this promise, so that they apply in the order in which they were made. */
  #work = Promise.resolve();

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: 'open' });
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(styles);
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root);
    this.#root.className = 'loopscope';
    keepFocus(this.#root);
    enableMenus(this.#root);
    enableSplitters(this.#root, (border, percent) => this.#mounted?.moveBorder(border, percent));
    acceptDrops(this.#root, () => this.#settings().editable && !this.#settings().locksText, this.#open);
  }

  /** The whole document as JSON, in the form that the `state` attribute takes; `null` until the element starts. */
  get state(): string | null {
    return this.#mounted?.document() ?? null;
  }

  connectedCallback(): void {
    if (this.#connection) return;
    const { signal } = (this.#connection = new AbortController());
    // Without this attribute, reveal.js would treat a drag in a picture as a swipe to the next slide.
    this.toggleAttribute('data-prevent-swipe', true);
    if (this.hasAttribute('app')) {
      this.#page = new Page(this, signal, {
        work: () => this.#mounted?.work(),
        document: () => this.state,
        reload: () => this.reset(),
        notify: this.#notify,
        configure: this.#configure,
      });
    }
    enableKeys(this.#root.getRootNode() as ShadowRoot, () => this.#mounted, { ownsPage: Boolean(this.#page), signal });
    const sizing = new ResizeObserver(() => {
      this.#size = { width: this.#root.offsetWidth, height: this.#root.offsetHeight };
      this.#configure();
    });
    sizing.observe(this.#root);
    signal.addEventListener('abort', () => sizing.disconnect());
    this.#configure();
    watchTheme(this, this.#configure, signal);
    const visibility = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        visibility.disconnect();
        this.#start(signal);
      },
      { rootMargin: '200px' },
    );
    if (this.#page) this.#start(signal);
    else visibility.observe(this);
    signal.addEventListener('abort', () => visibility.disconnect());
  }

  disconnectedCallback(): void {
    // Moving an element disconnects and reconnects it at once. Waiting for a microtask lets it keep running then.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connection?.abort();
      this.#suspendedDocument = this.state ?? this.#suspendedDocument;
      this.#mounted?.destroy();
      this.#connection = this.#mounted = undefined;
      this.#hasStarted = false;
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (SETTING_ATTRIBUTES.includes(name)) this.#configure();
    else if (name === 'src' || name === 'state') this.#load((rust) => this.#documentFrom(rust, undefined));
    else this.#load((rust, current) => rust.compose(current, optionsOf(this, [name as Part])), false);
  }

  /** Discards the reader's changes, and loads the document that the attributes and children describe. */
  reset(): void {
    this.#load((rust) => this.#initialDocument(rust));
  }

  #start(signal: AbortSignal): void {
    this.#hasStarted = true;
    lanes.picture.warmUp();
    this.#queue(async (rust) => {
      if (document.readyState === 'loading')
        await new Promise((parsed) => addEventListener('DOMContentLoaded', parsed));
      const start =
        this.#suspendedDocument ??
        (await this.#initialDocument(rust).catch((error: unknown) => {
          const own = this.#page?.desk?.latest(rust);
          this.#notify(
            own ? `${messageOf(error)} What you see instead is your own latest work, or an example.` : error,
          );
          return own ?? rust.compose(null, {});
        }));
      if (signal.aborted) return;
      this.#rust = rust;
      this.#mounted = new rust.Mounted(this.#root, this.#host(), this.#settings(), start);
      this.#page?.desk?.started();
    });
  }

  async #initialDocument(rust: Engine): Promise<string> {
    return this.#documentFrom(rust, await this.#page?.addressedDocument(rust));
  }

  /** Builds the document from the attributes. A document from a link replaces `state`, `src` and the children. */
  async #documentFrom(rust: Engine, linked: string | undefined): Promise<string> {
    const options = optionsOf(this, this.#given());
    if (linked !== undefined) return rust.compose(linked, options);
    const [state, text] = [this.getAttribute('state'), await textOf(this)];
    if (state === null && text === undefined && this.#page)
      return this.#page.desk?.latest(rust) ?? rust.compose(rust.openingDocument(), options);
    let document: string;
    try {
      document = rust.compose(state, { text, ...options });
    } catch (error) {
      if (text === undefined) throw error;
      this.#notify(`The attribute “state” is ignored: ${messageOf(error)}.`);
      document = rust.compose(null, { text, ...options });
    }
    return this.#page?.desk?.shared(rust, document) ?? document;
  }

  #given(): Part[] {
    return DOCUMENT_ATTRIBUTES.filter((name) => this.hasAttribute(name));
  }

  #load(make: (rust: Engine, current: string) => string | Promise<string>, isOtherWork = true): void {
    this.#suspendedDocument = undefined;
    if (!this.#hasStarted) return;
    this.#queue(async (rust) => {
      this.#notify(undefined);
      const made = await make(rust, this.state ?? '{}');
      this.#mounted?.load(made, isOtherWork);
    });
  }

  #queue(work: (rust: Engine) => void | Promise<void>): void {
    this.#countBusy(1);
    this.#work = this.#work
      .then(engine)
      .then(work)
      .catch((error: unknown) => {
        if (this.#mounted) this.#notify(error);
        else this.#root.textContent = `loopscope could not start: ${String(error)}`;
      })
      .finally(() => this.#countBusy(-1));
  }

  readonly #open = (files: File[]): void => {
    if (files.length === 0) return;
    this.#load(async (rust) => {
      const document = rust.compose(null, await readFiles(files));
      // Making and loading a large document each take a while, so the page gets a turn between them.
      await new Promise((resume) => setTimeout(resume));
      return document;
    });
  };

  /** Shows a string or an error's message above the panels. Passing `undefined` removes the message. */
  readonly #notify = (cause: unknown): void => {
    this.#notices = cause === undefined ? [] : messageOf(cause).split('\n');
    this.#configure();
  };

  #theme(): Theme {
    const chosen = this.getAttribute('theme');
    if (chosen === 'light' || chosen === 'dark') return chosen;
    return this.#page?.theme() ?? themeAround(this);
  }

  #settings(): Settings {
    const embedded = this.#page?.isFramed ?? true;
    const isFigure = embedded && this.hasAttribute('figure');
    return {
      theme: this.#theme(),
      embedded,
      isFigure,
      editable: this.getAttribute('editable') !== 'false',
      locksText: this.getAttribute('editable') === 'steps' || (embedded && this.hasAttribute('exercise')),
      site:
        this.#page?.site ??
        this.getAttribute('full-view')
          ?.replace(/[^/]*\.html$/, '')
          .replace(/[^/]$/, '$&/'),
      views: viewsOf(this),
      notices: [...faultsOf(this).filter((fault) => !this.#dismissed.includes(fault)), ...this.#notices],
      visiting: this.#page?.desk?.visiting(),
      isShort: !isFigure && isShort(this.#size, embedded),
      given: this.#given(),
    };
  }

  readonly #configure = (): void => {
    const settings = this.#settings();
    this.#root.dataset.theme = settings.theme;
    this.#root.classList.toggle('embedded', settings.embedded);
    this.#root.classList.toggle('short', settings.isShort);
    this.#root.classList.toggle('low', this.#size.height > 0 && this.#size.height < LEAST_HEIGHT_FOR_CAPTIONS);
    this.#root.classList.toggle('figure', settings.isFigure);
    this.#root.classList.toggle('sized', heightOf(this) !== '');
    this.#root.style.height = heightOf(this);
    this.#mounted?.configure(settings);
  };

  #host(): Host {
    return {
      ask: (isProof, name, question, input, reply) => {
        this.#countBusy(1);
        const lane = isProof ? lanes.proof : lanes.picture;
        return lane.ask({ name, question, input }, reply, () => this.#countBusy(-1));
      },
      createEditor,
      changed: () => this.#announce('loopscope-change'),
      selected: () => this.#announce('loopscope-select'),
      attempted: (detail) =>
        queueMicrotask(() =>
          this.dispatchEvent(new CustomEvent('loopscope-attempt', { detail, bubbles: true, composed: true })),
        ),
      leaving: (work, document) => this.#page?.desk?.leave(work, document),
      recent: () => this.#page?.desk?.list() ?? [],
      openRecent: (id) => this.#load((rust, current) => this.#page?.desk?.recent(rust, id) ?? current),
      removeRecent: shelf.remove,
      command: (name) => this.#commands[name](),
      notify: this.#notify,
      share,
      copyText: copy,
      saveText: (name, type, text) => save(name, new Blob([text], { type })),
      savePng: (name, svg) => void savePng(name, svg).catch(this.#notify),
    };
  }

  #countBusy(change: number): void {
    this.toggleAttribute('busy', (this.#unanswered += change) > 0);
  }

  /**
   * Dispatches an event once Rust has returned, so that listeners may call back into it. The detail uses getters,
   * because serialising the document is wasted work unless a listener reads it.
   */
  #announce(type: 'loopscope-change' | 'loopscope-select'): void {
    const current = () => JSON.parse(this.state ?? '{}') as { selection?: unknown };
    const detail = {
      get document() {
        return current();
      },
      get selection() {
        return current().selection;
      },
    };
    queueMicrotask(() => this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true })));
  }

  readonly #commands: Record<Command, () => void> = {
    open: () => chooseFiles(this.#open),
    reset: () => this.reset(),
    dismiss: () => {
      this.#dismissed = faultsOf(this);
      this.#notify(undefined);
    },
    keep: () => this.#page?.desk?.keep(),
    'go-back': () => this.#load((rust, current) => this.#page?.desk?.latest(rust) ?? current),
    theme: () => {
      this.#page?.chooseTheme(this.#theme() === 'dark' ? 'light' : 'dark');
      this.#configure();
    },
    'save-page': () => this.#queue((rust) => save('loopscope.html', standalonePage(rust, this.state ?? '{}'))),
    'save-script': () => save('loopscope.js', new Blob([ownSource()], { type: 'text/javascript' })),
    'full-view': () => {
      const app = this.#page?.url ?? this.getAttribute('full-view');
      if (this.#rust) openFullView(this.#rust, this.state ?? '{}', app).catch(this.#notify);
    },
  };
}
