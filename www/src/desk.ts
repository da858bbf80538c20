// Decides which document the application opens on, and stores the user's changes.
//
// The shelf holds the user's own documents. The tab's history entry says which one is open, so that a reload comes back to
// it. A document that is not on the shelf, such as one from a link, lies in the history entry itself.

import type { Engine, Listed, Visit } from './engine';
import { fromFragment, isLink } from './link';
import { Piece } from './piece';
import * as shelf from './shelf';
import { tryStorage } from './storage';

const UNSAVED = 'loopscope.unsaved';
const SAVE_DELAY_MS = 400;

/** What a history entry holds. Earlier releases wrote only `loopscope`, and only for a shared document. */
interface Tab {
  recent?: string;
  loopscope?: string;
  isOwn?: boolean;
}

export interface DeskActions {
  work: () => number | undefined;
  document: () => string | null;
  notify: (message: string) => void;
  configure: () => void;
}

export class Desk {
  /** Undo can bring back any piece of work, so all are remembered by the number that the engine gives them. */
  readonly #pieces = new Map<number, Piece>();
  #current?: Piece;
  /** This is the piece whose document has been handed out, and is about to be loaded. */
  #arriving?: Piece;
  readonly #unmigratedDraft = shelf.migrateDraft();
  /** This is what the history entry was last given. */
  #tab: Tab = {};
  #pendingSave?: number;
  #warnedOfLoss = false;

  constructor(
    element: Element,
    signal: AbortSignal,
    private readonly actions: DeskActions,
  ) {
    recoverUnsaved();
    for (const type of ['loopscope-change', 'loopscope-select']) {
      element.addEventListener(type, () => this.#changed(), { signal });
    }
    // The history entry is another by now, and must not get the old document.
    addEventListener('hashchange', () => this.#cancelSave(), { signal });
    // A phone may discard a hidden tab without another event.
    document.addEventListener('visibilitychange', () => this.#pendingSave !== undefined && this.#save(), { signal });
    addEventListener('pagehide', () => this.#saveBeforeLeaving(), { signal });
  }

  visiting(): Visit | undefined {
    const address = this.#current?.sharedAt;
    if (address === undefined) return undefined;
    return isLink(new URL(address).hash) ? 'link' : 'page';
  }

  /** Returns the document that this tab had before a reload, or else that of the link. */
  async resumed(rust: Engine): Promise<string | undefined> {
    const { recent: id, loopscope, isOwn } = (history.state ?? {}) as Tab;
    const kept = loopscope ?? (id === undefined ? undefined : shelf.get(id)?.document);
    if (kept !== undefined) return this.#handOut(rust, kept, { id, sharedAt: isOwn ? undefined : location.href });
    return isLink(location.hash) ? this.shared(rust, await fromFragment(location.hash)) : undefined;
  }

  /** Notes that a document comes from a link or from the page's HTML. */
  shared(rust: Engine, document: string): string {
    return this.#handOut(rust, document, { sharedAt: location.href });
  }

  /** Returns the user's latest document that can be read, or else the opening example. */
  latest(rust: Engine): string {
    const own = shelf.list().filter(({ isShared }) => !isShared);
    const draft = this.#unmigratedDraft === undefined ? [] : [{ id: undefined, document: this.#unmigratedDraft }];
    for (const { id, document } of [...draft, ...own]) {
      try {
        return this.#handOut(rust, document, { id });
      } catch {
        // It is damaged or from a newer release. It stays on the shelf.
      }
    }
    return this.#handOut(rust, rust.openingDocument(), {});
  }

  recent(rust: Engine, id: string): string {
    this.#save();
    const entry = shelf.get(id);
    if (!entry) throw new Error('That document has been removed in another tab.');
    shelf.put({ ...entry, time: Date.now(), isShared: false });
    return this.#handOut(rust, entry.document, { id });
  }

  list(): Listed[] {
    if (this.#pendingSave !== undefined) this.#save();
    return shelf
      .list()
      .map((entry) => ({ id: entry.id, isOpen: entry.id === this.#current?.id, ...shelf.describe(entry) }));
  }

  /** Makes a shared document the user's own. */
  keep(): void {
    if (this.#current) this.#current.sharedAt = undefined;
    this.#save({ isWanted: true });
    this.actions.configure();
  }

  /** Stores the last changes of a piece of work that another has replaced. */
  leave(work: number, document: string): void {
    if (this.#pendingSave !== undefined) this.#pieces.get(work)?.store(document);
  }

  /** Must be called when the element has started. */
  started(): void {
    this.#takeUp();
    if (this.#current?.id !== undefined || isLink(location.hash)) this.#save();
  }

  /** Checks the document, which throws if it cannot be read. */
  #handOut(rust: Engine, document: string, origin: { id?: string; sharedAt?: string }): string {
    const checked = rust.compose(document, {});
    this.#arriving = new Piece(document, origin);
    return checked;
  }

  /** Finds or makes the piece for the engine's present work, and tells whether it is another than before. */
  #takeUp(): boolean {
    const work = this.actions.work();
    if (work === undefined || (this.#current && this.#pieces.get(work) === this.#current)) return false;
    this.#current = this.#pieces.get(work) ?? this.#arriving ?? new Piece(this.actions.document() ?? '{}');
    this.#pieces.set(work, this.#current);
    this.#arriving = undefined;
    this.actions.configure();
    return true;
  }

  #changed(): void {
    const wasShared = this.#current?.sharedAt === location.href;
    this.#cancelSave();
    if (this.#takeUp() && !this.#current?.isHuge) this.#save({ keepsAddress: wasShared });
    else this.#pendingSave = setTimeout(() => this.#save(), SAVE_DELAY_MS);
  }

  #cancelSave(): void {
    clearTimeout(this.#pendingSave);
  }

  /** With `keepsAddress`, the browser's Back button leads to the link that is being left. */
  #save({ isWanted = false, keepsAddress = false } = {}): void {
    this.#cancelSave();
    this.#pendingSave = undefined;
    const [piece, document] = [this.#current, this.actions.document()];
    if (!piece || document === null) return;
    const outcome = piece.store(document, isWanted);
    if (outcome === 'full' && !this.#warnedOfLoss) {
      this.#warnedOfLoss = true;
      this.actions.notify(
        'The browser would not store this text, so it is lost when the tab closes. Remove some documents from Recent, or use Export, “Save as one HTML file”.',
      );
    }
    const tab = { recent: piece.id, loopscope: outcome === 'stored' ? undefined : document, isOwn: !piece.sharedAt };
    const address = piece.sharedAt ?? (isLink(location.hash) ? location.href.replace(/#.*/, '') : location.href);
    try {
      if (address === location.href) history.replaceState(tab, '');
      else history[keepsAddress ? 'pushState' : 'replaceState'](tab, '', address);
    } catch {
      // Browsers limit the size of an entry. The shelf is tried first, and the user has been told if that failed too.
    }
    this.#tab = tab;
  }

  #saveBeforeLeaving(): void {
    if (this.#pendingSave !== undefined) this.#save();
    tryStorage((storage) => storage.setItem(UNSAVED, JSON.stringify({ tab: this.#tab })), 'sessionStorage');
  }
}

/**
 * Restores the changes of the last moments before a reload. The browser reads the history entry before `pagehide` can
 * update it, so those changes travel through session storage.
 */
function recoverUnsaved(): void {
  tryStorage((storage) => {
    const unsaved = storage.getItem(UNSAVED);
    storage.removeItem(UNSAVED);
    const [arrival] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
    if (unsaved === null || arrival?.type !== 'reload') return;
    // Earlier releases stored the bare document.
    history.replaceState((JSON.parse(unsaved) as { tab?: Tab }).tab ?? { loopscope: unsaved }, '');
  }, 'sessionStorage');
}
