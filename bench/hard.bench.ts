// Measures the command line on hard programs, and the optimiser, with the scripts and the cases of the reference corpus.

import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { test } from '../tests/browser/harness';
import { corpus, PYTHON, report, SHARED, sum } from './measure';

const CASES = `${SHARED}/stress/cases`;
/** The peers' script stops a command after this many seconds, so an isl that has not answered took at least as long. */
const LIMIT_S = 10;
/** It prints hundredths of a second, so a time of zero counts as half of one. */
const LEAST_S = 0.005;

/** Returns what a script prints. Its exit status only repeats that some row misses its target. */
function printed(script: string, ...words: string[]): string {
  return spawnSync(PYTHON, ['-B', `${SHARED}/${script}`, ...words], { encoding: 'utf8' }).stdout;
}

function cpuTime(...words: string[]): string {
  const command = ['-f', '%U %S', 'target/release/loopscope', ...words];
  const { stderr, status } = spawnSync('/usr/bin/time', command, {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const seconds = sum(stderr.trim().split('\n').at(-1)?.split(' ').map(Number) ?? []);
  return `${seconds.toFixed(2)} s${status === 0 ? '' : ', without a whole answer'}`;
}

test('workloads', () => {
  const table = printed('stress/workloads.py', '--isl');
  const rows = [...table.matchAll(/(deps|loops) +([\d.]+) [^(]*\(isl ([^)]+)\)/g)].map(([, command, ours, isl]) => ({
    command,
    ours: Math.max(Number(ours), LEAST_S),
    isl: isl === 'no answer' ? LIMIT_S : Math.max(Number(isl), LEAST_S),
  }));
  const gain = (commands: string[]) => {
    const logs = rows
      .filter(({ command }) => commands.includes(command ?? ''))
      .map(({ ours, isl }) => Math.log(isl / ours));
    return Math.exp(sum(logs) / logs.length).toFixed(1);
  };
  const slow = rows.filter(({ ours, isl }) => ours > 1 && ours > isl).length;
  report(
    'workloads',
    `\n${table}${gain(['deps', 'loops'])} times faster than isl in the geometric mean (deps ${gain(['deps'])}, ` +
      `loops ${gain(['loops'])}); ${slow} over 1 s and slower than isl`,
  );
});

test('hard cases', () => {
  const diamond = ['diamond.c', '--schedule', `${CASES}/diamond.isl`];
  const cases = [
    ...['loops', 'deps', 'draw'].map((command) => [command, ...diamond]),
    ...['loops', 'deps', 'draw'].map((command) => [command, 'break-on-abs.c']),
    ['deps', 'nests-one-array.c', '--json'],
    ...['points', 'draw'].flatMap((command) => [
      [command, 'scattered-points.isl'],
      [command, 'large-coefficients.isl'],
    ]),
  ];
  for (const [command = '', file, ...flags] of cases) {
    report(`${command} ${file}`, cpuTime(command, `${CASES}/${file}`, ...flags));
  }
});

test('unknown', () => {
  // The row that is read depends on data, so the flow has exponentially many cases and no shorter form.
  const columns = Array.from({ length: 18 }, (_, k) => `[o${k}]`);
  const writes = columns.map((column) => `T[0]${column} = T[1]${column} = A[i];`).join('\n');
  const reads = columns.map((column) => `T[row[i]]${column}`).join(' + ');
  const file = test.info().outputPath('unknown.c');
  writeFileSync(file, `double T[2][M];\nfor (int i = 0; i < N; i++) {\n${writes}\nB[i] = ${reads};\n}`);
  report('until the flow of an array is given up', cpuTime('deps', file, '--json'));
});

test('cache', () => {
  const flags = ['--view', 'cache', '-p', 'N=1000'];
  report(
    'the cache of matrix multiplication, N = 1000',
    cpuTime('draw', 'www/examples/matrix-multiplication.c', ...flags),
  );
});

test('optimiser', () => {
  const kernels = corpus('polybench', '.scop').map(({ path }) => path);
  report('scheduling', `\n${printed('peers/scheduler.py', ...kernels)}`);
  test.skip(spawnSync('clang-19', ['--version']).status !== 0, 'The speed-ups need clang-19 and libpolly-19-dev.');
  report('optimised loops', `\n${printed('peers/optimised.py', ...kernels)}`);
});
