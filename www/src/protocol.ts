// The messages that pass between the Rust components, the lanes and the workers.

declare const opaque: unique symbol;

/**
 * Everything that a question is about (the text, the parameters and so on), encoded by Rust. TypeScript never looks
 * inside. Rust passes the same object for as long as the input is unchanged, so `===` tells whether a worker has it.
 */
export interface InputKey {
  readonly [opaque]: true;
}

export interface Question {
  /** The name under which the query is registered in Rust. */
  name: string;
  /** The query's encoded arguments. */
  question: Uint8Array;
  input: InputKey;
}

/** A question as it is posted to a worker. The input is left out when the worker already holds it. */
export type WorkerRequest = Omit<Question, 'input'> & { input?: InputKey };

/** What a worker posts back: the encoded answer, the fraction of the work that is done, or the message of a fault. */
export type WorkerReply = Uint8Array | number | string;

/** What the asker hears: whatever the worker says, and `null` when the answer has become slow to come. */
export type Reply = WorkerReply | null;

/** The asker's handle on a question that has not been answered yet. */
export interface Ticket {
  /** Says that a newer question replaces this one. If the worker already has it, its answer may still be delivered. */
  supersede(): void;
  /** Withdraws the question. The asker hears nothing more of it. */
  cancel(): void;
}
