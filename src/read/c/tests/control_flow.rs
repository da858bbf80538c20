//! Tests of the basic blocks and edges that C functions are split into.

use super::read;
use crate::cfg::{Cfg, EdgeKind};

/// Describes each block by its first line and, after `>`, the indices of its successors.
fn sketch(cfg: &Cfg) -> String {
    let block = |(position, block): (usize, &crate::cfg::Block)| {
        let edges = cfg.edges.iter().filter(|edge| edge.from == position).map(|edge| match &edge.kind {
            EdgeKind::True => format!(" T{}", edge.to),
            EdgeKind::False => format!(" F{}", edge.to),
            EdgeKind::Case(value) => format!(" {value}:{}", edge.to),
            _ => format!(" {}", edge.to),
        });
        format!("{} >{}", block.text().replace('\n', " "), edges.collect::<String>())
    };
    cfg.blocks.iter().enumerate().map(block).collect::<Vec<_>>().join(" | ")
}

#[test]
fn each_construct_has_its_blocks_and_edges() {
    let cases = [
        ("a(); b();", "entry > 1 | a(); b(); > 2 | exit >"),
        (
            "if (a) x(); else if (b) y(); z();",
            "entry > 1 | if (a) > T2 F3 | x(); > 5 | if (b) > T4 F5 | y(); > 5 | z(); > 6 | exit >",
        ),
        ("for (i=0;i<n;i++) x();", "entry > 1 | i=0 > 2 | i<n > T3 F4 | x(); i++ > 2 | exit >"),
        (
            "for (;a;i++) { if (b) continue; break; }",
            "entry > 1 | a > T2 F6 | if (b) > T3 F4 | continue; > 5 | break; > 6 | i++ > 1 | exit >",
        ),
        ("x(); do y(); while (a);", "entry > 1 | x(); > 2 | y(); a > T2 F3 | exit >"),
        ("do { x(); } while (0); y();", "entry > 1 | x(); y(); > 2 | exit >"),
        ("if (a && (b || c)) x();", "entry > 1 | if (a) > T2 F5 | if (b) > T4 F3 | if (c) > T4 F5 | x(); > 5 | exit >"),
        ("while (!(a < 1 || (b > 2))) x();", "entry > 1 | a < 1 > T4 F2 | b > 2 > T4 F3 | x(); > 1 | exit >"),
        ("y(); x = c ? a : b; z();", "entry > 1 | y(); c > T2 F3 | a > 4 | b > 4 | x = c ? a : b; z(); > 5 | exit >"),
        ("f(a || b);", "entry > 1 | a > T3 F2 | b > 3 | f(a || b); > 4 | exit >"),
        ("#define BOTH(a,b) (a && b ? 1 : 0)\nx = BOTH(p, q);", "entry > 1 | x = BOTH(p, q); > 2 | exit >"),
        ("while (1) x();", "entry > 1 | x(); > 1"),
        (
            "switch (v) { case 1: case 2: x(); case 3: break; }",
            "entry > 1 | switch (v) > 1:2 2:2 3:3 default:4 | x(); > 3 | break; > 4 | exit >",
        ),
        (
            "top: if (a) goto top; return 1; dead();",
            "entry > 1 | top: if (a) > T2 F3 | goto top; > 1 | return 1; > 5 | dead(); > 5 | exit >",
        ),
        (
            "#define UP(v,n) for (v=0;v<n;v++)\nUP(i,N) x(/* y */);",
            "entry > 1 | i=0 > 2 | i<N > T3 F4 | x( ); i++ > 2 | exit >",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(sketch(&read(text).procedures[0]), expected, "{text}");
    }
}

#[test]
fn each_function_is_a_procedure_whose_blocks_know_their_statements() {
    let reading = read(
        "int g; void f(void) { for (i=0;i<n;i++) A[i]=0; }\nT\nh(int n) { for (;;) { for (j=0;j<n;j++) B[j]=0; } }",
    );
    let held = |cfg: &Cfg| Vec::from_iter(cfg.blocks.iter().flat_map(|block| block.statements.clone()));
    let procedures = Vec::from_iter(reading.procedures.iter().map(|cfg| (cfg.name.as_str(), held(cfg))));
    assert_eq!(procedures, [("f", vec![(0, "S_0".to_owned())]), ("h", vec![(0, "S_0".to_owned())])]);
}

#[test]
fn branches_within_expressions_leave_the_ids_of_other_blocks_alone() {
    let blocks = &read("if (a && b) x = c ? 1 : 2; y();").procedures[0].blocks;
    let ids = Vec::from_iter(blocks.iter().map(|block| block.id.as_str()));
    assert_eq!(ids, ["B0", "B1", "B1.1", "B2", "B2.1", "B2.2", "B2.3", "B3", "B4"]);
}

#[test]
fn each_line_says_what_it_defines_and_uses() {
    let text = "void f(int x, int *A) { int y = x + g(x); A[y] = x++; y += 1; { int x = y; y = x ? (y = 1) : 2; } }";
    let instructions = read(text).procedures.remove(0).blocks.into_iter().flat_map(|block| block.instructions);
    let lines = Vec::from_iter(instructions.map(|it| format!("{} <- {}", it.defines.join(" "), it.uses.join(" "))));
    assert_eq!(lines, ["y <- x", "x <- A y x", "y <- y", "x (2) <- y", " <- x (2)", "y <- ", " <- ", "y <- "]);
}

#[test]
fn long_chains_do_not_nest() {
    let arms: String = (0..2000).map(|k| format!("if (v == {k}) return {k}; else ")).collect();
    assert_eq!(read(&format!("int f(int v) {{ {arms} return 0; }}")).procedures[0].blocks.len(), 4003);
}
