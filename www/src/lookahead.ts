// A slider mostly goes on as it went. A resting worker answers for its next value, so that step needs no round trip.

import type { Question } from './engine';

interface Guess {
  question: Question;
  answer?: Uint8Array;
}

function fingerprint({ name, question, input }: Question): string {
  return JSON.stringify(
    [name, question.join(), { ...input, parameters: [...input.parameters].sort() }],
    (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
  );
}

/** The one parameter that has moved, with the value that another such move would give it. */
function nextMove(before: Question, now: Question): [string, bigint] | undefined {
  const old = before.input.parameters;
  const [moved, ...others] = [...now.input.parameters].filter(([name, value]) => old.get(name) !== value);
  if (!moved || others.length > 0 || before.text !== now.text) return undefined;
  const [name, value] = moved;
  return [name, BigInt.asIntN(64, 2n * value - (old.get(name) ?? value - 1n))];
}

export class Lookahead {
  #last?: Question;
  #guesses: Guess[] = [];

  answerTo(question: Question): Uint8Array | undefined {
    const guess = this.#guesses.find((guess) => guess.question.name === question.name && guess.answer);
    if (!guess || guess.question.text !== question.text) return undefined;
    return fingerprint(guess.question) === fingerprint(question) ? guess.answer : undefined;
  }

  /** Forgets the earlier guesses, and makes those that follow from this batch. The caller fills in their answers. */
  guessAfter(batch: Question[]): Guess[] {
    const [first] = batch;
    const move = this.#last && first && nextMove(this.#last, first);
    this.#last = first;
    if (!move) return (this.#guesses = []);
    const ahead = (question: Question): Guess => {
      const parameters = new Map(question.input.parameters).set(...move);
      return { question: { ...question, input: { ...question.input, parameters } } };
    };
    return (this.#guesses = batch.map(ahead));
  }
}
