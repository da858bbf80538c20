//! `dataflow`, `ssa` and `passes`, on each language that has them.

use serde_json::Value;

use super::*;

/// Returns one set of the block with this id, in the first procedure.
fn set(text: &str, analysis: &str, id: &str, key: &str) -> String {
    let answer = json(&["dataflow", "-", "--analysis", analysis], text);
    let node = answer["procedures"][0]["nodes"].as_array().unwrap().iter().find(|node| node["id"] == id).unwrap();
    Vec::from_iter(node[key].as_array().unwrap().iter().filter_map(Value::as_str)).join("; ")
}

const C: &str = "int g; int f(int n, int *p) {
  int a = 2, b = a * 3, seen = 0; unsigned char c = 255; double r = 1;
  note(&seen); c++; g = 1;
  for (int i = 0; i < n; i++) { int a = n + b; *p += a; n -= i + 1; }
  return a + seen;
}";

#[test]
fn c_follows_the_scalar_locals_whose_address_is_not_taken() {
    assert_eq!(set(C, "live", "B2", "in"), "a; b; i; n; p");
    assert_eq!(set(C, "constants", "B2", "in"), "a=2; b=6; c=0");
    assert_eq!(set(C, "reaching", "B2", "in"), "a@2; a (2)@4; b@2; c@3; i@4; n@4; r@2");
    assert_eq!(set(C, "available", "B2", "in"), "a * 3");
    assert_eq!(set("x = a + b * 2; if (x) a = 1; y = b * 2;", "available", "B3", "in"), "b * 2");
    let renamed = answer(&["ssa", "-"], C);
    for line in [
        "n₁ = φ(n₀ from B1, n₂ from B3)",
        "int a₂ = n₁ + b₁;",
        "n₂ = n₁ - (i₂ + 1);",
        "i₃ = i₂ + 1",
        "return a₁ + seen;",
    ] {
        assert!(renamed.contains(line), "{renamed}");
    }
}

const LLVM: &str = "define i8 @f(i1 %c) {
entry:
  %x = alloca i8
  %y = alloca i8
  %far = alloca i8
  store i8 100, ptr %x
  call void @keep(ptr %far)
  %0 = load i8, ptr %x
  %sum = add i8 %0, %0
  store i8 %sum, ptr %y
  br i1 %c, label %then, label %end
then:
  store i8 1, ptr %y
  store i8 1, ptr %far
  br label %end
end:
  %r = phi i8 [ %0, %entry ], [ %sum, %then ]
  %1 = load i8, ptr %y
  ret i8 %r
}";

#[test]
fn llvm_has_live_values_and_its_allocas_as_variables() {
    assert_eq!(set(LLVM, "live", "entry", "out"), "%0; %far; %sum; %y");
    assert_eq!(set(LLVM, "live", "end", "in"), "%y");
    assert_eq!(set(LLVM, "constants", "then", "in"), "%x=100; %y=-56");
    assert_eq!(set(LLVM, "reaching", "end", "in"), "%x@6; %y@10; %y@13");
    assert_eq!(set(LLVM, "available", "end", "in"), "add i8 %x, %x");
    assert_eq!(json(&["ssa", "-"], LLVM)["procedures"][0]["nodes"][2]["phis"], serde_json::json!(["%y"]));
}

#[test]
fn infer_s_loads_and_stores_are_uses_and_assignments() {
    let graph = r#"digraph cfg { "f.0_1" [label="1: Start f\nFormals: a:int\n"]; "f.0_2" [label="2: Exit f"]
        "f.0_3" [label="3: DeclStmt\n n$0=*&a:int [line 1, column 1]\n *&b:int=(n$0 + 1) [line 1]\n *&k:int=(2 * 3)\n *&far:int=1\n"]
        "f.0_4" [label="4: Call\n n$1=*&b:int\n n$2=_fun_g(&far:int*,n$1:int)\n *&return:int=n$2\n"]
        "f.0_1" -> "f.0_3" -> "f.0_4" -> "f.0_2" }"#;
    let sets = ["live", "reaching", "available", "constants"].map(|analysis| set(graph, analysis, "f.0_4", "in"));
    assert_eq!(sets, ["b", "b@f.0_3; k@f.0_3", "a + 1; 2 * 3", "k=6"]);
}

#[test]
fn gimple_bril_and_labels_of_dot_have_data_flow() {
    assert_eq!(set(include_str!("../../src/read/samples/count.gimple"), "reaching", "bb 2", "in"), "k@14; n@24");
    assert_eq!(set(include_str!("../../src/read/samples/halve.bril"), "constants", "done", "in"), "big=true; two=2");
    let slide = r#"digraph { a [label="x=1"]; b [label="Loop head\ni < x?"]; c [label="i++"]; a -> b -> c -> b }"#;
    assert_eq!([set(slide, "live", "a", "out"), set(slide, "reaching", "b", "in")], ["i; x", "i@c; x@a"]);
    let refused = run(&["dataflow", "-"], r#"digraph { a [label="x = 1\nmov eax, x"] }"#);
    assert!(refused.stderr.contains("`mov eax, x` in a is no three-address instruction"));
}

#[test]
fn a_pass_is_chosen_by_its_number_and_drawn_with_its_changes() {
    let log = include_str!("../../www/examples/passes.log");
    assert!(answer(&["passes", "-"], log).contains("−1 loop"));
    let loops = |flags: &[&str]| {
        json(&[&["cfg", "-"], flags].concat(), log)["procedures"][0]["loops"].as_array().unwrap().len()
    };
    assert_eq!([loops(&["--pass", "0"]), loops(&[])], [1, 0]);
    assert!(run(&["cfg", "-", "--pass", "99"], log).stderr.contains("there is no pass 99"));
    let drawn = |flags: &[&str]| answer(&[&["draw", "-", "--pass", "2"], flags].concat(), log);
    assert!(drawn(&["--changes"]).contains("- %mul") && !drawn(&[]).contains("%mul"));
}

#[test]
fn an_extension_may_run_one_instance_in_every_iteration() {
    let tree = r#"{ domain: "{ S[i] : 0 <= i < 2 }", child: { schedule: "[{ S[i] -> [i] }]", child: { extension: "{ [t] -> sync[] }",
        child: { sequence: [ { filter: "{ S[i] }" }, { filter: "{ sync[] }" } ] } } } }"#;
    assert_eq!(json(&["order", "-"], tree)["instances"].to_string(), r#"[["S",0],["sync"],["S",1],["sync"]]"#);
    assert!(answer(&["loops", "-", "--calls"], tree).contains("S(i);\n  sync();"));
    assert!(answer(&["draw", "-", "--step", "2"], tree).contains("<svg"));
}
