// The documents of the Recent menu. Each has a key of its own in local storage, so tabs that work on different documents
// never write to the same place.

import { tryStorage } from './storage';

const PREFIX = 'loopscope.recent.';
/** Releases up to document version 1 kept a single document under this key. */
const DRAFT = 'loopscope.draft';
const MOST_UNEDITED = 20;

export interface Entry {
  id: string;
  /** This is JSON, kept as text because JavaScript's numbers would round its 64-bit integers. */
  document: string;
  /** When it was last edited or opened. */
  time: number;
  /** A document that was only pasted or opened exists elsewhere too, so it may be dropped to make room. */
  isEdited: boolean;
  /** It came from someone else and has not been kept, so the page does not open on it. */
  isShared: boolean;
}

interface Texts {
  name?: string;
  text?: string;
  schedule?: string;
  steps?: string;
  rewrite?: string | null;
  exercise?: { answer: string } | null;
}

export function newId(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join('-');
}

/** Returns a string that is the same for two documents if the user has written the same in both. */
export function contentOf(document: string): string {
  const { text = '', schedule = '', steps = '', rewrite, exercise } = JSON.parse(document) as Texts;
  return JSON.stringify([text, schedule, steps, rewrite ?? '', exercise?.answer ?? '']);
}

export function isBlank(document: string): boolean {
  return !(JSON.parse(document) as Texts).text?.trim();
}

/** Returns `undefined` for an entry that is missing or damaged. */
export function get(id: string): Entry | undefined {
  return tryStorage((storage) => {
    const entry = JSON.parse(storage.getItem(PREFIX + id) ?? '') as Entry;
    return isBlank(entry.document) ? undefined : entry;
  });
}

/** Lists the entries, the latest first. */
export function list(): Entry[] {
  const keys = tryStorage((storage) => Object.keys(storage)) ?? [];
  const ids = keys.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  return ids.flatMap((id) => get(id) ?? []).sort((a, b) => b.time - a.time);
}

export function remove(id: string): void {
  tryStorage((storage) => storage.removeItem(PREFIX + id));
}

/** Stores an entry, and tells whether there was room. No edited document is ever dropped to make some. */
export function put(entry: Entry): boolean {
  const write = () => tryStorage((storage) => (storage.setItem(PREFIX + entry.id, JSON.stringify(entry)), true));
  const isNew = !tryStorage((storage) => PREFIX + entry.id in storage);
  if (!isNew && write()) return true;
  const spare = list().filter(({ id, isEdited }) => !isEdited && id !== entry.id);
  for (const { id } of spare.splice(MOST_UNEDITED)) remove(id);
  const dropped = [];
  while (!write()) {
    const oldest = spare.pop();
    if (!oldest) {
      // Dropping them was in vain.
      for (const kept of dropped) tryStorage((storage) => storage.setItem(PREFIX + kept.id, JSON.stringify(kept)));
      return false;
    }
    remove(oldest.id);
    dropped.push(oldest);
  }
  return true;
}

/** Turns the draft into an entry. If that fails the draft stays where it is, and is returned. */
export function migrateDraft(): string | undefined {
  return tryStorage((storage) => {
    const document = storage.getItem(DRAFT);
    if (document === null || isBlank(document)) return undefined;
    // A large draft does not fit twice.
    storage.removeItem(DRAFT);
    if (put({ id: newId(), document, time: Date.now(), isEdited: true, isShared: false })) return undefined;
    storage.setItem(DRAFT, document);
    return document;
  });
}

/** Returns the two lines by which the menu lists an entry. */
export function describe({ document, time, isEdited, isShared }: Entry): { title: string; details: string } {
  const { name, text = '', steps = '' } = JSON.parse(document) as Texts;
  const lines = text.trim().split('\n');
  // Comments and the headers of loops look alike in most programs.
  // A scop starts with numbers that say little, and its domain comes later.
  const domain = lines.find((line) => /^[\s-]*"?domain"?\s*:/.test(line))?.replace(/.*?:\s*/, '');
  const telling =
    domain ?? lines.find((line) => /^\s*(?!for\b.*[){]\s*$)[\w{[=]/.test(line) && /\w/.test(line)) ?? lines[0] ?? '';
  const count = (number: number, noun: string) => number > 0 && `${number} ${noun}${number === 1 ? '' : 's'}`;
  const details = [
    new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' }),
    count(lines.length, 'line'),
    count(steps.replace(/#.*/g, '').match(/\w[^;\n]*/g)?.length ?? 0, 'step'),
    isShared ? 'from a link' : isEdited && Boolean(name) && 'edited',
  ];
  return { title: name?.length ? name : telling.trim().slice(0, 80), details: details.filter(Boolean).join(' · ') };
}
