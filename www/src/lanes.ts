// The two workers that all elements of a page share. Each has one request in flight.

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
  onmessage = ({ data }: MessageEvent<Question | WebAssembly.Module>) => {
    try {
      if (data instanceof WebAssembly.Module) {
        engine.initSync({ module: data });
        return;
      }
      lastProgress = performance.now();
      const answer = engine.serve(data.name, data.question, data.input, data.text, progress);
      postMessage(answer, { transfer: [answer.buffer] });
    } catch (error) {
      postMessage(`loopscope failed on this input, which is a bug: ${panic ?? String(error)}`);
    }
  };
}

const BLOCKED = 'The worker could not start. This page’s Content-Security-Policy must allow “worker-src blob:”.';
const HUNG = 'This took too long and was stopped. Try a smaller input or smaller parameters.';

let workerUrl: string | undefined;

class Lane {
  private worker?: Promise<Worker>;
  /** The text that the worker holds. */
  private text?: string;
  private readonly waiting: Job[] = [];
  private running?: Job;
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
    const job = { question, reply, done };
    this.waiting.push(job);
    queueMicrotask(() => this.startNext());
    const supersede = () => {
      if (this.waiting.includes(job)) this.waiting.splice(this.waiting.indexOf(job), 1)[0]?.done();
      if (this.running !== job) return;
      this.grace ??= setTimeout(() => this.finish(undefined, true), this.graceMs);
    };
    const cancel = () => {
      job.reply = () => undefined;
      supersede();
    };
    return { supersede, cancel };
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
        this.running?.reply(data);
      } else {
        // After a trap the worker's memory cannot be trusted.
        this.finish(data, typeof data === 'string');
      }
    };
    return worker;
  }

  private startNext(): void {
    const job = this.running ? undefined : this.waiting.shift();
    if (!job) return;
    this.running = job;
    this.watch();
    const { text } = job.question;
    const message = text === this.text ? { ...job.question, text: undefined } : job.question;
    this.text = text;
    this.warmUp().then(
      (worker) => {
        if (this.running === job) worker.postMessage(message);
      },
      () => {
        if (this.running === job) this.finish(BLOCKED, true);
      },
    );
  }

  private watch(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.finish(HUNG, true), this.silenceMs);
  }

  private finish(reply: Reply | undefined, endWorker: boolean): void {
    const job = this.running;
    clearTimeout(this.silence);
    clearTimeout(this.grace);
    this.running = this.grace = undefined;
    if (endWorker) {
      const end = (worker: Worker) => {
        worker.onmessage = worker.onerror = null;
        worker.terminate();
      };
      this.worker?.then(end, () => undefined);
      this.worker = this.text = undefined;
    }
    if (reply !== undefined) job?.reply(reply);
    job?.done();
    this.startNext();
  }
}

export const pictureLane = new Lane(2000, 60_000);
export const proofLane = new Lane(500, 120_000);
