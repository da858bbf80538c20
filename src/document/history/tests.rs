use super::*;
use crate::analysis::procedures::shown_procedure;
use crate::analysis::schedule::flat_schedule;
use crate::scene::target::Target;
use crate::session::{Query, Session};

#[test]
fn a_run_of_keystrokes_is_one_step() {
    let mut history = History::new(Document::new("a"));
    history.change(Change::Keystroke(Origin::Text), Document::new("ab"));
    history.change(Change::Keystroke(Origin::Text), Document::new("abc"));
    history.undo();
    assert_eq!((&*history.document().text, history.can_undo()), ("a", false));
    history.redo();
    assert_eq!((&*history.document().text, history.can_redo()), ("abc", false));
}

#[test]
fn undoing_a_step_keeps_the_parameters() {
    let mut history = History::new(Document::new("a"));
    let mut document = Document { steps: "reverse i".into(), ..Document::new("a") };
    history.change(Change::Edit, document.clone());
    document.parameters.insert("N".into(), 3);
    history.change(Change::Edit, document.clone());
    history.undo();
    assert_eq!(**history.document(), Document { steps: String::new(), ..document });
}

const NEST: &str = "for (i = 0; i < N; i++) for (j = 0; j < N; j++) A[i][j] = 0;";

/// A history of [`NEST`] in which the loop `j` is selected and folded.
fn with_j_chosen() -> History {
    let mut document = Document::new(NEST);
    document.selection = Some(Target::from(&flat_schedule(&Session::new(&document)).unwrap().loops[1]));
    document.view.schedule.folded.extend(document.selection.clone());
    History::new(document)
}

/// Does what the page does after a change, and returns the name of the loop that is then selected and folded.
fn settle(history: &mut History) -> Option<String> {
    let session = Session::new(&**history.document());
    if let Some(question) = history.to_follow() {
        history.follow(question.answer(&session).ok()?);
    }
    let document = history.document();
    assert_eq!(document.view.schedule.folded, Vec::from_iter(document.selection.clone()));
    let schedule = flat_schedule(&session).unwrap();
    schedule.loops.values().find(|&each| document.selection == Some(each.into())).map(|each| each.name.clone())
}

fn edit(history: &mut History, text: &str, steps: &str) -> Option<String> {
    let document = Document { text: text.into(), steps: steps.into(), ..Document::clone(history.document()) };
    history.change(Change::Edit, document);
    settle(history)
}

#[test]
fn the_selection_and_the_folds_stay_on_their_loop_through_steps_and_undo() {
    let mut history = with_j_chosen();
    for steps in ["interchange i j", "interchange i j\ntile j 4 i 4", "tile i 4\nreverse j"] {
        assert_eq!(edit(&mut history, NEST, steps).as_deref(), Some("j"), "{steps}");
    }
    history.undo();
    assert_eq!(settle(&mut history).as_deref(), Some("j"));
}

#[test]
fn they_stay_on_their_loop_through_edits_even_broken_ones() {
    let mut history = with_j_chosen();
    assert_eq!(edit(&mut history, &format!("for (k = 0; k {NEST}"), ""), None);
    let longer = format!("for (k = 0; k < N; k++) B[k] = 0;\n{NEST}");
    assert_eq!(edit(&mut history, &longer, "").as_deref(), Some("j"));
    assert_eq!(edit(&mut history, &longer.replace("j < N", "j <= i"), "").as_deref(), Some("j"));
}

#[test]
fn they_go_when_their_loop_does() {
    let mut history = with_j_chosen();
    edit(&mut history, &NEST.replace("for (j = 0; j < N; j++) ", ""), "");
    assert_eq!((&history.document().selection, history.to_follow()), (&None, None));
}

#[test]
fn a_loaded_document_keeps_its_own_selection() {
    let mut history = with_j_chosen();
    history.change(
        Change::Replacement,
        Document { steps: "interchange i j".into(), ..Document::clone(history.document()) },
    );
    assert_eq!(settle(&mut history).as_deref(), Some("i"));
}

#[test]
fn typing_in_another_text_and_each_typed_step_are_undone_apart() {
    let mut history = History::new(Document::new("a"));
    history.change(Change::Keystroke(Origin::Text), Document::new("ab"));
    for steps in ["r", "reverse i", "reverse i;", "reverse i; t"] {
        history.change(Change::Keystroke(Origin::Steps), Document { steps: steps.into(), ..Document::new("ab") });
    }
    for expected in [("ab", "reverse i"), ("ab", ""), ("a", "")] {
        history.undo();
        assert_eq!((&*history.document().text, &*history.document().steps), expected);
    }
}

#[test]
fn undoing_a_replacement_brings_back_the_whole_piece_of_work() {
    let mut first = Document::new("a");
    first.parameters.insert("N".into(), 3);
    let mut history = History::new(first.clone());
    history.change(Change::Replacement, Document::new("a"));
    assert_ne!(history.work(), 0);
    history.undo();
    assert_eq!((&**history.document(), history.work()), (&first, 0));
}

#[test]
fn a_folded_loop_of_a_graph_and_a_selected_statement_stay_through_an_edit_above_them() {
    let text = |above: &str| format!("void f(int n, int *A) {{ {above} for (int j = 0; j < n; j++) A[j] = 1; }}");
    let header = |text: &str| {
        let cfg = shown_procedure(&Session::new(&Document::new(text)), None).unwrap().unwrap();
        cfg.blocks.iter().find(|block| block.lines == ["j < n"]).unwrap().id.clone()
    };
    let (before, after) = (text(""), text("for (int i = 0; i < n; i++) A[i] = 0;"));
    let mut document = Document { selection: Some(Target::Statement { name: "S_0".into() }), ..Document::new(&before) };
    document.view.cfg.folded = vec![header(&before)];
    let mut history = History::new(document.clone());
    history.change(Change::Edit, Document { text: after.as_str().into(), ..document });
    history.follow(history.to_follow().unwrap().answer(&Session::new(&**history.document())).unwrap());
    assert_ne!(header(&before), header(&after));
    assert_eq!(history.document().view.cfg.folded, [header(&after)]);
    assert_eq!(history.document().selection, Some(Target::Statement { name: "S_1".into() }));
}
