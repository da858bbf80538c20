// Schedules questions on the two workers that all elements of a page share.
//
// A lane is one worker and its queue. The picture lane does quick work and the proof lane slow work, so a picture never
// waits for a proof. The questions that one change raises go to the worker as one batch. Questions that come while it
// is busy wait for the next batch, and are dropped if they are superseded first. So when a slider moves through
// 1, 2, 3, 4 during one answer, the worker computes only 1 and 4.
//
// WebAssembly cannot be interrupted, so the only way to stop a job is to end its worker and start another. A lane does
// that when a job that nobody wants runs on for too long, when the worker falls silent, and after a fault.

import type { InputKey, Question, Reply, Ticket, WorkerReply, WorkerRequest } from './protocol';

/** The part of `Worker` that a lane uses. */
export interface LaneWorker {
  postMessage(batch: WorkerRequest[]): void;
  terminate(): void;
  onmessage: ((event: MessageEvent<WorkerReply>) => void) | null;
  onerror: ((event: ErrorEvent) => void) | null;
}

export type StartWorker = () => Promise<LaneWorker>;

interface Limits {
  /** How long an unwanted job may run on. Ending the worker at once would lose its caches for little gain. */
  graceMs: number;
  /** How long a job may run without an answer or a report of progress before it counts as hung. */
  silenceMs: number;
}

export const PICTURE_LIMITS: Limits = { graceMs: 2000, silenceMs: 60_000 };
export const PROOF_LIMITS: Limits = { graceMs: 500, silenceMs: 120_000 };
/** After this long without an answer the asker is told, so that it can show that it is waiting. */
export const SLOW_MS = 400;

const BLOCKED = 'The worker could not start. This page’s Content-Security-Policy must allow “worker-src blob:”.';
const HUNG = 'This took too long and was stopped. Try a smaller input or smaller parameters.';

type Timer = ReturnType<typeof setTimeout>;

interface Job {
  question: Question;
  reply: (reply: Reply) => void;
  /** This is called exactly once, whether the job was answered or dropped. */
  done: () => void;
  /** This becomes false when the job is superseded or cancelled. */
  isWanted: boolean;
}

/**
 * Holds answers back until both workers are idle, or until the next frame if that comes first. The answers to one
 * change then reach the components together, and the page is rendered and painted once.
 */
class Outbox {
  private readonly deliveries: (() => void)[] = [];
  private frame?: number;

  constructor(private readonly expectsMore: () => boolean) {}

  add(job: Job, reply?: Reply): void {
    this.deliveries.push(() => {
      if (reply !== undefined) job.reply(reply);
      job.done();
    });
  }

  deliverSoon(): void {
    if (this.expectsMore()) this.frame ??= requestAnimationFrame(() => this.deliver());
    else this.deliver();
  }

  private deliver(): void {
    if (this.frame !== undefined) cancelAnimationFrame(this.frame);
    this.frame = undefined;
    for (const delivery of this.deliveries.splice(0)) delivery();
  }
}

class Lane {
  private worker?: Promise<LaneWorker>;
  /** The input that the worker will hold once it has read everything that was sent to it. */
  private workerInput?: InputKey;
  /** The jobs for the next batch. */
  private readonly waiting: Job[] = [];
  /** The unanswered jobs of the batch that the worker has. It is running the first. */
  private readonly sent: Job[] = [];
  private watchdog?: Timer;
  private graceTimer?: Timer;

  constructor(
    private readonly limits: Limits,
    private readonly startWorker: StartWorker,
    private readonly outbox: Outbox,
  ) {}

  /** Queues a question. `reply` may be called several times, and `done` is called once at the end. */
  ask(question: Question, reply: Job['reply'], done: Job['done']): Ticket {
    const slowTimer = setTimeout(() => job.reply(null), SLOW_MS);
    const job: Job = {
      question,
      reply,
      isWanted: true,
      done: () => {
        clearTimeout(slowTimer);
        done();
      },
    };
    this.waiting.push(job);
    // Sending a microtask later lets the other questions of the same change join the batch.
    queueMicrotask(() => this.sendBatch());
    return {
      supersede: () => this.abandon(job),
      cancel: () => {
        job.reply = () => undefined;
        this.abandon(job);
      },
    };
  }

  /** Starts the worker before the first question. If that fails, the first question reports it. */
  warmUp(): void {
    this.currentWorker().catch(() => undefined);
  }

  isBusy(): boolean {
    return this.waiting.length > 0 || this.sent.length > 0;
  }

  private abandon(job: Job): void {
    job.isWanted = false;
    const place = this.waiting.indexOf(job);
    if (place >= 0) {
      this.waiting.splice(place, 1);
      job.done();
    }
    this.startGraceIfUnwanted();
  }

  private currentWorker(): Promise<LaneWorker> {
    return (this.worker ??= this.startWorker().then((worker) => {
      worker.onerror = () => this.abortJob(BLOCKED);
      worker.onmessage = ({ data }) => this.receive(data);
      return worker;
    }));
  }

  private sendBatch(): void {
    if (this.sent.length > 0 || this.waiting.length === 0) return;
    this.sent.push(...this.waiting.splice(0));
    const batch = this.sent.map(({ question }): WorkerRequest => {
      const isHeld = question.input === this.workerInput;
      this.workerInput = question.input;
      return isHeld ? { ...question, input: undefined } : question;
    });
    this.startTimers();
    // The lane may give up on this worker before it has started.
    const starting = this.currentWorker();
    starting.then(
      (worker) => {
        if (this.worker === starting) worker.postMessage(batch);
      },
      () => {
        if (this.worker === starting) this.abortJob(BLOCKED);
      },
    );
  }

  private receive(reply: WorkerReply): void {
    if (typeof reply === 'number') {
      this.restartWatchdog();
      this.sent[0]?.reply(reply);
    } else if (typeof reply === 'string') {
      // After a trap the worker's memory cannot be trusted.
      this.abortJob(reply);
    } else {
      this.finishJob(reply);
      this.advance();
    }
  }

  /** Ends the running job by ending its worker. The wanted rest of the batch waits for a new worker. */
  private abortJob(fault?: string): void {
    this.finishJob(fault);
    this.worker?.then(
      (worker) => {
        worker.onmessage = worker.onerror = null;
        worker.terminate();
      },
      () => undefined,
    );
    this.worker = this.workerInput = undefined;
    const rest = this.sent.splice(0);
    this.waiting.unshift(...rest.filter((job) => job.isWanted));
    for (const job of rest) if (!job.isWanted) this.outbox.add(job);
    this.advance();
  }

  private finishJob(reply?: Reply): void {
    clearTimeout(this.watchdog);
    clearTimeout(this.graceTimer);
    this.graceTimer = undefined;
    const job = this.sent.shift();
    if (job) this.outbox.add(job, reply);
  }

  /** Moves on to the next job of the batch, or else to the next batch. */
  private advance(): void {
    if (this.sent.length > 0) this.startTimers();
    else this.sendBatch();
    this.outbox.deliverSoon();
  }

  private startTimers(): void {
    this.restartWatchdog();
    this.startGraceIfUnwanted();
  }

  private restartWatchdog(): void {
    clearTimeout(this.watchdog);
    this.watchdog = setTimeout(() => this.abortJob(HUNG), this.limits.silenceMs);
  }

  private startGraceIfUnwanted(): void {
    const running = this.sent[0];
    if (running && !running.isWanted) this.graceTimer ??= setTimeout(() => this.abortJob(), this.limits.graceMs);
  }
}

/** Makes the two lanes. Neither starts a worker until it is warmed up or asked. */
export function createLanes(startWorker: StartWorker): { picture: Lane; proof: Lane } {
  const outbox = new Outbox(() => picture.isBusy() || proof.isBusy());
  const picture: Lane = new Lane(PICTURE_LIMITS, startWorker, outbox);
  const proof: Lane = new Lane(PROOF_LIMITS, startWorker, outbox);
  return { picture, proof };
}
