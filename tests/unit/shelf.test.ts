import { beforeEach, expect, test, vi } from 'vitest';
import { Piece } from '../../www/src/piece';
import * as shelf from '../../www/src/shelf';

/** A storage with room for 2,000 letters. As in a browser, its keys are its own properties. */
class SmallStorage {
  get #items() {
    return this as unknown as Record<string, string>;
  }
  getItem(key: string) {
    return this.#items[key] ?? null;
  }
  setItem(key: string, value: string) {
    if (Object.values({ ...this.#items, [key]: value }).join('').length > 2000) throw new Error('full');
    this.#items[key] = value;
  }
  removeItem(key: string) {
    Reflect.deleteProperty(this, key);
  }
}

beforeEach(() => void vi.stubGlobal('window', { localStorage: new SmallStorage() }));

const json = (text: string, rest = {}) => JSON.stringify({ text, ...rest });
const texts = () => shelf.list().map(({ document }) => (JSON.parse(document) as { text: string }).text);

function twoTabs(): [Piece, Piece] {
  const first = new Piece(json('a'));
  first.store(json('a'));
  return [first, new Piece(json('a'), { id: first.id })];
}

test('a tab that only looks does not write over the edits of another', () => {
  const [older, newer] = twoTabs();
  newer.store(json('ab'));
  expect(older.store(json('a', { selection: 1 }))).toBe('skipped');
  expect(texts()).toEqual(['ab']);
});

test('two tabs that both edit keep both versions', () => {
  const [older, newer] = twoTabs();
  newer.store(json('ab'));
  older.store(json('ac'));
  older.store(json('acd'));
  expect(texts().sort()).toEqual(['ab', 'acd']);
});

test('opening the same text twice makes one entry', () => {
  for (let times = 0; times < 2; times++) new Piece(json('a')).store(json('a'));
  expect(texts()).toEqual(['a']);
});

test('a full storage drops only what was never edited, and only if that helps', () => {
  const [edited, pasted, large] = ['e'.repeat(600), 'p'.repeat(600), 'l'.repeat(900)];
  new Piece(json('')).store(json(edited));
  new Piece(json(pasted)).store(json(pasted));
  expect(new Piece(json('')).store(json('x'.repeat(1500)))).toBe('full');
  expect(texts().sort()).toEqual([edited, pasted]);
  expect(new Piece(json(large)).store(json(large))).toBe('stored');
  expect(texts().sort()).toEqual([edited, large]);
});

test('a draft that fills most of the storage becomes an entry', () => {
  window.localStorage.setItem('loopscope.draft', json('d'.repeat(1500)));
  expect(shelf.migrateDraft()).toBeUndefined();
  expect([texts(), window.localStorage.getItem('loopscope.draft')]).toEqual([['d'.repeat(1500)], null]);
});
