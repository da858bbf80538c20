//! What compilers print: the blocks and edges of each format, logs of passes, and texts in other languages.

use itertools::Itertools;

use super::*;
use crate::cfg::Cfg;
use crate::explain::cfg::edge_word;
use crate::read::{dumped_graph, read_with};
use crate::scop::extract::Request;

fn edges(cfg: &Cfg) -> String {
    let mut edges = cfg.edges.iter().map(|edge| {
        let kind = edge_word(&edge.kind).map_or(String::new(), |word| format!(" {word}"));
        format!("{}>{}{kind}", cfg.blocks[edge.from].id, cfg.blocks[edge.to].id)
    });
    edges.join("; ")
}

#[track_caller]
fn only_graph(text: &str) -> Cfg {
    let reading = read(text);
    assert!(!reading.has_errors(), "{:?}", reading.diagnostics);
    reading.procedures.into_iter().exactly_one().unwrap()
}

#[test]
fn llvm_has_an_edge_for_each_label_of_a_terminator() {
    let cfg = only_graph(LLVM);
    assert_eq!((cfg.name.as_str(), cfg.blocks[0].id.as_str()), ("pick one", "2"));
    assert_eq!(edges(&cfg), "2>a; b default; 2>4 1; 2>4 -2; a; b>4; a; b>pad exception; 4>a; b true; 4>7 false");
}

#[test]
fn gimple_follows_the_lists_of_successors_only_while_they_fit() {
    let whole = "bb 2>bb 3 true; bb 2>bb 4 false; bb 4>bb 5 default; bb 4>bb 2 0, 1";
    assert_eq!(edges(&only_graph(GIMPLE)), whole);
    let stale = GIMPLE.replace(";; 2 succs { 3 4 }", ";; 2 succs { 3 9 }");
    assert_eq!(edges(&only_graph(&stale)), whole.replace("false;", "false; bb 3>bb 4;"));
    assert!(read(&stale).diagnostics[0].message.contains("-blocks"));
}

#[test]
fn three_address_code_is_read_in_each_spelling() {
    let spellings = [
        "i = 0\nL: i = i + 1\nif i < n goto L\nreturn i",
        "Figure 2: counting\n\n  i := 0;\nL:\n  i := i + 1;  # again\n  if i < n goto L;\n  return i;\n\nThe loop ends at n",
        "1) i ← 0\n2) i ← i + 1\n3) if i < n goto (2) else goto 4\n4) return i",
        "100: i <- 0\n101: i <- i + 1\n102: if i <> n then goto 101",
    ];
    for text in spellings {
        let cfg = only_graph(text);
        itertools::assert_equal(cfg.edges.iter().map(|it| (it.from.index(), it.to.index())), [(0, 1), (1, 1), (1, 2)]);
    }
    assert_eq!(edges(&only_graph("ifFalse x goto E\nx = 1\nE:")), "B1>B2 true; B1>E false; B2>E");
}

#[test]
fn what_is_also_c_stays_c_unless_it_has_only_plain_jumps() {
    let cases = [
        ("a = b + c;\nd = a * 2;", Format::C),
        ("L: i = i + 1;\nif (i < n) goto L;", Format::C),
        ("x = 1;\ny = 2", Format::C),
        ("a = b + c\nd = a * 2", Format::ThreeAddress),
        ("L: i = i + 1;\ngoto L;", Format::ThreeAddress),
        ("/*\ndefine i32 @f() {\n*/ int x;", Format::C),
    ];
    cases.into_iter().for_each(|(text, format)| assert_eq!(read(text).format, format, "{text}"));
    assert_eq!(
        read_with("a = b;\nc = a;", Some(Format::ThreeAddress), Request::PROVISIONAL).format,
        Format::ThreeAddress
    );
}

#[test]
fn a_mistake_is_named_in_the_language_of_the_text() {
    let cases = [
        ("i := 0\ni := i +\ngoto L\nL:", "expected an operand, found the end of the line", ""),
        ("i := 0\ngoto M", "there is no label `M` to jump to", "M"),
        ("@main {\n  br c .a;\n}", "this branch needs two labels", "br c .a;"),
        ("define void @f() {\n  br label %gone\n}", "there is no block `gone` in this function", "%gone"),
        ("define void @f() {\n  ret void", "this function has no closing `}`", "define void @f() {"),
    ];
    cases.into_iter().for_each(|(text, message, place)| assert_eq!(refusal(text), (message.into(), place)));
}

#[test]
fn a_language_without_a_reader_is_named_with_a_way_out() {
    let cases = [
        ("fn f(n: usize) {\n    for i in 0..n {}\n}", "Rust"),
        ("func f(n int) {\n\tfor i := 0; i < n; i++ {\n\t}\n}", "Go"),
        ("f:\n\tpushq %rbp\n\tmovl $1, %eax", "assembly"),
        ("{\"functions\": [{\"name\": \"main\", \"instrs\": []}]}", "Bril's JSON"),
        (";; Function f (f, funcdef_no=0)\n(insn 2 4 3 2 (set (reg:SI 82)))", "GCC's RTL"),
        ("loop:\n  %i = phi i32 [ 0, %entry ]\n  br label %loop", "a part of an LLVM function"),
    ];
    for (text, language) in cases {
        assert!(refusal(text).0.starts_with(&format!("this looks like {language},")), "{:?}", refusal(text));
    }
    assert!(refusal("// def f():\nfor (i = 0; i <").0.starts_with("expected"));
}

#[test]
fn a_log_is_a_timeline_for_each_function_and_its_last_dump_is_the_procedure() {
    let dump = |pass, name, value| {
        format!("; *** IR Dump After {pass} on {name} ***\r\ndefine i32 @{name}() {{\r\n  ret i32 {value}\r\n}}\r\n")
    };
    let parts = [
        dump("A", "f", "1"),
        dump("A", "g", "5"),
        dump("B", "f", "1, !dbg !4"),
        "a warning\r\n".into(),
        dump("C", "f", "2"),
    ];
    let log = parts.concat();
    let reading = read(&log);
    let passes =
        |at: usize| reading.timelines[at].dumps.iter().map(|it| format!("{} {}", it.pass, it.is_changed)).join(", ");
    assert_eq!([0, 1].map(passes), ["A true, B false, C true", "A true"]);
    itertools::assert_equal(reading.procedures.iter().map(|cfg| &cfg.blocks[0].lines[0]), ["ret i32 2", "ret i32 5"]);
    let span = dumped_graph(&reading.timelines[0].dumps[1], "f").unwrap().blocks[0].line_spans[0];
    assert_eq!(&log[span.start..span.end], "ret i32 1, !dbg !4");
}

#[test]
fn dropped_dumps_of_gcc_are_named_and_ordered_by_their_files() {
    let reading =
        read(&format!("==> f.c.034t.ccp1 <==\n{}\n==> f.c.015t.cfg <==\n{GIMPLE}", GIMPLE.replace("+ 1", "+ 2")));
    itertools::assert_equal(reading.timelines[0].dumps.iter().map(|dump| &dump.pass), ["cfg", "ccp1"]);
    assert!(reading.procedures.iter().exactly_one().unwrap().blocks.iter().any(|block| block.text().contains("+ 2")));
}

#[test]
fn polly_s_printout_tells_which_writes_are_conditional() {
    let scop = scop(POLLY);
    assert_eq!(order(&scop, 3), "Stmt_body(0) Stmt_body(1) Stmt_body(2)");
    assert_touches(&scop.statements[0], Direction::Write, "[n] -> { Stmt_body[i] -> MemRef_A[i + 1] : 0 <= i < n }");
    assert!(scop.statements[0].accesses[1].must.is_empty() && !scop.statements[0].accesses[0].must.is_empty());
    assert!(read(JSCOP).diagnostics.iter().any(|note| note.message.contains("conditional writes")));
}

#[test]
fn an_iscc_script_is_evaluated_as_far_as_it_defines_the_program() {
    let scop = scop(ISCC);
    assert_eq!(order(&scop, 2), "S(1) S(0)");
    assert_touches(&scop.statements[0], Direction::Read, "[n] -> { S[i] -> A[j] : 0 <= i < n and i <= j <= i + 1 }");
    assert!(refusal(&ISCC.replace("* D;", "@ D;")).0.contains("may use only"));
}

#[test]
fn pluto_divides_a_whole_term() {
    let scop = scop("for (i = 0; i < 4; i++) A[i] = 0;");
    let ordered =
        |line| order(&Scop { schedule: Some(crate::read::schedule(line, &scop).unwrap()), ..scop.clone() }, 0);
    assert_eq!(ordered("T(S1): (2i/4, -i)"), "S_0(1) S_0(0) S_0(3) S_0(2)");
    assert_eq!(ordered("T(S1): (-i/2, i)"), "S_0(3) S_0(1) S_0(2) S_0(0)");
    assert_eq!(ordered("T(S1): ((i+1)/2-i, i)"), "S_0(2) S_0(3) S_0(0) S_0(1)");
    assert!(crate::read::schedule("T(S1): (zT1, i)", &scop).unwrap_err().message.contains("`zT1`"));
}

#[test]
fn a_stray_tab_in_yaml_is_named() {
    for (position, _) in PET.match_indices("\n  ").step_by(7) {
        let text = format!("{}\n\t{}", &PET[..position], PET[position..].trim_start());
        let reading = read(&text);
        assert!(reading.diagnostics.iter().any(|it| it.message.contains("a tab") && it.span.start == position + 1));
    }
}

#[test]
fn dot_of_other_producers_has_its_entry_its_functions_and_its_colours() {
    assert_eq!(only_graph("digraph { b -> c; a -> b }").entry, 2);
    assert_eq!(
        edges(&only_graph("digraph { a -> b [color=\"#c01010\"]; a -> c [color=green] }")),
        "a>b false; a>c true"
    );
    assert_eq!(
        edges(&only_graph(
            "digraph { subgraph s { x; edge [label=\"\\T\"] } a -> subgraph s { y } subgraph s { x -> y } }"
        )),
        "x>y x; a>x; a>y"
    );
    assert_eq!(edges(&only_graph("digraph { a -> b [key=k]; a -> b [key=k, label=\"caf&eacute;\"] }")), "a>b café");
    let names = |text| read(text).procedures.into_iter().map(|cfg| cfg.name).join(" ");
    assert_eq!(names("digraph m { subgraph cluster0 { label=f; a -> b } subgraph cluster1 { label=g; c } }"), "f g");
    assert_eq!(
        names("digraph m { subgraph cluster0 { label=f; a -> b } subgraph cluster1 { label=g; c } b -> c }"),
        "m"
    );
}
