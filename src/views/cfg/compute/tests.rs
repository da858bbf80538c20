use super::*;
use crate::document::Document;
use crate::scene::target::Target;
use crate::views::cfg::figure::text::Needle;

const NEST: &str = "digraph _Z4scani { in -> rows; rows -> cells [label=T]; rows -> out [label=F];
    cells -> visit [label=T]; cells -> rows [label=F]; visit -> cells; visit [label=\"visit:\\lcall _Z4markv\"] }
    digraph other { a }";

fn titles(mentions: &[Mention]) -> Vec<String> {
    mentions.iter().map(|mention| format!("{} {}", mention.title, mention.remark).trim().to_string()).collect()
}

#[test]
fn a_block_is_told_with_its_relations() {
    let mut document = Document::new(NEST);
    document.selection = Some(Target::Block { procedure: "_Z4scani".into(), id: "cells".into() });
    let session = &Session::new(&document);
    let figure = ControlFlow { procedure: None, settings: document.view.cfg.clone() }.answer(session).unwrap().figure;
    let facts = BlockFacts::of(&figure, document.selection.as_ref()).unwrap().answer(session).unwrap();
    assert_eq!(titles(&facts.dominators), ["rows", "in"]);
    assert_eq!(titles(&facts.dominated), ["visit"]);
    assert_eq!(titles(&facts.frontier), ["rows", "cells"]);
    assert_eq!(titles(&facts.deciders), ["rows true", "cells true"]);
    assert_eq!(titles(&facts.successors), ["visit true", "rows false back"]);
}

#[test]
fn outlines_nest() {
    let session = &Session::new(&Document::new(NEST));
    let outline = |kind| {
        let rows = Outline { procedure: "_Z4scani".into(), kind }.answer(session).unwrap();
        rows.iter().map(|row| format!("{}{}", row.depth, row.mention.title)).collect::<Vec<_>>()
    };
    assert_eq!(outline(OutlineKind::Loops), ["0rows", "1cells"]);
    assert_eq!(outline(OutlineKind::Dominators), ["0in", "1rows", "2cells", "3visit", "2out"]);
}

#[test]
fn search_sees_both_spellings_of_a_symbol() {
    let session = &Session::new(&Document::new(NEST));
    for needle in [Needle::Name("mark".into()), Needle::Text("_z4".into())] {
        assert_eq!(Find { procedure: "_Z4scani".into(), needle }.answer(session).unwrap(), [4]);
    }
}

#[test]
fn steps_put_the_generated_loops_in_front_of_the_source() {
    let mut document = Document::new("void f(int n, int A[n]) { for (int i = 0; i < n; i++) A[i] = 0; }");
    let shows_source = |document: &Document| is_from_text(&procedure(&Session::new(document), None).unwrap().unwrap());
    assert!(shows_source(&document));
    document.steps = "tile i 4".into();
    assert!(!shows_source(&document));
}

#[test]
fn a_procedure_is_found_by_any_spelling() {
    let session = &Session::new(&Document::new(NEST));
    assert!(["_Z4scani", "scan(int)", "scan", "other"].iter().all(|name| check_procedure(session, name).is_ok()));
    assert!(check_procedure(session, "scam").unwrap_err().to_string().contains("_Z4scani, other"));
}

#[test]
fn the_picker_tells_how_many_loops_each_procedure_has() {
    let titles = |text: &str| {
        let titles = procedure_titles(&Session::new(&Document::new(text))).unwrap();
        Vec::from_iter(titles.iter().map(|(_, title)| title.clone()))
    };
    assert_eq!(
        titles(&format!("{NEST} digraph spin {{ a -> b -> b }}")),
        ["scan(int) · 2 loops", "other", "spin · 1 loop"]
    );
    assert_eq!(titles("digraph spin { a -> b -> b }"), ["spin"]);
}
