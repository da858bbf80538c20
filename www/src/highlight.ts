// Colours and wraps the visible part of the text. One regular expression for each format is enough for that, and it
// works on broken text too.

import { RangeSetBuilder, StateEffect, StateField, type Extension } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from '@codemirror/view';

const C_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/;
const HASH_COMMENT = /#.*/;
const STRING = /"(?:[^"\\\n]|\\.)*"/;
const NUMBER = /\b\d[\w.]*/;
const ISL_WORD = /\b(?:and|or|not|implies|exists|mod|floor|ceil|min|max|true|false)\b|->/;
const YAML_KEY = /\b[a-z_]+(?=:(?:\s|$))(?<=(?:^|[{,-])\s{0,80}[a-z_]+)/;
const C_WORD =
  /\b(?:for|while|do|if|else|switch|case|default|break|continue|goto|return|sizeof|struct|union|enum|typedef|static|extern|inline|const|restrict|void|char|short|int|long|float|double|signed|unsigned|size_t|bool|auto|class|namespace|template|typename|using)\b/;

/**
 * Joins token patterns into one, with a group named after each token's CSS class. If two tokens match at the same
 * position, the one that is listed first wins.
 */
function syntax(tokens: Record<string, RegExp>, flags = ''): RegExp {
  const groups = Object.entries(tokens).map(([name, pattern]) => `(?<${name}>${pattern.source})`);
  return new RegExp(groups.join('|'), `gm${flags}`);
}

const ISL = syntax({ comment: HASH_COMMENT, key: YAML_KEY, keyword: ISL_WORD, number: NUMBER });
const SYNTAXES: Partial<Record<string, RegExp>> = {
  c: syntax({ comment: C_COMMENT, key: /#[ \t]*(?:pragma.*|\w+)/, string: STRING, keyword: C_WORD, number: NUMBER }),
  python: syntax({
    comment: HASH_COMMENT,
    string: /"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
    key: /^[ \t]*@[\w.]+/,
    keyword:
      /\b(?:for|in|while|if|elif|else|break|continue|pass|return|def|class|import|from|as|with|and|or|not|is|None|True|False)\b/,
    number: NUMBER,
  }),
  fortran: syntax(
    {
      key: /^[ \t]*[!c*]\$(?:omp|acc).*/,
      comment: /!.*|^(?:\*|c(?![\w(]| *=)).*/,
      string: /"[^"\n]*"|'[^'\n]*'/,
      keyword:
        /\b(?:(?:end ?)?(?:do|if|forall|where|select|subroutine|function|program|module|block)|end|while|concurrent|then|else(?: ?if)?|case|exit|cycle|continue|go ?to|return|call|contains|use|implicit|none|integer|real|double|precision|logical|complex|character|dimension|parameter|intent)\b|\.[a-z]+\./,
      number: NUMBER,
    },
    'i',
  ),
  mlir: syntax({
    comment: /\/\/.*/,
    string: STRING,
    key: /[@^#][\w.]+/,
    keyword: /(?<![%\w])[a-z]+\.[a-z_.]+|\b(?:module|return|else|to|step|iter_args|floordiv|ceildiv|mod|min|max)\b/,
    number: /(?<![\w%])\d[\d.]*/,
  }),
  pet: ISL,
  'isl-tree': ISL,
  'isl-set': ISL,
  'isl-map': ISL,
  jscop: syntax({ key: /"\w+"(?=\s*:)/, keyword: ISL_WORD, number: NUMBER }),
  openscop: syntax({
    comment: HASH_COMMENT,
    key: /<\/?\w+>/,
    keyword: /\b(?:CONTEXT|DOMAIN|SCATTERING|READ|WRITE|MAY_WRITE)\b/,
    number: NUMBER,
  }),
  polly: syntax({ key: /^\s*[A-Z][\w ]{0,30}(?= ?:)/, keyword: ISL_WORD, number: NUMBER }),
  iscc: syntax({ comment: HASH_COMMENT, key: /\b\w+(?= *:=)/, keyword: ISL_WORD, number: NUMBER }),
  tac: syntax({
    comment: /(?:#|\/\/).*/,
    key: /^[ \t]*(?:\(?\d+[).]|\w+:(?!=))/,
    keyword: /\b(?:if|ifFalse|else|goto|param|call|return|minus)\b/,
    number: NUMBER,
  }),
  bril: syntax({
    comment: HASH_COMMENT,
    key: /(?<![\w.])[@.][\w.]+/,
    keyword: /(?<== )\w+|\b(?:jmp|br|ret|print|call|store|free|nop)\b/,
    number: NUMBER,
  }),
  llvm: syntax({
    string: STRING,
    key: /^(?:; )?\*\*\* .*|^[\w.$-]+:/,
    comment: /;.*|, ![a-z].*/,
    keyword: /(?<== )[a-z]+|\b(?:define|declare|br|switch|ret|store|call|invoke|unreachable|resume)\b/,
    number: /(?<![\w%@#!.])\d[\w.]*/,
  }),
  gimple: syntax({
    string: STRING,
    key: /^;; Function.*|<bb \d+>/,
    comment: /;;.*|\/\/.*|\[(?:INV|[\d.]+%|local count: \d+)\]/,
    keyword: /\b(?:if|else|goto|switch|return|PHI)\b/,
    number: NUMBER,
  }),
  dot: syntax({
    string: STRING,
    comment: C_COMMENT,
    key: /\b\w{1,40}(?=\s?=)/,
    keyword: /\b(?:strict|digraph|graph|subgraph|node|edge)\b|->/,
  }),
};

export const setFormat = StateEffect.define<string>();

const format = StateField.define<string>({
  create: () => '',
  update: (value, { effects }) => effects.find((effect) => effect.is(setFormat))?.value ?? value,
});

function colour(view: EditorView): DecorationSet {
  // The scan starts this many characters before the visible text, to find a comment that opens above it.
  const LOOK_BACK = 3000;
  const pattern = SYNTAXES[view.state.field(format)];
  if (!pattern) return Decoration.none;
  const marks = new RangeSetBuilder<Decoration>();
  let done = 0;
  for (const { from, to } of view.visibleRanges) {
    const lineStart = view.state.doc.lineAt(Math.max(0, from - LOOK_BACK)).from;
    const start = Math.max(done, lineStart, from - 2 * LOOK_BACK);
    for (const match of view.state.sliceDoc(start, to).matchAll(pattern)) {
      const name = Object.keys(match.groups ?? {}).find((group) => match.groups?.[group]) ?? '';
      marks.add(
        start + match.index,
        start + match.index + match[0].length,
        Decoration.mark({ class: `token-${name}` }),
      );
    }
    done = to;
  }
  return marks.finish();
}

/** Makes an extension that recomputes its decorations when the text, its format or the visible range changes. */
function decorating(decorate: (view: EditorView) => DecorationSet): Extension {
  return ViewPlugin.define(
    (view) => ({
      decorations: decorate(view),
      update({ docChanged, viewportChanged, startState, state }: ViewUpdate) {
        if (docChanged || viewportChanged || startState.field(format) !== state.field(format)) {
          this.decorations = decorate(view);
        }
      },
    }),
    { decorations: (plugin) => plugin.decorations },
  );
}

/** Indents the continuation of a wrapped line a little more than the line's first word. */
function hangingIndents({ state, viewport }: EditorView): DecorationSet {
  const DEEPEST = 16;
  const lines = new RangeSetBuilder<Decoration>();
  for (let position = viewport.from; position < viewport.to;) {
    const { from, to, text } = state.doc.lineAt(position);
    // A line with tabs is left alone, because a hanging indent would move its tab stops.
    const hanging = text.includes('\t') ? 0 : Math.min(text.search(/\S|$/) + 2, DEEPEST);
    lines.add(from, from, Decoration.line({ attributes: { style: `--hanging:${hanging}ch` } }));
    position = to + 1;
  }
  return lines.finish();
}

export const highlighting = [format, decorating(colour), EditorView.lineWrapping, decorating(hangingIndents)];
