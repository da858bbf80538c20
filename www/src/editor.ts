// Wraps CodeMirror in the small `Editor` interface through which the Rust source panel drives it.

import { history, historyKeymap, isolateHistory, standardKeymap } from '@codemirror/commands';
import { setDiagnostics } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, StateEffect, StateField, type Transaction } from '@codemirror/state';
import { Decoration, EditorView, keymap, lineNumbers, placeholder, type ViewUpdate } from '@codemirror/view';
import type { Editor, OnCursor, OnText } from './engine';
import { highlighting, setFormat } from './highlight';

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

/**
 * Tells whether a paste replaces the whole text. That makes a new program, so the old parameters and steps are dropped.
 */
function replacesAll(transaction: Transaction): boolean {
  const { startState } = transaction;
  const { from, to } = startState.selection.main;
  return (
    transaction.isUserEvent('input.paste') && (startState.sliceDoc(0, from) + startState.sliceDoc(to)).trim() === ''
  );
}

/** Scrolls the editor to a position. CodeMirror's own scrolling would also move the host's page. */
function reveal(view: EditorView, position: number): void {
  const { top, bottom } = view.lineBlockAt(position);
  const { scrollTop, clientHeight } = view.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight) view.scrollDOM.scrollTop = top - clientHeight / 3;
}

export function createEditor(parent: Element, onText: OnText, onCursor: OnCursor): Editor {
  const readOnly = new Compartment();
  let text = '';
  let isFilled = false;
  const listen = ({ docChanged, selectionSet, state, transactions }: ViewUpdate) => {
    if (transactions.some((transaction) => transaction.annotation(fromDocument))) return;
    if (docChanged) {
      const isNewProgram = transactions.some(replacesAll);
      onText((text = state.doc.toString()), isNewProgram);
      if (isNewProgram) requestAnimationFrame(() => view.scrollDOM.scrollTo(0, 0));
    } else if (selectionSet && state.selection.main.empty) {
      onCursor(state.selection.main.head);
    }
  };
  const extensions = [
    lineNumbers(),
    history(),
    keymap.of([...standardKeymap, ...historyKeymap]),
    placeholder('Paste C loops, a scop, an isl set or a DOT graph, or drop a file.'),
    highlighting,
    marks,
    readOnly.of([]),
    EditorView.contentAttributes.of({ 'aria-label': 'Source text', tabindex: '0' }),
    EditorView.updateListener.of(listen),
    // CodeMirror must ignore dropped files, because the element opens them itself and detects their encoding.
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  ];
  const view = new EditorView({ parent, extensions, root: parent.getRootNode() as ShadowRoot });
  return {
    setText(insert) {
      if (insert !== text) {
        const changes = { from: 0, to: view.state.doc.length, insert: (text = insert) };
        // The replacement is an undo step of its own, however soon it follows the last edit.
        const annotations = [fromDocument.of(true), isolateHistory.of('full')];
        if (isFilled) view.dispatch({ changes, selection: { anchor: 0 }, annotations });
        else view.setState(EditorState.create({ doc: insert, extensions }));
        view.scrollDOM.scrollTo(0, 0);
      }
      isFilled = true;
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
