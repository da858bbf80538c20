// Tests the readers in WebAssembly, where the stack is smaller and `usize` is narrower than in the Rust tests.

import { readdirSync, readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { expect, test } from './harness';

const FOLDER = 'src/read/samples';
const SAMPLES = readdirSync(FOLDER).map((name) => readFileSync(`${FOLDER}/${name}`, 'utf8'));
const ODD = ['0 ', '-1 ', '4294967296 ', '99999999999999999999 ', '≤', '“', '\t', "'", '"', '\\', '😀', '\n```\n'];

type Api = { analyse: (text: string) => Promise<{ statements: { text: string | null }[] }> };

/** Reads each text, and returns its first statement or the message of its refusal. A trap fails the test. */
function outcomes(page: Page, texts: string[]): Promise<string[]> {
  return page.evaluate(async (texts) => {
    const { analyse } = (window as unknown as { loopscope: Api }).loopscope;
    const results = [];
    for (const text of texts) {
      try {
        results.push((await analyse(text)).statements[0]?.text ?? 'read');
      } catch (error) {
        if ((error as Error).constructor !== Error)
          throw new Error(`${String(error)} on:\n${text.slice(0, 5000)}`, { cause: error });
        results.push((error as Error).message);
      }
    }
    return results;
  }, texts);
}

/** Returns a generator of random integers below a bound, which gives the same sequence on every run. */
function seeded(): (bound: number) => number {
  let state = 1;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

function mutated(text: string, below: (bound: number) => number): string {
  const tokens = (of: string): string[] => of.match(/\w+|\s+|./gu) ?? [''];
  const parts = tokens(text);
  const [at, partner] = [below(parts.length), below(parts.length)];
  const changes = [
    () => parts.splice(at),
    () => parts.splice(at, 1 + below(5)),
    () => parts.splice(at, 0, ODD[below(ODD.length)]!),
    () => parts.splice(at, 0, ...tokens(SAMPLES[below(SAMPLES.length)]!).slice(partner, partner + 8)),
    () => ([parts[at], parts[partner]] = [parts[partner]!, parts[at]!]),
  ];
  changes[below(changes.length)]!();
  return parts.join('');
}

function petSum(terms: number): string {
  const indent = (depth: number) => ' '.repeat(4 + 2 * depth);
  const term = (depth: number) => `${indent(depth)}- type: int\n${indent(depth)}  value: 1\n`;
  const depths = Array.from({ length: terms - 1 }, (_, depth) => depth);
  return [
    "context: '{ : }'\nstatements:\n- domain: '{ S[] }'\n  body:\n    type: call\n    name: f\n    arguments:\n",
    ...depths.map((depth) =>
      ['- type: op', '  operation: +', '  arguments:', ''].map((line) => line && indent(depth) + line).join('\n'),
    ),
    term(terms - 1),
    ...depths.map((depth) => term(terms - 1 - depth)),
  ].join('');
}

test('mutated texts of every format are read or refused', async ({ app }) => {
  await app.openHost('');
  const below = seeded();
  const texts = SAMPLES.flatMap((sample) => Array.from({ length: 100 }, () => mutated(mutated(sample, below), below)));
  const results = await outcomes(app.page, texts);
  expect(results).not.toContain('');
  expect(results).toContain('read');
});

test('long sums and deep nesting fit the stack, and deeper nesting is refused', async ({ app }) => {
  await app.openHost('');
  const sum = Array(500).fill('1').join(' + ');
  const nested = (depth: number) => [
    `{ [i] : ${'('.repeat(depth)}i${')'.repeat(depth)} = 0 }`,
    `{ [i] : ${'(i = 0 or (i < 9 and '.repeat(depth / 2)}i = 1${'))'.repeat(depth / 2)} }`,
    `{ domain: "{ S[] }"${', child: { mark: m'.repeat(depth)}${' }'.repeat(depth)} }`,
    `for (i = 0; i < 3; i++) A[i] = ${'('.repeat(depth)}1${')'.repeat(depth)};`,
    `digraph { ${'{'.repeat(depth)} a ${'}'.repeat(depth)} }`,
  ];
  expect(await outcomes(app.page, [petSum(500), `for (i = 0; i < 3; i++) A[i] = ${sum};`])).toEqual([
    `f(${sum});`,
    `A[i] = ${sum};`,
  ]);
  expect(await outcomes(app.page, nested(190))).toEqual(['read', 'read', 'read', 'A[i] = 1;', 'read']);
  for (const message of await outcomes(app.page, nested(20_000))) expect(message).toContain('200');
});

test('an untidy excerpt is drawn, with a word on what it lacks', async ({ app }) => {
  const lines = readFileSync(`${FOLDER}/row-sums.scop`, 'utf8').split('\n');
  const listing = lines.map((line, index) => `${index + 1} ${line.trim()}`).filter((line) => line.length > 23);
  await app.open(['```', ...listing, '```'].join('\r\n'));
  await expect(app.panel('source')).toContainText('lines are missing');
  await expect(await app.show('schedule')).toContainText('… rows[r] …');
});
