// The two workers that all elements of a page share. Each has one batch of requests in flight.

import { compiledModule, type Question, type Reply, type Ticket } from './engine';
import { Guesses, isSame, type Expectation, type Guess } from './lookahead';
import { newWorker } from './worker';

interface Job {
  question: Question;
  reply: (reply: Reply) => void;
  /** Called once, whether it was answered or dropped. */
  done: () => void;
  isUnwanted?: boolean;
  /** Takes the answer, if nobody has asked for it yet. */
  guess?: Guess;
  /** How long the worker took. */
  ms?: number;
}

const BLOCKED = 'The worker could not start. This page’s Content-Security-Policy must allow “worker-src blob:”.';
const HUNG = 'This took too long and was stopped. Try a smaller input or smaller parameters.';
const SLOW_MS = 400;

/** Answers wait until both workers rest, or for the next frame, so that one change is rendered and painted once. */
const arrived: (() => void)[] = [];
let frame: number | undefined;

function deliver(): void {
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = undefined;
  for (const delivery of arrived.splice(0)) delivery();
}

function deliverSoon(): void {
  if (arrived.length === 0) return;
  if (pictureLane.isAsked() || proofLane.isAsked()) frame ??= requestAnimationFrame(deliver);
  else deliver();
}

function conclude(job: Job, reply?: Reply): void {
  arrived.push(() => {
    if (reply !== undefined) job.reply(reply);
    job.done();
  });
}

function jobFor(guess: Guess): Job {
  return { question: guess.question, reply: () => undefined, done: () => undefined, isUnwanted: true, guess };
}

class Lane {
  private worker?: Promise<Worker>;
  /** The text that the worker holds. */
  private text?: string;
  private readonly waiting: Job[] = [];
  /** With the worker, which is running the first. */
  private readonly sent: Job[] = [];
  /** The questions whose answers are on show and follow the parameters, each with its element. */
  private readonly following = new Map<Job, Element>();
  private readonly guesses = new Guesses();
  private startedAt = 0;
  private guessing?: number;
  /** Sends the next guess. */
  private guessOn?: () => void;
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

  ask(question: Question, reply: Job['reply'], done: Job['done'], follower?: Element): Ticket {
    const slow = setTimeout(() => job.reply(null), SLOW_MS);
    const finished = () => {
      clearTimeout(slow);
      done();
    };
    const job: Job = { question, reply, done: finished };
    this.waiting.push(job);
    if (follower) this.following.set(job, follower);
    queueMicrotask(() => this.sendBatch());
    const supersede = () => {
      job.isUnwanted = true;
      this.following.delete(job);
      if (this.waiting.includes(job)) this.waiting.splice(this.waiting.indexOf(job), 1)[0]?.done();
      this.limitUnwanted();
    };
    const cancel = () => {
      job.reply = () => undefined;
      supersede();
    };
    return { supersede, cancel };
  }

  /** Starts at the next frame, so that the worker does not compete with the picture of this step. */
  guessAhead(element: Element, expectation: Expectation | undefined): void {
    if (this.guessing !== undefined) cancelAnimationFrame(this.guessing);
    this.guessing = this.guessOn = undefined;
    if (!expectation) return;
    this.guessing = requestAnimationFrame(() => {
      if (!this.isIdle() || pictureLane.isAsked()) return this.guessAhead(element, expectation);
      this.guessOn = () => {
        const shown = [...this.following].filter(([, follower]) => follower === element).map(([job]) => job);
        const open = this.guesses.next(shown, expectation);
        if (open.length > 0) this.send(open.map(jobFor));
        else this.guessOn = undefined;
      };
      this.guessOn();
    });
  }

  private isIdle(): boolean {
    return this.sent.length === 0;
  }

  isAsked(): boolean {
    return this.waiting.length > 0 || this.sent.some((job) => !job.guess);
  }

  /** Starts the worker ahead of the first question. */
  warmUp(): Promise<Worker> {
    return (this.worker ??= this.spawn());
  }

  private async spawn(): Promise<Worker> {
    const worker = newWorker();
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
    const jobs = this.waiting.splice(0);
    const unforeseen = jobs.filter((job) => !this.takeOverGuess(job));
    if (!this.isIdle()) this.waiting.push(...unforeseen);
    else if (unforeseen.length > 0) this.send(unforeseen);
    // The other lane may be about to send its part of the same change.
    if (unforeseen.length < jobs.length) queueMicrotask(deliverSoon);
  }

  /** Gives the job the answer of a right guess, or its place with the worker. */
  private takeOverGuess(job: Job): boolean {
    const guess = this.guesses.answered(job.question);
    if (guess) {
      job.ms = guess.ms;
      conclude(job, guess.answer);
      return true;
    }
    const place = this.sent.findIndex((other) => other.guess && isSame(other.question, job.question));
    if (place >= 0) this.sent[place] = job;
    if (place === 0) this.endGrace();
    return place >= 0;
  }

  private send(jobs: Job[]): void {
    this.sent.push(...jobs);
    this.startedAt = performance.now();
    this.watch();
    this.limitUnwanted();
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

  private endGrace(): void {
    clearTimeout(this.grace);
    this.grace = undefined;
  }

  /** Ends the running job. */
  private finish(reply: Reply | undefined, endsWorker: boolean): void {
    const job = this.sent.shift();
    clearTimeout(this.silence);
    this.endGrace();
    if (job) {
      job.ms = performance.now() - this.startedAt;
      this.startedAt += job.ms;
      if (!job.guess) conclude(job, reply);
      else Object.assign(job.guess, { answer: reply instanceof Uint8Array ? reply : undefined, ms: job.ms });
    }
    if (endsWorker) this.endWorker();
    if (this.isIdle()) {
      this.sendBatch();
      if (this.isIdle()) this.guessOn?.();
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
    this.worker = this.text = this.guessOn = undefined;
    for (const job of this.sent.splice(0).reverse()) {
      if (job.isUnwanted) conclude(job);
      else this.waiting.unshift(job);
    }
  }
}

export const pictureLane = new Lane(2000, 60_000);
export const proofLane = new Lane(500, 120_000);
