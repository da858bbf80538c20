// One piece of work as one tab knows it, and the rule by which tabs share the shelf: a tab never writes over a change that
// it has not seen.

import * as shelf from './shelf';

/** No browser has room for a document of more characters than this, and merely trying would hold up the page. */
const LARGEST = 10_000_000;

export class Piece {
  readonly isHuge: boolean;
  /** Its place on the shelf, once it has one. */
  id?: string;
  /** This is set while the document is someone else's, to the address that it came from. */
  sharedAt?: string;
  /** What the user had written when this tab last read or stored the document. */
  #content: string;
  /** The entry's document as this tab last saw it. */
  #seen?: string;
  #isEdited = false;

  constructor(document: string, { id, sharedAt }: { id?: string; sharedAt?: string } = {}) {
    this.isHuge = document.length > LARGEST;
    [this.id, this.sharedAt, this.#content] = [id, sharedAt, this.isHuge ? '' : shelf.contentOf(document)];
    const entry = id === undefined ? undefined : shelf.get(id);
    if (entry?.document === document) this.#seen = document;
  }

  /**
   * Puts the document on the shelf if it belongs there. `isWanted` makes it the latest entry even if it is unchanged.
   * Returns `'full'` if there is no room.
   */
  store(document: string, isWanted = false): 'stored' | 'skipped' | 'full' {
    const isShared = this.sharedAt !== undefined;
    if (document.length > LARGEST) return isShared ? 'skipped' : 'full';
    const content = shelf.contentOf(document);
    const isChanged = content !== this.#content;
    if (shelf.isBlank(document) || (isShared && this.id === undefined && !isChanged)) return 'skipped';
    let entry = this.id === undefined ? undefined : shelf.get(this.id);
    if (entry && entry.document !== this.#seen) {
      if (!isChanged && !isWanted) return 'skipped';
      // Both tabs have edited the text, so each keeps its own version.
      if (shelf.contentOf(entry.document) !== this.#content) entry = undefined;
    }
    const time = entry && !isChanged && !isWanted ? entry.time : Date.now();
    entry ??= shelf.list().find((other) => !other.isEdited && shelf.contentOf(other.document) === content);
    this.#isEdited ||= isChanged || (isWanted && !entry) || Boolean(entry?.isEdited);
    const id = entry?.id ?? shelf.newId();
    if (!shelf.put({ id, document, time, isEdited: this.#isEdited, isShared })) return 'full';
    [this.id, this.#content, this.#seen] = [id, content, document];
    return 'stored';
  }
}
