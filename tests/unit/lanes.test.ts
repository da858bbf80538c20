// Tests the scheduler with fake timers, and with fake workers whose replies each test supplies.

import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createLanes, PICTURE_LIMITS, PROOF_LIMITS, SLOW_MS, type LaneWorker } from '../../www/src/lanes';
import type { InputKey, Reply, WorkerReply, WorkerRequest } from '../../www/src/protocol';

const FRAME_MS = 16;
const newInput = () => ({}) as InputKey;
const INPUT = newInput();
const answer = (byte: number) => Uint8Array.of(byte);
const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

class FakeWorker implements LaneWorker {
  onmessage: LaneWorker['onmessage'] = null;
  onerror: LaneWorker['onerror'] = null;
  readonly batches: WorkerRequest[][] = [];
  isTerminated = false;

  postMessage(batch: WorkerRequest[]): void {
    this.batches.push(batch);
  }

  terminate(): void {
    this.isTerminated = true;
  }

  names(): string[][] {
    return this.batches.map((batch) => batch.map(({ name }) => name));
  }

  async say(data: WorkerReply): Promise<void> {
    this.onmessage?.(new MessageEvent('message', { data }));
    await pass();
  }
}

let workers: FakeWorker[];
let lanes: ReturnType<typeof createLanes>;
const startWorker = vi.fn<() => Promise<LaneWorker>>();
const worker = (index = 0) => workers[index]!;

/** Asks a question, and records what the asker hears of it. */
function ask(name: string, { lane = lanes.picture, input = INPUT } = {}) {
  const replies: Reply[] = [];
  const done = vi.fn();
  const ticket = lane.ask({ name, question: new Uint8Array(), input }, (reply) => replies.push(reply), done);
  return { ticket, replies, done };
}

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal('requestAnimationFrame', (callback: () => void) => setTimeout(callback, FRAME_MS));
  vi.stubGlobal('cancelAnimationFrame', clearTimeout);
  workers = [];
  startWorker.mockReset().mockImplementation(() => {
    workers.push(new FakeWorker());
    return Promise.resolve(workers.at(-1)!);
  });
  lanes = createLanes(startWorker);
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

describe('batching', () => {
  test('a worker starts when its lane is first needed, and only once', async () => {
    expect(workers).toHaveLength(0);
    lanes.picture.warmUp();
    expect(workers).toHaveLength(1);
    ask('a');
    await pass();
    expect(workers.map((started) => started.names())).toEqual([[['a']]]);
  });

  test('questions asked together form one batch, and are answered in order', async () => {
    const [a, b] = [ask('a'), ask('b')];
    await pass();
    expect(worker().names()).toEqual([['a', 'b']]);
    await worker().say(answer(1));
    await worker().say(answer(2));
    expect([a.replies, b.replies]).toEqual([[answer(1)], [answer(2)]]);
    expect(a.done).toHaveBeenCalledOnce();
    expect(b.done).toHaveBeenCalledOnce();
    expect(vi.getTimerCount()).toBe(0);
  });

  test('questions wait while the worker is busy, then go together', async () => {
    for (const name of ['a', 'b', 'c']) {
      ask(name);
      await pass();
    }
    expect(worker().names()).toEqual([['a']]);
    await worker().say(answer(1));
    expect(worker().names()).toEqual([['a'], ['b', 'c']]);
  });

  test('the answers of both lanes are delivered together', async () => {
    const [picture, proof] = [ask('picture'), ask('proof', { lane: lanes.proof })];
    await pass();
    await worker(0).say(answer(1));
    expect(picture.replies).toEqual([]);
    await worker(1).say(answer(2));
    expect([picture.replies, proof.replies]).toEqual([[answer(1)], [answer(2)]]);
  });

  test('a picture waits for a proof no longer than one frame', async () => {
    const [picture, proof] = [ask('picture'), ask('proof', { lane: lanes.proof })];
    await pass();
    await worker(0).say(answer(1));
    await pass(FRAME_MS);
    expect([picture.replies, proof.replies]).toEqual([[answer(1)], []]);
  });
});

describe('the input', () => {
  test('is sent only when it is not the one that the worker holds', async () => {
    const other = newInput();
    for (const input of [INPUT, INPUT, other]) ask('first batch', { input });
    await pass();
    for (const input of [other, INPUT]) ask('second batch', { input });
    for (const byte of [1, 2, 3]) await worker().say(answer(byte));
    const labels = new Map([
      [INPUT, 'input'],
      [other, 'other'],
    ]);
    const sent = worker().batches.map((batch) => batch.map(({ input }) => input && labels.get(input)));
    expect(sent).toEqual([
      ['input', undefined, 'other'],
      [undefined, 'input'],
    ]);
  });

  test('is sent to each lane', async () => {
    ask('picture');
    ask('proof', { lane: lanes.proof });
    await pass();
    expect(workers.map(({ batches }) => batches[0]?.[0]?.input === INPUT)).toEqual([true, true]);
  });

  test('is still sent when the first question about it was dropped', async () => {
    ask('dropped').ticket.supersede();
    ask('kept');
    await pass();
    expect(worker().batches[0]?.[0]?.input).toBe(INPUT);
  });
});

describe('superseding and cancelling', () => {
  test('a superseded question that is still waiting never reaches the worker', async () => {
    ask('1');
    await pass();
    const skipped = ask('2');
    skipped.ticket.supersede();
    skipped.ticket.cancel();
    ask('3');
    await worker().say(answer(1));
    await pass(SLOW_MS);
    expect(worker().names()).toEqual([['1'], ['3']]);
    expect(skipped.replies).toEqual([]);
    expect(skipped.done).toHaveBeenCalledOnce();
  });

  test('a superseded question that is running still gets its answer', async () => {
    const old = ask('old');
    await pass();
    old.ticket.supersede();
    await worker().say(answer(1));
    expect(old.replies).toEqual([answer(1)]);
  });

  test('a cancelled question hears nothing more, but is done in the end', async () => {
    const cancelled = ask('a');
    await pass();
    cancelled.ticket.cancel();
    await pass(SLOW_MS);
    await worker().say(0.5);
    expect(cancelled.done).not.toHaveBeenCalled();
    await worker().say(answer(1));
    expect(cancelled.replies).toEqual([]);
    expect(cancelled.done).toHaveBeenCalledOnce();
  });

  test('cancelling withdraws an answer that is waiting to be delivered', async () => {
    const first = ask('a');
    ask('b');
    await pass();
    await worker().say(answer(1));
    first.ticket.cancel();
    await pass(FRAME_MS);
    expect(first.replies).toEqual([]);
    expect(first.done).toHaveBeenCalledOnce();
  });
});

describe('the grace period', () => {
  test.each([
    ['picture', PICTURE_LIMITS.graceMs],
    ['proof', PROOF_LIMITS.graceMs],
  ] as const)('ends the %s worker after %i ms of unwanted work', async (name, graceMs) => {
    const lane = lanes[name];
    const old = ask('old', { lane });
    await pass(5000);
    old.ticket.supersede();
    ask('new', { lane });
    await pass(graceMs - 1);
    expect(worker().isTerminated).toBe(false);
    await pass(1 + FRAME_MS);
    expect(worker().isTerminated).toBe(true);
    expect(worker(1).names()).toEqual([['new']]);
    expect(old.replies).toEqual([null]);
    expect(old.done).toHaveBeenCalledOnce();
  });

  test('is over once the unwanted job is answered, so the next job keeps the worker', async () => {
    const old = ask('old');
    ask('wanted');
    await pass();
    old.ticket.supersede();
    old.ticket.cancel();
    await worker().say(answer(1));
    await pass(2 * PICTURE_LIMITS.graceMs);
    expect(worker().isTerminated).toBe(false);
  });

  test('starts only when the worker reaches the unwanted job', async () => {
    ask('wanted');
    const unwanted = ask('unwanted');
    await pass();
    unwanted.ticket.cancel();
    await pass(2 * PICTURE_LIMITS.graceMs);
    await worker().say(answer(1));
    expect(worker().isTerminated).toBe(false);
    await pass(PICTURE_LIMITS.graceMs);
    expect(worker().isTerminated).toBe(true);
  });
});

describe('slow and silent workers', () => {
  test('the asker hears that an answer is slow, and of its progress', async () => {
    const { replies } = ask('a');
    await pass(SLOW_MS - 1);
    expect(replies).toEqual([]);
    await pass(1);
    await worker().say(0.25);
    await worker().say(answer(1));
    expect(replies).toEqual([null, 0.25, answer(1)]);
  });

  test('the watchdog stops a silent job, and progress puts it off', async () => {
    const { replies, done } = ask('a');
    await pass(PICTURE_LIMITS.silenceMs - 1);
    await worker().say(0.5);
    await pass(PICTURE_LIMITS.silenceMs - 1);
    expect(worker().isTerminated).toBe(false);
    await pass(1);
    expect(worker().isTerminated).toBe(true);
    expect(replies.at(-1)).toContain('took too long');
    expect(done).toHaveBeenCalledOnce();
  });

  test('each job of a batch gets the full time', async () => {
    ask('a');
    const second = ask('b');
    await pass(PICTURE_LIMITS.silenceMs - 1);
    await worker().say(answer(1));
    await pass(PICTURE_LIMITS.silenceMs - 1);
    expect(worker().isTerminated).toBe(false);
    await pass(1);
    expect(second.replies.at(-1)).toContain('took too long');
  });
});

describe('faults', () => {
  test('a trap fails one job; the wanted rest goes to a new worker, with the input', async () => {
    const [trapped, unwanted, wanted] = [ask('trapped'), ask('unwanted'), ask('wanted')];
    await pass();
    unwanted.ticket.supersede();
    const later = ask('later');
    await worker(0).say('unreachable');
    expect(worker(0).isTerminated).toBe(true);
    expect(worker(1).names()).toEqual([['wanted', 'later']]);
    expect(worker(1).batches[0]?.[0]?.input).toBe(INPUT);

    // A last message of the old worker must not pass for an answer of the new one.
    await worker(0).say(answer(9));
    await worker(1).say(answer(1));
    await worker(1).say(answer(2));
    const jobs = [trapped, unwanted, wanted, later];
    expect(jobs.map(({ replies }) => replies)).toEqual([['unreachable'], [], [answer(1)], [answer(2)]]);
    expect(jobs.map(({ done }) => done.mock.calls.length)).toEqual([1, 1, 1, 1]);
  });

  test('when workers are blocked every question is told what to allow, and the lane comes to rest', async () => {
    startWorker.mockRejectedValue(new Error('blocked'));
    lanes.picture.warmUp();
    const jobs = [ask('a'), ask('b')];
    await pass();
    for (const { replies, done } of jobs) {
      expect(replies).toEqual([expect.stringContaining('worker-src blob:')]);
      expect(done).toHaveBeenCalledOnce();
    }
    expect(vi.getTimerCount()).toBe(0);
  });

  test('a browser may also report a blocked worker after it was made', async () => {
    const { replies } = ask('a');
    await pass();
    worker().onerror?.({} as ErrorEvent);
    await pass();
    expect(replies).toEqual([expect.stringContaining('worker-src blob:')]);
    expect(worker().isTerminated).toBe(true);
  });

  test('a worker that is given up while it starts is ended, and gets no batch', async () => {
    const late = new FakeWorker();
    startWorker.mockImplementationOnce(() => new Promise((resolve) => setTimeout(resolve, 10_000, late)));
    const old = ask('old');
    await pass();
    old.ticket.supersede();
    ask('new');
    await pass(10_000);
    expect([late.isTerminated, late.batches]).toEqual([true, []]);
    expect(worker().names()).toEqual([['new']]);
  });
});
