// The two workers that all elements of a page share. Each has one batch of requests in flight.

import { compiledModule, newEngine, type Engine, type Reply, type Ticket } from './engine';

interface Question {
  name: string;
  question: Uint8Array;
  input: unknown;
  text?: string;
}

interface Job {
  question: Question;
  reply: (reply: Reply) => void;
  /** Called once, whether it was answered or dropped. */
  done: () => void;
  isUnwanted?: boolean;
}

/** Runs in the worker, from its own source text, so it refers to nothing outside itself. */
function inWorker(engine: Engine): void {
  let panic: string | undefined;
  let lastProgress = 0;
  const log = console.error.bind(console);
  console.error = (message: string) => {
    log((panic = message));
  };
  const progress = (done: number) => {
    if (performance.now() - lastProgress < 100) return;
    lastProgress = performance.now();
    postMessage(done);
  };
  onmessage = ({ data }: MessageEvent<Question[] | WebAssembly.Module>) => {
    try {
      if (data instanceof WebAssembly.Module) {
        engine.initSync({ module: data });
        return;
      }
      for (const { name, question, input, text } of data) {
        lastProgress = performance.now();
        const answer = engine.serve(name, question, input, text, progress);
        postMessage(answer, { transfer: [answer.buffer] });
      }
    } catch (error) {
      postMessage(`loopscope failed on this input, which is a bug: ${panic ?? String(error)}`);
    }
  };
}

const BLOCKED = 'The worker could not start. This page’s Content-Security-Policy must allow “worker-src blob:”.';
const HUNG = 'This took too long and was stopped. Try a smaller input or smaller parameters.';
const SLOW_MS = 400;

let workerUrl: string | undefined;

/** Answers wait until both workers rest, or for the next frame, so that one change is rendered and painted once. */
const arrived: (() => void)[] = [];
let frame: number | undefined;

function deliver(): void {
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = undefined;
  for (const delivery of arrived.splice(0)) delivery();
}

function deliverSoon(): void {
  if (pictureLane.isIdle() && proofLane.isIdle()) deliver();
  else frame ??= requestAnimationFrame(deliver);
}

class Lane {
  private worker?: Promise<Worker>;
  /** The text that the worker holds. */
  private text?: string;
  private readonly waiting: Job[] = [];
  /** With the worker, which is running the first. */
  private readonly sent: Job[] = [];
  private silence?: number;
  private grace?: number;

  /**
   * @param graceMs how long an unwanted job may run on. Ending the worker sooner would lose its caches for little gain.
   * @param silenceMs how long a job may go without an answer or progress.
   */
  constructor(
    private readonly graceMs: number,
    private readonly silenceMs: number,
  ) {}

  ask(question: Question, reply: Job['reply'], done: Job['done']): Ticket {
    const slow = setTimeout(() => job.reply(null), SLOW_MS);
    const finished = () => {
      clearTimeout(slow);
      done();
    };
    const job: Job = { question, reply, done: finished };
    this.waiting.push(job);
    queueMicrotask(() => this.sendBatch());
    const supersede = () => {
      job.isUnwanted = true;
      if (this.waiting.includes(job)) this.waiting.splice(this.waiting.indexOf(job), 1)[0]?.done();
      this.limitUnwanted();
    };
    const cancel = () => {
      job.reply = () => undefined;
      supersede();
    };
    return { supersede, cancel };
  }

  isIdle(): boolean {
    return this.sent.length === 0;
  }

  /** Starts the worker ahead of the first question. */
  warmUp(): Promise<Worker> {
    return (this.worker ??= this.spawn());
  }

  private async spawn(): Promise<Worker> {
    const source = `(${inWorker.toString()})((${newEngine.toString()})())`;
    workerUrl ??= URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = new Worker(workerUrl);
    const failed = new Promise<never>((_, reject) => (worker.onerror = reject));
    worker.postMessage(await Promise.race([compiledModule(), failed]));
    worker.onerror = () => this.finish(BLOCKED, true);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (typeof data === 'number') {
        this.watch();
        this.sent[0]?.reply(data);
      } else {
        // After a trap the worker's memory cannot be trusted.
        this.finish(data, typeof data === 'string');
      }
    };
    return worker;
  }

  private sendBatch(): void {
    if (!this.isIdle() || this.waiting.length === 0) return;
    this.sent.push(...this.waiting.splice(0));
    this.watch();
    const batch = this.sent.map(({ question }) => {
      const isKnown = question.text === this.text;
      this.text = question.text;
      return isKnown ? { ...question, text: undefined } : question;
    });
    const started = this.warmUp();
    started.then(
      (worker) => {
        if (this.worker === started) worker.postMessage(batch);
      },
      () => {
        if (this.worker === started) this.finish(BLOCKED, true);
      },
    );
  }

  private watch(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.finish(HUNG, true), this.silenceMs);
  }

  private limitUnwanted(): void {
    if (this.sent[0]?.isUnwanted) this.grace ??= setTimeout(() => this.finish(undefined, true), this.graceMs);
  }

  /** Ends the running job. */
  private finish(reply: Reply | undefined, endsWorker: boolean): void {
    const job = this.sent.shift();
    clearTimeout(this.silence);
    clearTimeout(this.grace);
    this.grace = undefined;
    arrived.push(() => {
      if (reply !== undefined) job?.reply(reply);
      job?.done();
    });
    if (endsWorker) this.endWorker();
    if (this.isIdle()) {
      this.sendBatch();
    } else {
      this.watch();
      this.limitUnwanted();
    }
    deliverSoon();
  }

  /** The rest of its batch goes to the next worker. */
  private endWorker(): void {
    const end = (worker: Worker) => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
    };
    this.worker?.then(end, () => undefined);
    this.worker = this.text = undefined;
    for (const job of this.sent.splice(0).reverse()) {
      if (job.isUnwanted) arrived.push(job.done);
      else this.waiting.unshift(job);
    }
  }
}

export const pictureLane = new Lane(2000, 60_000);
export const proofLane = new Lane(500, 120_000);
