// Wraps CodeMirror in the small `Editor` interface through which the Rust source panel drives it.
//
// The editor has no undo of its own. The document's history has it, so that undoing a paste also brings back the sliders.

import { standardKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, StateEffect, StateField, type Transaction } from '@codemirror/state';
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  placeholder,
  type BlockInfo,
  type ViewUpdate,
} from '@codemirror/view';
import type { EditKind, Editor, OnCursor, OnText } from './engine';
import { highlighting, setFormat } from './highlight';

/** Typing after a longer pause is another step of undo. */
const TYPING_PAUSE_MS = 1500;

const fromDocument = Annotation.define<true>();
const setMarks = StateEffect.define<Uint32Array>();
const mark = Decoration.mark({ class: 'selected-source' });

const marks = StateField.define({
  create: () => Decoration.none,
  update(value, { changes, effects, newDoc }) {
    const bounds = effects.find((effect) => effect.is(setMarks))?.value;
    if (!bounds) return value.map(changes);
    const ranges = [];
    for (let index = 0; index < bounds.length; index += 2) {
      const [from = 0, to = 0] = bounds.subarray(index, index + 2);
      if (from < to && to <= newDoc.length) ranges.push(mark.range(from, to));
    }
    return Decoration.set(ranges, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function isKeystroke(transaction: Transaction): boolean {
  return ['input.type', 'delete.backward', 'delete.forward'].some((event) => transaction.isUserEvent(event));
}

/** Tells whether the whole text is replaced. That starts another piece of work, without the old parameters and steps. */
function replacement(transaction: Transaction): EditKind | undefined {
  const { startState } = transaction;
  const { from, to } = startState.selection.main;
  const isPaste = transaction.isUserEvent('input.paste');
  if ((!isPaste && from === to) || (startState.sliceDoc(0, from) + startState.sliceDoc(to)).trim()) return undefined;
  return isPaste ? 'pasted-over' : 'typed-over';
}

/** Returns the one change that turns `old` into `text` and leaves most of it in place. */
function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, text.length);
  let [before, after] = [0, 0];
  while (before < most && old[before] === text[before]) before++;
  while (before + after < most && old.at(-1 - after) === text.at(-1 - after)) after++;
  return { from: before, to: old.length - after, insert: text.slice(before, text.length - after) };
}

/** Scrolls the editor to a position. CodeMirror's own scrolling would also move the host's page. */
function reveal(view: EditorView, position: number): void {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
}

export function createEditor(parent: Element, label: string, onText: OnText, onCursor: OnCursor): Editor {
  const readOnly = new Compartment();
  let text = '';
  let shownWork: number | undefined;
  /** This is when the user last typed, unless they have done something else since. */
  let lastTyped = -Infinity;
  const listen = ({ docChanged, selectionSet, state, transactions }: ViewUpdate) => {
    if (transactions.some((transaction) => transaction.annotation(fromDocument))) return;
    if (docChanged) {
      const isTyping = transactions.every(isKeystroke);
      const goesOn = isTyping && performance.now() - lastTyped < TYPING_PAUSE_MS;
      const kind = transactions.map(replacement).find(Boolean) ?? (goesOn ? 'continued' : 'fresh');
      lastTyped = isTyping ? performance.now() : -Infinity;
      onText((text = state.doc.toString()), kind);
      if (kind === 'pasted-over') requestAnimationFrame(() => view.scrollDOM.scrollTo(0, 0));
    } else if (selectionSet) {
      lastTyped = -Infinity;
      if (state.selection.main.empty) onCursor(state.selection.main.head);
    }
  };
  const extensions = [
    lineNumbers(),
    keymap.of(standardKeymap),
    placeholder('Paste loops in C, Python or Fortran, a compiler’s dump, a scop or an isl set, or drop a file.'),
    highlighting,
    marks,
    readOnly.of([]),
    EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
    EditorView.updateListener.of(listen),
    // CodeMirror must ignore dropped files, because the element opens them itself and detects their encoding.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  ];
  const view = new EditorView({ parent, extensions, root: parent.getRootNode() as ShadowRoot });
  return {
    setText(wanted, work) {
      if (wanted !== text) {
        const changes = difference(text, wanted);
        const anchor = work === shownWork ? changes.from + changes.insert.length : 0;
        view.dispatch({ changes, selection: { anchor }, annotations: fromDocument.of(true) });
        if (work === shownWork) reveal(view, anchor);
        else view.scrollDOM.scrollTo(0, 0);
        [text, lastTyped] = [wanted, -Infinity];
      }
      shownWork = work;
    },
    setEditable(editable) {
      if (view.state.readOnly === editable) {
        view.dispatch({ effects: readOnly.reconfigure(EditorState.readOnly.of(!editable)) });
      }
    },
    setReport({ format, diagnostics }) {
      const within = (position: number) => Math.min(position, view.state.doc.length);
      const placed = diagnostics.map(([from, to, severity, message]) => ({
        from: within(from),
        to: within(Math.max(from, to)),
        severity: severity === 'note' ? ('info' as const) : severity,
        message,
      }));
      view.dispatch(setDiagnostics(view.state, placed), { effects: setFormat.of(format) });
    },
    setMarks(bounds) {
      view.dispatch({ effects: setMarks.of(bounds) });
      if (bounds[0] !== undefined && !view.hasFocus) reveal(view, Math.min(bounds[0], view.state.doc.length));
    },
    showRange(from, to) {
      // The heights of wrapped lines are known only once the editor has measured them.
      const read = () => [from, to].map((position) => view.lineBlockAt(Math.min(position, view.state.doc.length)));
      const write = ([first, last]: readonly BlockInfo[]) => {
        const { scrollTop, clientHeight } = view.scrollDOM;
        if (!first || !last || lastTyped > -Infinity) return;
        if (first.top < scrollTop || last.bottom > scrollTop + clientHeight) {
          view.scrollDOM.scrollTop = Math.min(first.top, last.bottom + view.defaultLineHeight - clientHeight);
        }
      };
      requestAnimationFrame(() => view.requestMeasure({ read, write }));
    },
    goTo(position) {
      const anchor = Math.min(position, view.state.doc.length);
      view.dispatch({ selection: { anchor }, scrollIntoView: true, annotations: fromDocument.of(true) });
      view.focus();
    },
    destroy() {
      view.destroy();
    },
  };
}
