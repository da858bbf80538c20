use super::*;
use crate::analysis::memory::{Accessors, accessors};
use crate::document::Document;
use crate::scene::{Figure, Frame};
use crate::views::memory::figure::{Presence, Use};

const STENCIL: &str = "void f(int N, double A[N][N]) {
  for (int i = 1; i < N; i++) for (int j = 1; j < N; j++) S: A[i][j] = A[i - 1][j] + A[i][j - 1]; }";

fn view(text: &str, n: i64, adjust: impl FnOnce(&mut Document)) -> MemoryFigure {
    let mut document = Document::new(text);
    document.parameters.insert("N".into(), n);
    adjust(&mut document);
    drawn(&document)
}

fn drawn(document: &Document) -> MemoryFigure {
    figure(&Session::new(document), &document.view.memory, document.view.cache, &document.focus()).unwrap()
}

fn marked(grid: &Grid, kind: Use) -> Vec<Vec<i64>> {
    let cells = (0..grid.cells.len()).filter(|&cell| grid.cells[cell].marks[kind as usize]);
    cells.map(|cell| grid.values(cell).iter().map(|values| values.0).collect()).collect()
}

#[test]
fn the_running_instance_marks_what_it_reads_and_writes() {
    let figure = view(STENCIL, 4, |document| document.view.playback.step = Some(5));
    assert_eq!(marked(&figure.grids[0], Use::Read), [[1, 3], [2, 2]]);
    assert_eq!(marked(&figure.grids[0], Use::Write), [[2, 3]]);
    assert_eq!(figure.caption, "S(2, 3): writes A[2][3]; reads A[1][3], A[2][2]");
}

#[test]
fn each_cell_counts_its_accesses() {
    let counts =
        Vec::from_iter(view(STENCIL, 3, |_| {}).grids[0].cells.iter().map(|cell| (cell.counts[0], cell.counts[1])));
    assert_eq!(counts, [(0, 0), (1, 0), (1, 0), (1, 0), (2, 1), (1, 1), (1, 0), (1, 1), (0, 1)]);
}

#[test]
fn a_huge_array_is_binned_and_loses_no_access() {
    let grid = &view(STENCIL, 1_000_000, |_| {}).grids[0];
    assert_eq!(grid.notes, ["16,384 × 16,384 to a cell"]);
    assert_eq!(grid.cells.iter().flat_map(|cell| cell.counts).sum::<u64>(), 3 * 999_999 * 999_999);
}

#[test]
fn a_subscript_from_data_may_touch_a_clipped_array() {
    let figure = view("for (i = 0; i < N; i++) S: H[B[i]] = 1;", 3, |document| document.view.playback.step = Some(1));
    let grid = figure.grids.iter().find(|grid| grid.name == "H").unwrap();
    assert!(grid.rulers[0].is_cut[1] && grid.cells.iter().all(|cell| cell.is_marked() && !cell.is_certain));
    assert_eq!(figure.caption, "S(1): may write any element of H; reads B[1]");
}

#[test]
fn a_selected_element_names_the_instances_that_touch_it() {
    let mut document = Document::new(STENCIL);
    document.parameters.insert("N".into(), 4);
    document.selection = Some(Target::Element { array: "A".into(), index: vec![1, 2] });
    let session = Session::new(&document);
    let array = source_scop(&session).unwrap().array_id("A").unwrap();
    let Accessors { readers, writers } = accessors(&session, array, &[1, 2]).unwrap();
    assert_eq!(
        (readers[0].points_i64(9).unwrap(), writers[0].points_i64(9).unwrap()),
        (vec![vec![1, 3], vec![2, 2]], vec![vec![1, 2]])
    );
    let caption = drawn(&document).caption;
    assert_eq!(caption, "A[1][2] is read by 2 instances and written by 1 instance");
}

#[test]
fn every_cell_of_a_member_with_three_subscripts_answers_to_the_pointer_where_it_is_drawn() {
    let text = "for (i = 0; i < N; i++) for (j = 0; j < 2; j++) for (k = 0; k < 4; k++) S: p[i].x[j][k] = 0;";
    let figure = view(text, 3, |document| document.selection = Some(Target::Statement { name: "S".into() }));
    let frame = Frame { width: 260.0, height: 300.0, ..Frame::default() };
    let scene = figure.scene(&frame);
    assert_eq!(scene.hotspots.len(), 24);
    assert!(scene.hotspots[23].tooltip.starts_with("p[2].x[1][3]\nwritten"));
    for hotspot in &scene.hotspots {
        assert_eq!(figure.hit(&frame, &scene, hotspot.area.centre()).as_ref(), Some(hotspot));
    }
}

#[test]
fn playback_shows_hits_misses_and_what_is_cached() {
    let figure = view("for (i = 0; i < N; i++) S: A[i] = A[i] + 1;", 8, |document| {
        (document.view.playback.step, document.view.memory.shading) = (Some(4), Shading::Cache);
        document.view.cache = CacheSettings { line: Some(16), capacity: Some(32), ways: None };
    });
    assert_eq!(figure.caption, "S(4): A[4] miss, A[4] hit");
    let presence = Vec::from_iter(figure.grids[0].cells.iter().map(|cell| cell.presence));
    let [absent, cached, miss] = [Presence::Absent, Presence::Cached, Presence::Miss];
    assert_eq!(presence, [absent, absent, cached, cached, miss, cached, absent, absent]);
}
