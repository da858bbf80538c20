// Measures the analyses and the graph layout beside their peers, and the size of the download.

import { test } from '../tests/browser/harness';
import { apiTimes, corpus, output, percentile, PYTHON, report, SHARED, sum } from './measure';

test('dependences', async ({ app }) => {
  const kernels = corpus('polybench', '.scop');
  const lines = output(PYTHON, '-B', `${SHARED}/peers/dependences.py`, ...kernels.map(({ path }) => path));
  const pairs = [...lines.matchAll(/isl +([\d.]+) ms +loopscope +([\d.]+) ms/g)];
  const [isl, native] = [pairs.map((pair) => Number(pair[1])), pairs.map((pair) => Number(pair[2]))];
  const least = Math.min(...isl.map((ms, kernel) => ms / (native[kernel] ?? NaN)));
  report(
    'dependences of PolyBench, native',
    `${sum(native).toFixed(0)} ms, isl ${sum(isl).toFixed(0)} ms: ${(sum(isl) / sum(native)).toFixed(1)} times faster, ` +
      `at least ${least.toFixed(1)} times on each kernel`,
  );
  await app.openHost('');
  const browser = [];
  for (const { text } of kernels) {
    browser.push(Math.min(...(await apiTimes(app.page, 'analyse', text, { command: 'deps' }, 3))));
  }
  report(
    'the same in the browser',
    `${sum(browser).toFixed(0)} ms: ${(sum(browser) / sum(native)).toFixed(2)} of native`,
  );
});

test('projection', async ({ app }) => {
  await app.openHost('');
  const text = '[M] -> { S[i, j, k] : 0 <= j <= i < 100 and 0 <= k < M + i }';
  const times = [];
  // The first round only warms the engine up.
  for (const M of [1000, 1000, 1_000_000]) {
    const options = { axes: ['j', 'i'], parameters: { M } };
    times.push(percentile(await apiTimes(app.page, 'renderSvg', text, options, 15), 0.5));
  }
  const [, short = NaN, long = NaN] = times;
  report(
    'projection with a hidden dimension 1,000 times longer',
    `${long.toFixed(1)} ms against ${short.toFixed(1)} ms: ${(long / short).toFixed(2)} times`,
  );
});

test('layout', async ({ app }) => {
  await app.openHost('');
  for (const { name, path, text } of corpus('large', '-1000.dot')) {
    // Each peer is stopped after CAP_S seconds. If all of them are stopped, the cap is a lower bound on the best time.
    const cap = Number((process.env.CAP_S ??= '20'));
    const peers = [...output('node', 'target/bench/peers/layout.mjs', path).matchAll(/\t(\w+)\t(\d+) ms/g)];
    const [, peer = 'all peers over', ms = cap * 1000] = peers.toSorted((a, b) => Number(a[2]) - Number(b[2]))[0] ?? [];
    const times = await apiTimes(app.page, 'analyse', text, { command: 'cfg' }, 9);
    const ours = percentile(times, 0.5);
    report(
      `reading and layout of ${name}`,
      `${ours.toFixed(0)} ms (first call ${times[0]?.toFixed(0)}), ${peer} ${ms} ms: ${(Number(ms) / ours).toFixed(0)} times faster`,
    );
  }
});

test('growth', () => {
  report('ten times the size', `\n${output(PYTHON, 'bench/growth.py')}`);
});

test('download', () => {
  report('download', output('node', 'tools/download-size.mjs'));
});
