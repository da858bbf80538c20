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
    assert_eq!(count["loops"], json!([{ "header": "test", "nodes": ["test", "step"], "exits": [["test", "done"]] }]));
    assert_eq!((&count["irreducible"], &count["complexity"]), (&json!(false), &json!(2)));
}

#[test]
fn people_get_a_summary_and_the_loops() {
    let expected = "count: 5 blocks, 5 edges, 1 loop, 1 unreachable block, cyclomatic complexity 2\n  loop at test: 2 blocks; exits test → done\n";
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

#[test]
fn procedures_of_one_name_are_told_apart() {
    let cases = [
        ("void f() {} void f(int a) { if (a) g(); }", json!([["f", 2], ["f (2)", 4]])),
        ("x = 1; void program() {}", json!([["program", 3], ["program (2)", 2]])),
        (
            r#"digraph f { a } digraph f { a -> b } digraph "f (2)" { a -> b -> c }"#,
            json!([["f", 1], ["f (3)", 2], ["f (2)", 3]]),
        ),
    ];
    for (text, expected) in cases {
        let report = json(&["cfg", "-"], text);
        let procedures = report["procedures"].as_array().unwrap().iter();
        let sizes =
            procedures.map(|procedure| json!([procedure["name"], procedure["nodes"].as_array().unwrap().len()]));
        assert_eq!(json!(sizes.collect::<Vec<_>>()), expected);
    }
}
