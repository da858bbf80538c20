// The `<loop-scope>` element: a figure in any page or, with the `app` attribute, the whole application.

import styles from 'loopscope:styles';
import { DOCUMENT_ATTRIBUTES, SETTING_ATTRIBUTES, heightOf, optionsOf, textOf, viewsOf, type Part } from './attributes';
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
import { createLanes } from './lanes';
import { toFragment } from './link';
import { serveMenus } from './menus';
import { Page } from './page';
import { share } from './share';
import { serveSplitters } from './splitters';
import { themeAround, watchTheme } from './theme';
import { startWorker } from './worker';

const lanes = createLanes(startWorker);

let sheet: CSSStyleSheet | undefined;

/** Keys that a control uses must not also turn the host's slides. */
function keepHandledKeys(root: ShadowRoot): void {
  const stop = (event: Event) => {
    const { key, target, defaultPrevented } = event as KeyboardEvent;
    const controls = [' ', 'Enter'].includes(key) ? 'button, summary, a, ' : '';
    const isUsed = (target as Element).closest(
      `${controls}input, select, textarea, .cm-editor, .menu:has(:popover-open)`,
    );
    if (defaultPrevented || isUsed) event.stopPropagation();
  };
  for (const type of ['keydown', 'keypress', 'keyup']) root.addEventListener(type, stop);
}

/** Node and workers load this script for its API, and have no elements. */
const Base = typeof HTMLElement === 'undefined' ? (Object as unknown as typeof HTMLElement) : HTMLElement;

export class LoopScope extends Base {
  static observedAttributes = ['src', 'state', ...DOCUMENT_ATTRIBUTES, ...SETTING_ATTRIBUTES];

  readonly #root = document.createElement('div');
  /** Aborted when the element leaves the page. */
  #connection?: AbortController;
  #hasStarted = false;
  #mounted?: Mounted;
  /** The application's link, draft and theme; a figure has none. */
  #page?: Page;
  /** The document that the element had when it left the page, in case it returns. */
  #parked?: string;
  #notice?: string;
  #unanswered = 0;
  /** Changes of the document wait for one another, so that they apply in the order in which they were made. */
  #work = Promise.resolve();

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: 'open' });
    if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(styles);
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root);
    this.#root.className = 'loopscope';
    keepHandledKeys(shadow);
    serveMenus(this.#root);
    serveSplitters(this.#root);
    acceptDrops(this.#root, () => this.#settings().editable, this.#open);
  }

  /** The whole document as JSON, in the form that the `state` attribute takes; `null` until the element starts. */
  get state(): string | null {
    return this.#mounted?.document() ?? null;
  }

  connectedCallback(): void {
    if (this.#connection) return;
    const { signal } = (this.#connection = new AbortController());
    // reveal.js would take a drag in a picture for a swipe.
    this.toggleAttribute('data-prevent-swipe', true);
    if (this.hasAttribute('app')) {
      this.#page = new Page(this, signal, { reload: () => this.reset(), notify: this.#notify });
    }
    this.#configure();
    watchTheme(this, this.#configure, signal);
    const sighting = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        sighting.disconnect();
        this.#start(signal);
      },
      { rootMargin: '200px' },
    );
    if (this.#page) this.#start(signal);
    else sighting.observe(this);
    signal.addEventListener('abort', () => sighting.disconnect());
  }

  disconnectedCallback(): void {
    // An element that is only being moved is back before this runs.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#connection?.abort();
      this.#parked = this.state ?? this.#parked;
      this.#mounted?.destroy();
      this.#connection = this.#mounted = undefined;
      this.#hasStarted = false;
    });
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (old === value) return;
    if (SETTING_ATTRIBUTES.includes(name)) this.#configure();
    else if (name === 'src' || name === 'state') this.#load((rust) => this.#documentFrom(rust, undefined));
    else this.#load((rust, current) => rust.compose(current, optionsOf(this, [name as Part])));
  }

  /** Goes back to what the attributes and children say. */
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
        this.#parked ??
        (await this.#initialDocument(rust).catch((error: unknown) => {
          this.#notify(error);
          return this.#page?.lastResort(rust) ?? '{}';
        }));
      if (!signal.aborted) this.#mounted = new rust.Mounted(this.#root, this.#host(), this.#settings(), start);
    });
  }

  async #initialDocument(rust: Engine): Promise<string> {
    return this.#documentFrom(rust, await this.#page?.linkedDocument());
  }

  /** A linked document takes the place of `state`, `src` and the children. */
  async #documentFrom(rust: Engine, linked: string | undefined): Promise<string> {
    const state = linked ?? this.getAttribute('state');
    const text = linked ? undefined : await textOf(this);
    if (state === null && text === undefined && this.#page) return this.#page.lastResort(rust);
    const given = DOCUMENT_ATTRIBUTES.filter((name) => this.hasAttribute(name));
    return rust.compose(state ?? '{}', { text, ...optionsOf(this, given) });
  }

  #load(make: (rust: Engine, current: string) => string | Promise<string>): void {
    this.#parked = undefined;
    if (!this.#hasStarted) return;
    this.#queue(async (rust) => {
      const made = await make(rust, this.state ?? '{}');
      this.#mounted?.load(made);
      this.#notify(undefined);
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
    if (files.length > 0) this.#load(async (rust) => rust.compose('{}', { text: await readFiles(files) }));
  };

  /** Shows a message, or the one of an error, above the panels; `undefined` takes it away. */
  readonly #notify = (cause: unknown): void => {
    this.#notice = cause instanceof Error ? cause.message : typeof cause === 'string' ? cause : undefined;
    this.#configure();
  };

  #theme(): Theme {
    const chosen = this.getAttribute('theme');
    if (chosen === 'light' || chosen === 'dark') return chosen;
    return this.#page?.theme() ?? themeAround(this);
  }

  #settings(): Settings {
    const { views, complaint } = viewsOf(this);
    const embedded = this.#page?.isFramed ?? true;
    const editable = this.getAttribute('editable') !== 'false';
    return { theme: this.#theme(), embedded, editable, views, notice: this.#notice ?? complaint };
  }

  readonly #configure = (): void => {
    const settings = this.#settings();
    this.#root.dataset.theme = settings.theme;
    this.#root.classList.toggle('embedded', settings.embedded);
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
      command: (name) => this.#commands[name](),
      notify: this.#notify,
      share: (kind) => share(kind, this.state ?? '{}'),
      saveText: (name, type, text) => save(name, new Blob([text], { type })),
      savePng: (name, svg) => void savePng(name, svg).catch(this.#notify),
    };
  }

  #countBusy(change: number): void {
    this.toggleAttribute('busy', (this.#unanswered += change) > 0);
  }

  /** Listeners run after Rust has returned, so that they may call back. The detail is made only if it is read. */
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
    dismiss: () => this.#notify(undefined),
    theme: () => {
      this.#page?.chooseTheme(this.#theme() === 'dark' ? 'light' : 'dark');
      this.#configure();
    },
    'save-page': () => {
      this.#queue((rust) => save('loopscope.html', this.#standalonePage(rust)));
    },
    'full-view': () => {
      this.#queue(async (rust) => {
        const app = this.#page?.url ?? this.getAttribute('full-view');
        // A host often has only the script, so by default the full view is a page made on the spot.
        const url =
          app === null ? URL.createObjectURL(this.#standalonePage(rust)) : app + (await toFragment(this.state ?? '{}'));
        window.open(url, '_blank', 'noopener');
      });
    },
  };

  #standalonePage(rust: Engine): Blob {
    return new Blob([rust.standalonePage(ownSource(), this.state ?? '{}')], { type: 'text/html' });
  }
}
