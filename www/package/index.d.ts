export type ViewName = 'source' | 'domain' | 'schedule' | 'cfg' | 'memory' | 'code' | 'cache';

/** What the command line's common flags say. */
export interface ProgramOptions {
  /** Those left out get small values. */
  parameters?: Record<string, number | bigint>;
  /** Which scop of the text, counting from 0. */
  region?: number;
  /** An isl schedule tree or union map that replaces the program's own schedule. */
  schedule?: string;
  /** Transformation steps, one a line. */
  steps?: string;
}

export interface AnalyseOptions<C extends Command = Command> extends ProgramOptions {
  /** The command whose JSON is wanted; `info` by default. */
  command?: C;
  /** For `cfg`: only this procedure. */
  procedure?: string;
  /** For `points`: the statement to project, where there are several. */
  statement?: string;
  /** For `points`: one to three iterators, by name or position. */
  axes?: (string | number)[];
}

export interface PictureOptions extends ProgramOptions {
  axes?: (string | number)[];
  /** Which control-flow graph; the first by default. */
  procedure?: string;
  theme?: 'light' | 'dark';
}

export interface SvgOptions extends PictureOptions {
  /** By default a program's domain, or a graph's control flow. */
  view?: Exclude<ViewName, 'source' | 'code'>;
  /** In pixels, from 100; by default as the picture needs. */
  width?: number;
  height?: number;
}

export interface MountOptions extends PictureOptions {
  text?: string;
  /** An address to fetch the text from. */
  src?: string;
  views?: ViewName[];
  /** Pixels, or a CSS length. */
  height?: number | string;
  editable?: boolean;
}

/** A statement's name, then the values of its iterators. */
export type Instance = [statement: string, ...iterators: number[]];

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  message: string;
  /** Both count from 1. */
  line: number;
  column: number;
}

/** Sets, maps and schedule trees are strings in isl notation. */
export interface Info {
  format: string;
  diagnostics: Diagnostic[];
  regions: string[];
  procedures: string[];
  parameters: Record<string, number>;
  statements: {
    name: string;
    iterators: string[];
    domain: string;
    /** `null` if there are infinitely many. */
    instances: number | null;
    reads: string;
    writes: string;
    text: string | null;
  }[];
  schedule: string | null;
  notation: string | null;
}

export interface Dependences {
  raw: string;
  war: string;
  waw: string;
  flow: string;
  /** For each band in preorder, one value for each of its loops. */
  parallel: boolean[][];
}

export interface Legality {
  legal: boolean;
  violation: {
    kind: 'raw' | 'war' | 'waw';
    source: Instance;
    sink: Instance;
    parameters: Record<string, number>;
  } | null;
}

export interface Procedure {
  name: string;
  entry: string;
  nodes: {
    id: string;
    text: string;
    x: number;
    y: number;
    width: number;
    height: number;
    idom: string | null;
    ipdom: string | null;
    reachable: boolean;
  }[];
  edges: { from: string; to: string; kind: string; points: [x: number, y: number][] }[];
  loops: { header: string; nodes: string[] }[];
  irreducible: boolean;
}

/** What each command answers. */
export interface Answers {
  info: Info;
  /** Each point is its coordinates, then the number of instances behind it (`null` if infinite). */
  points: { axes: string[]; points: (number | null)[][] };
  order: { instances: Instance[] };
  deps: Dependences;
  check: Legality;
  transform: Legality & { schedule: string };
  cfg: { procedures: Procedure[] };
}

export type Command = keyof Answers;

/** What the promises are rejected with. The place is given where a text is at fault. */
export interface InputError extends Error {
  origin?: 'text' | 'schedule' | 'steps';
  line?: number;
  column?: number;
}

export type Selection =
  | { statement: { name: string } }
  | { instance: { statement: string; point: number[] } }
  | { node: { path: number[]; member: number | null } }
  | { element: { array: string; index: number[] } }
  | { block: { procedure: string; id: string } }
  | { edge: { procedure: string; index: number } };

export interface EventDetail {
  document: { version: number; text: string; parameters: Record<string, number>; schedule: string; steps: string };
  selection: Selection | null;
}

export interface LoopScopeElement extends HTMLElement {
  /** The whole document as JSON, as the `state` attribute takes it; `null` until the element starts. */
  readonly state: string | null;
  /** Goes back to what the attributes and children say. */
  reset(): void;
}

/** What `loopscope COMMAND --json` prints. */
export function analyse<C extends Command = 'info'>(text: string, options?: AnalyseOptions<C>): Promise<Answers[C]>;

/** What `loopscope draw` prints: a self-contained SVG. */
export function renderSvg(text: string, options?: SvgOptions): Promise<string>;

/** Replaces the children of `element` by a live figure, and returns that. It needs a browser. */
export function mount(element: Element, options?: MountOptions): LoopScopeElement;

declare global {
  interface HTMLElementTagNameMap {
    'loop-scope': LoopScopeElement;
  }

  interface GlobalEventHandlersEventMap {
    'loopscope-change': CustomEvent<EventDetail>;
    'loopscope-select': CustomEvent<EventDetail>;
  }
}
