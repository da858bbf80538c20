// Starts a worker from this script's own text, which also works from file://.

import { newEngine, type Engine, type Question } from './engine';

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

let url: string | undefined;

/** It expects the compiled module, and then batches of questions. */
export function newWorker(): Worker {
  const source = () => `(${inWorker.toString()})((${newEngine.toString()})())`;
  return new Worker((url ??= URL.createObjectURL(new Blob([source()], { type: 'text/javascript' }))));
}
