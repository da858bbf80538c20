// Declares the interface between TypeScript and the engine, which is the Rust compiled to WebAssembly, and loads it.

import { XzReadableStream } from 'xz-decompress';
import type { Attempt } from '../package/index';
import { fromBase64 } from './base64';
import type { InputKey, Reply, Ticket } from './protocol';

export type Theme = 'light' | 'dark';

/** This mirrors the Rust struct `Settings`, which holds what the element decides and the document does not. */
export interface Settings {
  theme: Theme;
  embedded: boolean;
  isFigure: boolean;
  editable: boolean;
  locksText: boolean;
  site?: string;
  views: string[];
  notices: string[];
  visiting?: Visit;
  isShort: boolean;
  given: string[];
}

export type Visit = 'link' | 'page';

/** This is a line of the Recent menu. */
export interface Listed {
  id: string;
  title: string;
  details: string;
  isOpen: boolean;
}

/** This mirrors the Rust struct `Options`, in src/document/options.rs. */
export interface DocumentOptions {
  name?: string;
  text?: string;
  parameters?: Record<string, number | bigint>;
  schedule?: string;
  steps?: string;
  region?: number;
  procedure?: string;
  language?: string;
  show?: string;
  form?: string;
  sets?: string;
  round?: number | '';
  variable?: string;
  pass?: number | '';
  against?: string;
  againstPass?: number | '';
  axes?: string[];
  slices?: Record<string, number | bigint>;
  nest?: string;
  arrows?: string[];
  coordinates?: string;
  cache?: Record<string, number>;
  patience?: number;
  exercise?: string;
  question?: string;
}

export interface Report {
  format: string;
  diagnostics: [from: number, to: number, severity: 'error' | 'warning' | 'note', message: string][];
}

export interface Editor {
  setText(text: string, work: number): void;
  setEditable(editable: boolean): void;
  setReport(report: Report): void;
  setMarks(bounds: Uint32Array): void;
  showRange(from: number, to: number): void;
  goTo(position: number): void;
  destroy(): void;
}

/** This mirrors the Rust enum `EditKind`. */
export type EditKind = 'fresh' | 'continued' | 'pasted-over' | 'typed-over';
export type OnText = (text: string, kind: EditKind) => void;
export type OnCursor = (position: number) => void;
export type Command =
  'open' | 'theme' | 'reset' | 'full-view' | 'save-page' | 'save-script' | 'dismiss' | 'keep' | 'go-back';
export type ShareKind = 'link' | 'element' | 'iframe';

export interface Snippet {
  text: string;
  outcome: string;
  advice: string;
}

/** The element offers these services to Rust. src/web/host.rs describes each one. */
export interface Host {
  ask(isProof: boolean, name: string, question: Uint8Array, input: InputKey, reply: (reply: Reply) => void): Ticket;
  createEditor(parent: Element, label: string, onText: OnText, onCursor: OnCursor): Editor;
  changed(): void;
  selected(): void;
  attempted(attempt: Attempt): void;
  leaving(work: number, document: string): void;
  recent(): Listed[];
  openRecent(id: string): void;
  removeRecent(id: string): void;
  command(name: Command): void;
  notify(message: string): void;
  share(kind: ShareKind, document: string, views: string): Promise<Snippet>;
  copyText(text: string): Promise<string>;
  saveText(name: string, mediaType: string, text: string): void;
  savePng(name: string, svg: string): void;
}

/**
 * This is the Rust application running in one element. Documents cross as JSON text, because JavaScript's numbers would
 * round their 64-bit integers.
 */
export interface Mounted {
  configure(settings: Settings): void;
  document(): string;
  work(): number;
  load(document: string, isOtherWork: boolean): void;
  undo(): void;
  redo(): void;
  escape(): boolean;
  moveBorder(border: string, percent: number): void;
  destroy(): void;
}

export interface Engine {
  (source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(source: { module: WebAssembly.Module }): void;
  Mounted: new (root: Element, host: Host, settings: Settings, document: string) => Mounted;
  compose(base: string | null, options: DocumentOptions): string;
  openingDocument(): string;
  decode(bytes: Uint8Array): string;
  standalonePage(script: string, document: string): string;
  pageThatLoads(address: string, document: string): string;
  analyse(options: object): string;
  renderSvg(options: object): string;
  serve(name: string, question: Uint8Array, input: InputKey | undefined, progress: (done: number) => void): Uint8Array;
}

// tools/bundle.mjs wraps all our code in `function program(glue, wasm)`.
declare const program: () => void;
/** Makes a new, unstarted engine. It refers to nothing outside itself, so a worker can run its source. */
declare const glue: () => Engine;
/**
 * This is the compressed module in base64. A release build uses xz, which downloads faster, and a quick build uses
 * gzip, which compresses faster.
 */
declare const wasm: string;
declare const IS_RELEASE: boolean;

/** Makes a fresh copy of the bindings, which has yet to be given the module. */
export function newEngine(): Engine {
  return glue();
}

/** Returns the source of an expression that does the same as `newEngine`, for a worker to run. */
export function newEngineSource(): string {
  return `(${glue.toString()})()`;
}

/** Returns the source of this script. It is rebuilt from its functions, because a page on `file://` cannot fetch it. */
export function ownSource(): string {
  return `(${program.toString()})(${glue.toString()},"${wasm}")`;
}

/**
 * Resolves in the next task of the event loop. It uses a message, because browsers slow timers down in a hidden tab.
 */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

function decompress(): Promise<ArrayBuffer> {
  const packed = new Blob([fromBase64(wasm)]).stream();
  const unpacked = IS_RELEASE ? new XzReadableStream(packed) : packed.pipeThrough(new DecompressionStream('gzip'));
  // Yielding after each chunk keeps the host's page responsive.
  const pauses = new TransformStream<Uint8Array, Uint8Array>({
    async transform(chunk, stream) {
      stream.enqueue(chunk);
      await nextTask();
    },
  });
  return new Response(unpacked.pipeThrough(pauses)).arrayBuffer();
}

let compiled: Promise<WebAssembly.Module> | undefined;
let started: Promise<Engine> | undefined;

/** Returns the module, which is compiled once for all the elements and workers of a page. */
export function compiledModule(): Promise<WebAssembly.Module> {
  return (compiled ??= decompress().then((bytes) => WebAssembly.compile(bytes)));
}

/** Returns the engine instance that runs the elements on the main thread. */
export function engine(): Promise<Engine> {
  return (started ??= (async () => {
    const instance = newEngine();
    await instance({ module_or_path: await compiledModule() });
    return instance;
  })());
}
