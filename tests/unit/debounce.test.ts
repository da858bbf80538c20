// Tests how `./dev watch` turns saved files into builds.

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { debounce } from '../../tools/debounce.mjs';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Asks for a task of 1,000 ms at each of these times, and returns the times at which it started. */
async function startsFor(requestTimes: number[]): Promise<number[]> {
  const [origin, starts] = [Date.now(), [] as number[]];
  const request = debounce(() => {
    starts.push(Date.now() - origin);
    return new Promise((resolve) => setTimeout(resolve, 1000));
  }, 50);
  for (const time of requestTimes) setTimeout(request, time);
  await vi.runAllTimersAsync();
  return starts;
}

test('requests in quick succession share one run', async () => {
  expect(await startsFor([0, 20, 40, 5000])).toEqual([90, 5050]);
});

test('requests during a run lead to one more run after it', async () => {
  expect(await startsFor([0, 200, 600])).toEqual([50, 1050]);
});
