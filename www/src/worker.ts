// Starts a worker from this script's own text, which also works from file://.

import { compiledModule, newEngineSource, type Engine } from './engine';
import type { WorkerRequest } from './protocol';

/**
 * This is the worker's main function. The worker gets only its source text, so it must not refer to anything outside.
 */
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
  onmessage = ({ data }: MessageEvent<WorkerRequest[] | WebAssembly.Module>) => {
    try {
      if (data instanceof WebAssembly.Module) {
        engine.initSync({ module: data });
        return;
      }
      for (const { name, question, input } of data) {
        lastProgress = performance.now();
        const answer = engine.serve(name, question, input, progress);
        postMessage(answer, { transfer: [answer.buffer] });
      }
    } catch (error) {
      postMessage(`loopscope failed on this input, which is a bug: ${panic ?? String(error)}`);
    }
  };
}

let url: string | undefined;

/** Resolves to a worker that takes batches of requests, or rejects if the page may not start one. */
export async function startWorker(): Promise<Worker> {
  const source = () => `(${inWorker.toString()})(${newEngineSource()})`;
  const worker = new Worker((url ??= URL.createObjectURL(new Blob([source()], { type: 'text/javascript' }))));
  const failed = new Promise<never>((_, reject) => (worker.onerror = reject));
  worker.postMessage(await Promise.race([compiledModule(), failed]));
  return worker;
}
