use super::*;

#[test]
fn jscop_times_given_by_inequalities_are_solved() {
    let scop = scop(JSCOP);
    assert_eq!(order(&scop, 6).replace("Stmt_shift", ""), "(3) (2) (1) (0) (5) (4)");
    let loops: Vec<_> =
        scop.schedule.iter().flat_map(|tree| tree.preorder()).flat_map(|(_, node)| node.members()).collect();
    assert_eq!(loops.iter().map(|member| &member.name).collect::<Vec<_>>(), ["i0_tile", "i0"]);
    assert_touches(
        &scop.statements[0],
        Direction::Read,
        "[len] -> { Stmt_shift[i] -> MemRef_v[i + 1] : 0 <= i < len }",
    );
    assert_eq!(scop.arrays[0].element_size, Some(4));
}

#[test]
fn a_piecewise_time_may_split_a_statement() {
    let halves = "[i0 < 2 ? 1 : 0, i0]";
    let scop = scop(&JSCOP.replace("[t, -i0] : exists (e : t = 4e) and t <= i0 <= t + 3", halves));
    assert_eq!(order(&scop, 4).replace("Stmt_shift", ""), "(2) (3) (0) (1)");
}

#[test]
fn several_times_for_an_instance_leave_no_schedule() {
    let reading = read(&JSCOP.replace("t + 3", "t + 7"));
    assert!(warns(&reading, "several times") && reading.scops[0].schedule.is_none());
}

#[test]
fn openscop_has_unions_locals_and_names() {
    let scop = scop(OPENSCOP);
    assert_eq!(order(&scop, 6), "S1(0) S1(2) S1(4) S1(5)");
    assert_eq!(order(&scop, 5), "S1(0) S1(2) S1(4)");
    assert_eq!(scop.statements[0].text(), "out[p] = fill * p;");
    assert_eq!(
        scop.arrays.iter().map(|array| (&*array.name, array.extent.dims())).collect::<Vec<_>>(),
        [("out", 1), ("A4", 0)]
    );
}

#[test]
fn a_file_may_hold_several_regions() {
    for text in [OPENSCOP, JSCOP] {
        assert_eq!(read(&text.repeat(3)).scops.len(), 3);
    }
}

#[test]
fn errors_point_at_their_place() {
    for (text, place, cause) in [
        (OPENSCOP.replace("0    1   -1    1", "0    1   -1"), "0    1   -1", "a row of 4 numbers"),
        (OPENSCOP.replace("</body>", ""), "<body>", "</body>"),
        (JSCOP.replace("< len }", "< size }"), "size", "not declared"),
        (JSCOP.replace("\"float\"", "float"), "l", "JSON"),
    ] {
        let (message, found) = refusal(&text);
        assert!(message.contains(cause) && found == place, "{message} at {found}");
    }
}

#[test]
fn a_name_with_two_ranks_stands_for_two_arrays() {
    let reading = read(&JSCOP.replace("MemRef_v[k]", "MemRef_v[k, 0]"));
    let arrays = reading.scops[0].arrays.iter().map(|array| (array.name.as_str(), array.display_name()));
    assert_eq!(arrays.collect::<Vec<_>>(), [("MemRef_v", "MemRef_v".into()), ("MemRef_v_2d", "MemRef_v".into())]);
    assert!(warns(&reading, "different numbers of subscripts"));
}
