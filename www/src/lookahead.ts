// While the hand is on a slider, resting workers answer for the values around it, so that a step needs no round trip.

import type { Input, Question } from './engine';

export interface Expectation {
  parameter: string;
  /** The likeliest first. */
  values: bigint[];
  isMoving: boolean;
}

export interface Guess {
  question: Question;
  answer?: Uint8Array;
  /** How long the worker took, or tried. */
  ms?: number;
}

/** In steps of the slider, positive in the direction of its last move. */
const DISTANCES = [1, 2, -1, 3, 4, -2, 5, 6, -3, 7, 8, -4, 9, 10, -5, 11, 12, -6];
const MOST_VALUES_KEPT = 2 * DISTANCES.length;
/** A guess keeps an unforeseen question waiting, so guessing ends at a value that took longer than this. */
const MOST_MS = 50;
/** Before the first step there is more time, and the answers on show may have included reading the text. */
const MOST_MS_ON_ARRIVAL = 300;

function valuesAround(slider: HTMLInputElement, direction: number): bigint[] {
  return DISTANCES.map((distance) => slider.valueAsNumber + direction * distance * Number(slider.step))
    .filter((value) => Number.isSafeInteger(value) && Number(slider.min) <= value && value <= Number(slider.max))
    .map(BigInt);
}

/** `expect` is told `undefined` when the hand goes elsewhere. */
export function watchSliders(root: HTMLElement, expect: (expectation: Expectation | undefined) => void): void {
  const values = new WeakMap<Element, number>();
  const notice = ({ target, type }: Event) => {
    const slider = (target as Element).closest<HTMLInputElement>('.parameters [type=range]');
    if (!slider) return expect(undefined);
    const direction = slider.valueAsNumber < (values.get(slider) ?? -Infinity) ? -1 : 1;
    values.set(slider, slider.valueAsNumber);
    expect({
      parameter: slider.getAttribute('aria-label') ?? '',
      values: valuesAround(slider, direction),
      isMoving: type === 'input',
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

const totalMs = (all: { ms?: number }[]): number => all.reduce((total, { ms }) => total + (ms ?? Infinity), 0);

export class Guesses {
  #parameter = '';
  /** The oldest first. */
  readonly #byValue = new Map<bigint | undefined, Guess[]>();

  answered(question: Question): Guess | undefined {
    const guesses = this.#byValue.get(question.input.parameters.get(this.#parameter));
    return guesses?.find((guess) => guess.answer && isSame(guess.question, question));
  }

  /** The questions on show at the likeliest value that lacks answers, for the caller to fill in. */
  next(shown: Guess[], { parameter, values, isMoving }: Expectation): Guess[] {
    if (totalMs(shown) > (isMoving ? MOST_MS : MOST_MS_ON_ARRIVAL)) return [];
    if (parameter !== this.#parameter) this.#byValue.clear();
    this.#parameter = parameter;
    for (const value of values) {
      const known = this.#byValue.get(value) ?? [];
      const guesses = shown.map(({ question: { input, ...rest } }) => {
        const question = { ...rest, input: { ...input, parameters: new Map(input.parameters).set(parameter, value) } };
        return known.find((guess) => guess.ms !== undefined && isSame(guess.question, question)) ?? { question };
      });
      const open = guesses.filter(({ ms }) => ms === undefined);
      if (open.length > 0) {
        this.#keep(value, guesses);
        return open;
      }
      if (totalMs(guesses) > MOST_MS) break;
    }
    return [];
  }

  #keep(value: bigint, guesses: Guess[]): void {
    this.#byValue.delete(value);
    this.#byValue.set(value, guesses);
    for (const old of [...this.#byValue.keys()].slice(0, -MOST_VALUES_KEPT)) this.#byValue.delete(old);
  }
}
