// A slider mostly goes on as it went. Resting workers answer for its next value, so that step needs no round trip.

import type { Input, Question } from './engine';

export interface Expectation {
  parameter: string;
  value: bigint;
  /** A wrong guess keeps the next question waiting, so only work that took less than this is guessed at. */
  mostMs: number;
}

export interface Guess {
  question: Question;
  answer?: Uint8Array;
  ms?: number;
}

/** Before the first step there is more time, and the last answers also included the reading. */
const MOST_MS = { arriving: 300, moving: 50 };

export function watchSliders(root: HTMLElement, expect: (expectation: Expectation) => void): void {
  const values = new WeakMap<Element, number>();
  const notice = ({ target, type }: Event) => {
    const slider = (target as Element).closest<HTMLInputElement>('.parameters [type=range]');
    if (!slider) return;
    const value = slider.valueAsNumber;
    const moved = type === 'input' ? value - (values.get(slider) ?? value) : 0;
    values.set(slider, value);
    expect({
      parameter: slider.getAttribute('aria-label') ?? '',
      value: BigInt.asIntN(64, BigInt(Math.round(value + (moved || Number(slider.step))))),
      mostMs: type === 'input' ? MOST_MS.moving : MOST_MS.arriving,
    });
  };
  for (const type of ['pointerover', 'focusin', 'input']) root.addEventListener(type, notice);
}

function isSameInput(a: Input, b: Input): boolean {
  return (
    a.region === b.region &&
    a.schedule === b.schedule &&
    a.steps === b.steps &&
    a.parameters.size === b.parameters.size &&
    [...a.parameters].every(([name, value]) => b.parameters.get(name) === value)
  );
}

export function isSame(a: Question, b: Question): boolean {
  return (
    a.name === b.name &&
    a.text === b.text &&
    a.question.length === b.question.length &&
    a.question.every((byte, at) => byte === b.question[at]) &&
    isSameInput(a.input, b.input)
  );
}

export class Guesses {
  #all: Guess[] = [];

  answered(question: Question): Guess | undefined {
    return this.#all.find((guess) => guess.answer && isSame(guess.question, question));
  }

  /** Turns to the same questions at the expected value, and gives those whose answers the caller should fill in. */
  renew(questions: Question[], { parameter, value }: Expectation): Guess[] {
    this.#all = questions.map(({ input, ...rest }) => {
      const question = { ...rest, input: { ...input, parameters: new Map(input.parameters).set(parameter, value) } };
      return this.answered(question) ?? { question };
    });
    return this.#all.filter((guess) => !guess.answer);
  }
}
