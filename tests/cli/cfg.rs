use serde_json::json;

use super::{answer, json, run};

const COUNT: &str =
    "digraph count { init -> test; test -> step [label=T]; step -> test; test -> done [label=F]; lost -> done }
    digraph idle { wait }";

#[test]
fn the_json_tells_dominators_loops_and_kinds() {
    let count = &json(&["cfg", "-"], COUNT)["procedures"][0];
    let column =
        |list: &str, key: &str| json!(count[list].as_array().unwrap().iter().map(|row| &row[key]).collect::<Vec<_>>());
    assert_eq!(column("nodes", "idom"), json!([null, "init", "test", "test", null]));
    assert_eq!(column("nodes", "ipdom"), json!(["test", "done", "test", null, "done"]));
    assert_eq!(column("nodes", "reachable"), json!([true, true, true, true, false]));
    assert_eq!(column("edges", "kind"), json!(["plain", "true", "false", "back", "plain"]));
    assert_eq!(count["loops"], json!([{ "header": "test", "nodes": ["test", "step"] }]));
    assert_eq!((&count["irreducible"], &count["complexity"]), (&json!(false), &json!(2)));
}

#[test]
fn people_get_a_summary_and_the_loops() {
    let expected =
        "count: 5 blocks, 5 edges, 1 loop, 1 unreachable block, cyclomatic complexity 2\n  loop at test: 2 blocks\n";
    assert_eq!(answer(&["cfg", "-", "--procedure", "count"], COUNT), expected);
}

#[test]
fn draw_takes_a_procedure_and_refuses_an_unknown_one() {
    let picture = answer(&["draw", "-", "--view", "cfg", "--procedure", "idle"], COUNT);
    assert!(picture.contains("wait") && !picture.contains("step"));
    let refusal = run(&["draw", "-", "--view", "cfg", "--procedure", "busy"], COUNT);
    assert!(refusal.code == 1 && refusal.stderr.contains("count, idle"));
}

#[test]
fn an_empty_graph_says_so_in_its_picture() {
    assert!(answer(&["draw", "-", "--view", "cfg"], "digraph {}").contains("no blocks"));
}
