// Syntax colours for the visible text. Every format gets by with one pattern, so no grammar is downloaded.

import { RangeSetBuilder, StateEffect, StateField } from '@codemirror/state';
import { Decoration, EditorView, ViewPlugin, type DecorationSet, type ViewUpdate } from '@codemirror/view';

const C_COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$(?![^]))/;
const HASH_COMMENT = /#.*/;
const STRING = /"(?:[^"\\\n]|\\.)*"/;
const NUMBER = /\b\d[\w.]*/;
const ISL_WORD = /\b(?:and|or|not|implies|exists|mod|floor|ceil|min|max|true|false)\b|->/;
const YAML_KEY = /\b[a-z_]+(?=:(?:\s|$))(?<=(?:^|[{,-])\s{0,80}[a-z_]+)/;
const C_WORD =
  /\b(?:for|while|do|if|else|switch|case|default|break|continue|goto|return|sizeof|struct|union|enum|typedef|static|extern|inline|const|restrict|void|char|short|int|long|float|double|signed|unsigned|size_t)\b/;

/** Each token's name is its CSS class. The earliest match wins, then the first listed. */
function syntax(tokens: Record<string, RegExp>): RegExp {
  const groups = Object.entries(tokens).map(([name, pattern]) => `(?<${name}>${pattern.source})`);
  return new RegExp(groups.join('|'), 'gm');
}

const ISL = syntax({ comment: HASH_COMMENT, key: YAML_KEY, keyword: ISL_WORD, number: NUMBER });
const SYNTAXES: Partial<Record<string, RegExp>> = {
  c: syntax({ comment: C_COMMENT, key: /#[ \t]*(?:pragma.*|\w+)/, string: STRING, keyword: C_WORD, number: NUMBER }),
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
  // Far enough back to see where a comment of ordinary length opens.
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

const colours = ViewPlugin.define(
  (view) => ({
    decorations: colour(view),
    update(update: ViewUpdate) {
      if (
        update.docChanged ||
        update.viewportChanged ||
        update.startState.field(format) !== update.state.field(format)
      ) {
        this.decorations = colour(update.view);
      }
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

/** A set or a map is one long line, and no program with a shape to keep. */
const wrapping = EditorView.contentAttributes.from(format, (name) => ({
  class: name === 'isl-set' || name === 'isl-map' ? 'cm-lineWrapping' : '',
}));

export const highlighting = [format, colours, wrapping];
