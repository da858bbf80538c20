use crate::read::read;
use crate::read::tests::{TREE, order, refusal, scop, warns};

#[test]
fn every_kind_of_node_has_its_effect_on_the_order() {
    let scop = scop(TREE);
    assert_eq!(order(&scop, 2), "Sync(0) Half(1) Half(0) Sync(1) Half(3) Half(2) Last()");
    assert_eq!(order(&scop, 1), "Sync(0) Half(1) Half(0)");
    assert!(scop.context.is_equal(&"[n] -> { : n >= 1 }".parse().unwrap()).unwrap());
}

#[test]
fn a_printed_tree_reads_back_the_same() {
    let printed = scop(TREE).schedule.unwrap().to_string();
    assert_eq!(scop(&printed).schedule.unwrap().to_string(), printed);
    assert!(printed.contains("permutable: 1, coincident: [ 1 ], options:") && printed.contains("mark: \"inner part\""));
}

#[test]
fn only_closing_brackets_may_be_missing() {
    let start = r#"{ domain: "{ S[i, j] : 0 <= i, j < 2 }", child: { schedule: "[{ S[i, j] -> [(j)] }]""#;
    let whole = read(&format!(r#"{start}, child: {{ schedule: "[{{ S[i, j] -> [(i)] }}]""#));
    assert!(warns(&whole, "closing brackets"));
    assert_eq!(order(&whole.scops[0], 0), "S(0,0) S(1,0) S(0,1) S(1,1)");
    let cut = read(start);
    assert!(warns(&cut, "order of the instances is unknown") && cut.scops[0].schedule.is_none());
}

#[test]
fn filters_that_overlap_or_leave_out_are_warned_of() {
    let with = |first: &str, second: &str| {
        read(&format!(
            r#"{{ domain: "{{ S[0:3] }}", child: {{ set: [ {{ filter: "{first}" }}, {{ filter: "{second}" }} ] }} }}"#
        ))
    };
    assert!(with("{ S[0:1] }", "{ S[2:9] }").diagnostics.is_empty());
    assert!(warns(&with("{ S[0] }", "{ S[2:3] }"), "leaves out"));
    let twice = with("{ S[0:2] }", "{ S[2:3] }");
    assert!(warns(&twice, "several times") && twice.scops[0].schedule.is_none());
}

#[test]
fn errors_point_at_their_place() {
    for (old, new, place, cause) in [
        ("permutable", "permutible", "permutible", "no key"),
        ("[(-h)]", "[(-k)]", "k", "not declared"),
        ("- filter: \"{ Last[] }\"", "- mark: last", "mark", "must be a filter"),
        ("\n  ", "\n", "context", "indentation"),
    ] {
        let text = TREE.replace(old, new);
        let (message, found) = refusal(&text);
        assert!(message.contains(cause) && found == place, "{message} at {found}");
    }
}
