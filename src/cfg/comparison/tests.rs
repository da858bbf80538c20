use super::*;
use crate::cfg::tests::random_graph;
use crate::read::read;

fn compared(old: &str, new: &str) -> (Vec<String>, Comparison) {
    let [old, new] = [old, new].map(|body| read(&format!("define i32 @f(i32 %n) {{\n{body}\n}}")).procedures.remove(0));
    let comparison = Comparison::new(&old, &new);
    let pairs = old.blocks.iter().zip(&comparison.successor_of);
    (pairs.map(|(block, to)| format!("{}>{}", block.id, to.map_or("", |to| &new.blocks[to].id))).collect(), comparison)
}

#[test]
fn renumbering_is_no_change_but_another_operand_is() {
    let (pairs, comparison) = compared(
        "%1 = load i32, ptr @g\n%2 = add i32 %n, 1\nbr i1 true, label %3, label %5\n3:\n%4 = mul i32 %2, %1\nret i32 %4\n5:\nret i32 %2",
        "%1 = add i32 %n, 1\nbr i1 true, label %2, label %4\n2:\n%3 = mul i32 %1, %n\nret i32 %3\n4:\nret i32 %1",
    );
    assert_eq!(pairs, ["0>0", "3>2", "5>4"]);
    assert_eq!(comparison.tally.lines, Counts { added: 0, removed: 1, changed: 1 });
    assert_eq!(comparison.lines[1][0], LineChange::Changed { old: 0, new: 0, bytes: Vec::from_iter(Some(17..19)) });
    assert_eq!(comparison.tally.edges, Counts::default());
}

#[test]
fn a_block_that_takes_the_number_of_a_removed_one_is_not_taken_for_it() {
    let (pairs, comparison) = compared(
        "br label %1\n1:\ncall void @a()\ncall void @b()\nbr label %2\n2:\ncall void @c()\ncall void @d()\nret i32 0",
        "br label %1\n1:\ncall void @c()\ncall void @d()\nret i32 0",
    );
    assert_eq!(pairs, ["0>0", "1>", "2>1"]);
    assert_eq!(comparison.tally.edges, Counts { added: 1, removed: 2, changed: 0 });
}

#[test]
fn every_reachable_block_is_found_again_after_all_are_renamed_and_reordered() {
    for seed in 0..200 {
        let mut old = random_graph(seed, 12);
        for (id, block) in old.blocks.iter_mut_enumerated() {
            (block.name, block.lines) = (format!("{id}:"), vec![format!("call @f{id}(%{id})"), "br".into()]);
        }
        let (mut new, last) = (old.clone(), old.blocks.last_idx().index());
        let mirrored = |block: BlockId| BlockId::new(last - block.index());
        new.blocks.reverse();
        new.blocks.iter_mut_enumerated().for_each(|(id, block)| block.name = format!("{id}:"));
        new.edges.iter_mut().for_each(|edge| (edge.from, edge.to) = (mirrored(edge.from), mirrored(edge.to)));
        new.entry = mirrored(old.entry);
        let comparison = Comparison::new(&old, &new);
        itertools::assert_equal(comparison.successor_of, old.blocks.indices().map(|block| Some(mirrored(block))));
        assert_eq!(comparison.tally.edges, Counts::default());
    }
}

#[test]
fn remarks_do_not_count_in_a_fingerprint() {
    let words = |line| Vec::from_iter(significant_words(line)).concat();
    assert_eq!(words("call void @f(i32 %x) #3, !dbg !12"), "callvoid@f(i32%x)");
    assert_eq!(words("[f.c:3:5] goto <bb 4>; [89.00%]"), "goto<bb 4>;");
    assert_eq!(words("x = a[3] + !1;"), "x=a[3]+!1;");
}
