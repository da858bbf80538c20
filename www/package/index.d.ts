export type ViewName = 'source' | 'domain' | 'schedule' | 'cfg' | 'dependences' | 'memory' | 'code' | 'cache';
export type Language =
  | 'c'
  | 'python'
  | 'fortran'
  | 'mlir'
  | 'tac'
  | 'llvm'
  | 'gimple'
  | 'bril'
  | 'dot'
  | 'pet'
  | 'openscop'
  | 'jscop'
  | 'polly'
  | 'iscc'
  | 'isl-tree'
  | 'isl-set'
  | 'isl-map';
export type Analysis = 'live' | 'reaching' | 'available' | 'constants';

/** These options correspond to the flags that all commands of the command line share. */
export interface ProgramOptions {
  /** Overrides the detection of the format. */
  language?: Language;
  /** A parameter that is left out gets a small value. */
  parameters?: Record<string, number | bigint>;
  /** Selects one scop of the text, counting from 0. */
  region?: number;
  /** An isl schedule tree or union map that replaces the program's own schedule. */
  schedule?: string;
  /** The transformation steps to apply, one on each line. */
  steps?: string;
  /** Allows this many times the usual work before an answer is "unknown". */
  patience?: number;
}

export interface AnalyseOptions<C extends Command = Command> extends ProgramOptions {
  /** The command whose JSON is wanted; `info` by default. */
  command?: C;
  /** Restricts `cfg`, `dataflow`, `ssa` and `passes` to this procedure. */
  procedure?: string;
  /** Takes each procedure as it was after this one of its passes, counting from 0. */
  pass?: number;
  /** What `dataflow` finds; `live` by default. */
  analysis?: Analysis;
  /** Which φ-functions `ssa` places; `pruned` by default. */
  form?: 'minimal' | 'pruned';
  /** The statement that `points` projects, if there are several. */
  statement?: string;
  /** The one to three iterators that `points` projects onto, by name or position. */
  axes?: (string | number)[];
}

export interface PictureOptions extends ProgramOptions {
  axes?: (string | number)[];
  /** Holds dimensions that are no axis at one value each. */
  slices?: Record<string, number | bigint>;
  /** Selects the nest that has this statement, or `all`. */
  nest?: string;
  arrows?: ('flow' | 'true' | 'anti' | 'output' | 'none' | 'every')[];
  coordinates?: 'original' | 'loops' | 'both';
  /** Selects a control-flow graph by name. The default is the first. */
  procedure?: string;
  /** What the control-flow view shows of the procedure. */
  show?: 'graph' | 'dominators' | 'post-dominators' | Analysis | 'ssa';
  /** Stops after so many rounds of the solver, or so many steps of placing φ-functions. */
  round?: number;
  form?: 'minimal' | 'pruned';
  /** With `table`, a still picture is the table of the sets, and a live one has it below the graph. */
  sets?: 'blocks' | 'table';
  /** The variable whose live range and chains are drawn. */
  variable?: string;
  /** Shows the procedure after this one of its passes, with what that has changed. */
  pass?: number;
  /** Marks the differences from this procedure, or from this pass, instead. */
  against?: string;
  againstPass?: number;
  /** The simulated cache. Its capacity and its line are in bytes. */
  cache?: { capacity?: number; line?: number; ways?: number };
  theme?: 'light' | 'dark';
}

export interface SvgOptions extends PictureOptions {
  /** The default is the domain for a program, and the control flow for a graph. */
  view?: Exclude<ViewName, 'source' | 'code'>;
  /** The size is in pixels, and at least 100. By default the picture takes the size that it needs. */
  width?: number;
  height?: number;
}

export interface MountOptions extends PictureOptions {
  text?: string;
  /** An address to fetch the text from. */
  src?: string;
  views?: ViewName[];
  /** Shows only the first picture and its sliders, in large type. */
  figure?: boolean;
  /** The height is a number of pixels or a CSS length. */
  height?: number | string;
  /** With `'steps'`, the steps can be changed but not the text. */
  editable?: boolean | 'steps';
  /** The task of an exercise, such as `verdict j`. */
  exercise?: string;
  /** Your own words, which follow the exercise's question. */
  question?: string;
}

/** An instance is a statement's name followed by the values of its iterators. */
export type Instance = [statement: string, ...iterators: number[]];

export interface Diagnostic {
  severity: 'error' | 'warning' | 'note';
  message: string;
  /** Lines and columns count from 1. */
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
    /** This is `null` if there are infinitely many. */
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
  /** Lists the bands in preorder, and says for each loop of a band whether it is parallel. */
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
    frontier: string[] | null;
    line?: number;
  }[];
  edges: { from: string; to: string; kind: string; points: [x: number, y: number][] }[];
  loops: { header: string; nodes: string[]; exits: [from: string, to: string][] }[];
  irreducible: boolean;
}

export interface Count {
  name: string;
  /** A piecewise quasi-polynomial in isl's notation, or `null` if the count is infinite or unknown. */
  count: string | null;
  unknown: boolean;
  /** Run-time data decide, so the count is an upper bound. */
  at_most: boolean;
  /** The factored formula, for people. */
  text: string;
}

/** Maps each command to the type of its answer. */
export interface Answers {
  info: Info;
  /** Each point is its coordinates, then the number of instances behind it (`null` if infinite). */
  points: { axes: string[]; points: (number | null)[][] };
  count: { statements: Count[]; arrays: Count[]; work: string | null };
  order: { instances: Instance[] };
  deps: Dependences;
  check: Legality;
  transform: Legality & { schedule: string };
  cfg: { procedures: Procedure[] };
  dataflow: {
    procedures: { name: string; nodes: ({ id: string } & Record<'in' | 'out' | 'gen' | 'kill', string[]>)[] }[];
  };
  ssa: { procedures: { name: string; nodes: { id: string; phis: string[]; lines: string[] }[] }[] };
  passes: { procedures: { name: string; passes: { name: string; changed: boolean }[] }[] };
}

export type Command = keyof Answers;

/** Refused input rejects a promise with this error. It has a position if the mistake is in one of the texts. */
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

/** One answer to an exercise. */
export interface Attempt {
  /** The task, as the attribute spells it. */
  exercise: string;
  /** The prediction, the script or the rewritten program. */
  answer: string;
  correct: boolean;
  gaveUp: boolean;
  /** The number of answers so far, including this one. */
  attempts: number;
  feedback: string;
}

export interface LoopScopeElement extends HTMLElement {
  /** The whole document as JSON, as the `state` attribute takes it; `null` until the element starts. */
  readonly state: string | null;
  /** Discards the reader's changes, and loads the document that the attributes and children describe. */
  reset(): void;
}

/** Resolves to the JSON that `loopscope COMMAND --json` prints. */
export function analyse<C extends Command = 'info'>(text: string, options?: AnalyseOptions<C>): Promise<Answers[C]>;

/** Resolves to the self-contained SVG that `loopscope draw` prints. */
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
    'loopscope-attempt': CustomEvent<Attempt>;
  }
}
