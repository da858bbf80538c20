use crate::read::read;
use crate::read::tests::{assert_touches, refusal, scop};
use crate::scop::Direction::{Read, Write};

fn in_loop(body: &str) -> String {
    format!("func.func @f(%a: memref<9xf32>, %b: memref<9xf32>) {{\naffine.for %i = -3 to 0 {{\n{body}\n}}\nreturn\n}}")
}

#[test]
fn division_rounds_as_mlir_does() {
    let scop = scop(&in_loop(
        "%x = affine.load %b[%i ceildiv 2 + 1] : memref<9xf32>\naffine.store %x, %a[%i mod 4] : memref<9xf32>",
    ));
    assert_eq!(scop.statements.len(), 1);
    assert_touches(&scop.statements[0], Write, "{ S_0[i] -> a[i + 4] : -3 <= i < 0 }");
    assert_touches(&scop.statements[0], Read, "{ S_0[-3] -> b[0]; S_0[-2] -> b[0]; S_0[-1] -> b[1] }");
}

#[test]
fn a_load_is_not_moved_past_a_store() {
    let loads = "%x = affine.load %a[0] : memref<9xf32>\n%y = affine.load %b[0] : memref<9xf32>\n";
    let scop = scop(&in_loop(&format!(
        "{loads}affine.store %y, %a[0] : memref<9xf32>\naffine.store %x, %b[0] : memref<9xf32>"
    )));
    let texts = Vec::from_iter(scop.statements.iter().filter(|it| !it.is_bookkeeping()).map(|it| it.text()));
    assert_eq!(texts, ["x = a[0];", "a[0] = b[0];", "b[0] = x;"]);
}

#[test]
fn blocks_give_a_graph() {
    let text = "func.func @f(%n: index) {\n%z = arith.constant 0 : index\ncf.br ^head(%z : index)\n^head(%i: index):\n\
        %c = arith.cmpi slt, %i, %n : index\n%j = arith.addi %i, %n : index\ncf.cond_br %c, ^head(%j : index), ^done\n^done:\nreturn\n}";
    let cfg = read(text).procedures.remove(0);
    let lines = Vec::from_iter(cfg.blocks.iter().flat_map(|block| &block.lines).map(String::as_str));
    assert!(lines.contains(&"if (i < n)") && lines.contains(&"i = i + n"), "{lines:?}");
    assert!(cfg.edges.iter().any(|edge| edge.to < edge.from));
}

#[test]
fn a_fault_is_named_where_it_is() {
    assert_eq!(refusal("affine.for %i = 0 to 4 {\n"), ("this `{` is not closed".into(), "{"));
    assert_eq!(refusal("affine.for %i = 0 to #end() {\n}"), ("`#end` is not defined".into(), "#end"));
}
