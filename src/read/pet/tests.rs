use crate::read::read;
use crate::read::tests::{OLD_PET, PET, assert_touches, order, refusal, scop, warns};
use crate::scop::{AccessKnowledge, Direction, Role, Statement};

/// Returns the text as a listing shows it: numbered, without indentation, and with only the lines that `keep` accepts.
fn listing(keep: impl Fn(&str) -> bool) -> String {
    let lines = PET.lines().map(str::trim).zip(1..).filter(|(line, _)| keep(line));
    lines.map(|(line, number)| format!("{number} {line}\n")).collect()
}

#[test]
fn bodies_read_as_c_and_bookkeeping_is_told_apart() {
    let scop = scop(PET);
    let statements: Vec<_> = scop.statements.iter().map(|statement| (statement.text(), statement.role)).collect();
    let expected = [
        ("r = 0;", Role::Counter),
        ("refresh(&rows[r], .5f);", Role::Computation),
        ("if (keep[r'] > 0) rows[r].sum += ~rows[r].cells[r'];", Role::Computation),
        ("r = r + 1;", Role::Counter),
        ("kill(r);", Role::Kill),
    ];
    assert_eq!(statements, expected.map(|(text, role)| (text.to_owned(), role)));
    assert_eq!(order(&scop, 2), "S_0() S_1(0) S_2(0,0) S_3(0) S_1(1) S_2(1,1) S_2(1,0) S_3(1) S_4()");
    assert_eq!(scop.suggested, [("n".to_owned(), 5)]);
    assert!(scop.array("keep").unwrap().live_out && !scop.array("r").unwrap().live_out);
}

#[test]
fn a_double_spelled_in_full_is_shortened() {
    assert_eq!(scop(&PET.replace(".5f", "0.20000000000000001")).statements[1].text(), "refresh(&rows[r], 0.2);");
}

#[test]
fn a_struct_is_touched_in_all_its_members() {
    let scop = scop(PET);
    let members = "[n] -> { S_1[r] -> rows_sum[rows[r] -> sum[]] : 0 <= r < n;
                            S_1[r] -> rows_cells[rows[r] -> cells[0:7]] : 0 <= r < n }";
    assert_touches(&scop.statements[1], Direction::Read, members);
    assert_eq!(scop.array("rows_cells").unwrap().element(&[2, 3]), "rows[2].cells[3]");
}

#[test]
fn a_statement_that_depends_on_data_only_may_write() {
    let statement = &scop(PET).statements[2];
    let cause = statement.may_run.unwrap();
    assert!(PET[cause.start..cause.end].starts_with("arguments:"));
    let directions: Vec<_> = statement.accesses.iter().map(|access| access.direction).collect();
    assert_eq!(directions, [Direction::Read, Direction::Read, Direction::Read, Direction::Write]);
    assert!(statement.accesses.iter().all(|access| access.must.is_empty() && !access.may.is_empty()));
}

#[test]
fn old_files_have_relations_and_flat_schedules() {
    let scop = scop(OLD_PET);
    assert_eq!(scop.statements.iter().map(Statement::text).collect::<Vec<_>>(), ["line[x] = 42;", "show(line);"]);
    assert_eq!(order(&scop, 5), "S_0(4) S_0(2) S_0(0) S_1()");
    assert_touches(&scop.statements[1], Direction::Read, "[w] -> { S_1[] -> line[k] : 0 <= k < w }");
}

#[test]
fn a_sum_of_500_terms_is_read() {
    let term = |indent: &str, k: usize| format!("{indent}- type: int\n{indent}  value: {k}\n");
    let indent = |depth: usize| " ".repeat(4 + 2 * depth);
    let sum = |depth| format!("{0}- type: op\n{0}  operation: +\n{0}  arguments:\n", indent(depth));
    let mut text =
        "context: '{ : }'\nstatements:\n- domain: '{ S[] }'\n  body:\n    type: call\n    name: f\n    arguments:\n"
            .to_owned();
    text.extend((0..499).map(sum));
    text += &term(&indent(499), 0);
    text.extend((1..500).map(|k| term(&indent(500 - k), k)));
    let terms: Vec<String> = (0..500).map(|k| k.to_string()).collect();
    assert_eq!(scop(&text).statements[0].text(), format!("f({});", terms.join(" + ")));
}

#[test]
fn an_error_in_a_folded_value_points_at_its_place() {
    for (old, new, place) in [
        ("[(-r'')]", "[(-q)]", "q"),
        ("    7 }", "    seven }", "seven"),
        ("type: double\n        v", "type: real\n        v", "type: real"),
    ] {
        assert_eq!(refusal(&PET.replace(old, new)).1, place);
    }
    assert!(refusal(&PET.replace("      name: refresh", "     name: refresh")).0.contains("YAML"));
}

#[test]
fn an_excerpt_keeps_its_domains_and_order_and_guesses_no_direction() {
    let reading = read(&listing(|line| line.len() > 20));
    let (excerpt, whole) = (&reading.scops[0], scop(PET));
    assert!(warns(&reading, "schedule's copy") && warns(&reading, "closing brackets") && warns(&reading, "flags"));
    assert_eq!(order(excerpt, 3), order(&whole, 3));
    assert_eq!(excerpt.accesses, AccessKnowledge::Partial);
    assert_eq!(excerpt.statements[1].text(), "… rows[r] …");
    assert_touches(&excerpt.statements[3], Direction::Unknown, "[n] -> { S_3[r] -> r[] : 0 <= r < n }");
    assert_eq!(excerpt.statements[4].role, Role::Kill);
}

#[test]
fn flags_after_a_gap_are_not_trusted() {
    let text = listing(|line| {
        !line.contains("cells[(r'')]") && !line.contains("1") || line.contains("S_") && !line.contains("cells[(")
    });
    let statement = scop(&text).statement("S_2").unwrap().clone();
    assert!(statement.accesses.iter().all(|access| access.direction == Direction::Unknown));
}

#[test]
fn a_file_cut_at_any_line_never_has_a_wrong_domain_or_order() {
    let whole = scop(PET);
    for end in 1..PET.lines().count() {
        let text: String = PET.split_inclusive('\n').take(end).collect();
        let reading = read(&text);
        assert!(!reading.has_errors(), "{end}: {:?}", reading.diagnostics);
        let part = &reading.scops[0];
        for statement in &part.statements {
            assert!(statement.domain.is_equal(&whole.statement(&statement.name).unwrap().domain).unwrap(), "{end}");
        }
        assert!(part.schedule.is_none() || order(part, 2) == order(&whole, 2), "{end}");
        assert!(!reading.diagnostics.is_empty() || end + 1 == PET.lines().count(), "{end}");
    }
}
