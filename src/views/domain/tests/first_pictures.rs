//! What a program opens on, when nothing has been chosen.

use super::*;
use crate::analysis::program::first_scop;
use crate::analysis::scaling::at_picture_size;
use crate::scene::Role;
use crate::views::dependences::compute::StatementGraph;

const STENCIL: &str = "for (t = 0; t < T; t++) for (i = 1; i < N; i++) for (j = 1; j < N; j++)
    A[i][j] = 0.25 * (A[i - 1][j] + A[i + 1][j] + A[i][j - 1] + A[i][j + 1]) + weight[i][j] * source[i][j];";
const CHECKERBOARD: &str = "for (c = 0; c <= 1; c++) for (y = 1; y < N; y++) for (x = 1; x < N; x++)
    if ((x + y) % 2 == c) U[y][x] = U[y - 1][x] + U[y][x + 1];";
const THREE_NESTS: &str = "a = 1; b = 2; c = 3; d = 4; for (k = 0; k < N; k++) Z: v[k] = 0;
    for (i = 1; i < N; i++) for (j = 1; j < N; j++) S: A[i][j] = A[i - 1][j];";
const OTHERS: [&str; 6] = [
    "for (I = 1; I <= 100; I++) for (J = 1; J <= 100; J++) A[I][J] = A[I - 1][J + 1];",
    "#define N 4096\nfor (i = 8; i < N; i++) A[i] = A[i - 8];",
    "for (i = 12; i < n; i++) A[i] = A[i - 12];",
    "for (i = 0; i < n; i++) A[i] = A[i + 1];",
    "for (i = 0; i < n; i++) for (j = 0; j < n; j++) A[i][j] = A[i][0] + A[0][j] + A[j][i] + A[n - 1 - i][j];",
    "for (i = 0; i < n; i++) B[i] = 1; for (j = 0; j < n; j++) for (k = 0; k < n; k++) C[j][k] = B[j];",
];

fn opened(document: &Document) -> (DomainFigure, PointsAnswer) {
    let (settings, focus) = (&document.view.domain, document.focus());
    at_picture_size(&Session::new(document), |session| {
        (whole_figure(session, settings, &focus).unwrap(), Points::new(settings, &focus).answer(session).unwrap())
    })
}

fn assert_fit_for_a_slide(scene: &Scene, what: &str) {
    scene.assert_legible(what);
    for shape in &scene.shapes {
        if let Shape::Text { text, size, .. } = shape {
            assert!(*size >= 10.0 && !text.ends_with('…'), "{text:?} at {size} px in {what}");
        }
    }
}

#[test]
fn every_example_opens_uncut_legible_not_solid_and_with_a_dependence() {
    let files = std::fs::read_dir("www/examples").unwrap().map(|entry| entry.unwrap().path());
    let examples = files.map(|path| std::fs::read_to_string(path).unwrap());
    let examples = examples.filter(|text| first_scop(&Session::new(&Document::new(text))).is_ok());
    for text in
        examples.chain([PRODUCT, STENCIL, CHECKERBOARD, THREE_NESTS].into_iter().chain(OTHERS).map(String::from))
    {
        let (document, frame) = (Document::new(&text), frame(620.0, 640.0));
        let ((figure, _), session) = (opened(&document), Session::new(&document));
        let scene = figure.scene(&frame);
        assert_fit_for_a_slide(&scene, &text);
        let markers =
            scene.shapes.iter().filter(|shape| matches!(shape, Shape::Marker { radius, .. } if *radius >= 2.0));
        assert!(
            markers.count() >= figure.domain.layers.iter().map(|layer| layer.cells.len()).sum::<usize>(),
            "solid: {text}"
        );
        if let Ok(graph) = StatementGraph(Default::default()).answer(&session) {
            let has_arrows = !figure.arrows.drawn.is_empty() || !figure.arrows.samples.is_empty();
            assert_eq!(has_arrows, !graph.edges.is_empty(), "{text}");
            assert_fit_for_a_slide(&graph.scene(&frame), &text);
        }
    }
}

#[test]
fn the_axes_and_slices_are_those_that_show_the_dependences() {
    let chosen = |text: &str| {
        let choices = opened(&Document::new(text)).1.choices;
        (choices.axes.concat(), String::from_iter(choices.slices.iter().map(|slice| &*slice.dimension)))
    };
    assert_eq!(chosen(PRODUCT), ("jik".into(), String::new()));
    assert_eq!(chosen(STENCIL), ("ji".into(), "t".into()));
    assert_eq!(chosen(CHECKERBOARD), ("xy".into(), String::new()));
    let mut document = Document { steps: "tile i 2 j 2".into(), ..Document::new(PRODUCT) };
    document.view.playback.step = Some(1);
    assert_eq!(opened(&document).1.choices.axes, ["j", "i", "k"]);
}

#[test]
fn one_nest_is_shown_and_the_selection_or_the_user_picks_another() {
    let shown = |change: fn(&mut Document)| {
        let mut document = Document::new(THREE_NESTS);
        change(&mut document);
        opened(&document).0.domain.layers.len()
    };
    assert_eq!(opened(&Document::new(THREE_NESTS)).0.domain.layers[0].name, "S");
    assert_eq!(shown(|_| {}), 1);
    assert_eq!(shown(|document| document.selection = Some(Target::Statement { name: "S_0".into() })), 4);
    assert_eq!(shown(|document| document.view.domain.nest = Some(Nest::All)), 6);
    assert_eq!(shown(|document| document.view.playback.step = Some(0)), 6);
}

#[test]
fn a_scaled_picture_says_so_and_a_tooltip_has_the_instance() {
    let document = Document::new(OTHERS[0]);
    assert!(writing(&opened(&document).0).contains("8 in place of 100"));
    let framing = Framing::new(&document.view.domain, &document.focus());
    let pointed = Pointed { framing, target: instance("S_0", &[5, 3]).unwrap(), bins: [1; 3] };
    assert_eq!(Inspect(pointed).answer(&Session::new(&document)).unwrap().first.unwrap().text, "A[5][3] = A[4][4];");
}

#[test]
fn tiles_in_3d_are_opaque_and_have_no_colour_of_a_statement() {
    let text = "for (i = 0; i < 4; i++) for (j = 0; j < 4; j++) for (k = 0; k < 4; k++) A[i][j][k] = 0;";
    let figure = drawn(&document(text, 0, |document| {
        (document.steps, document.view.domain.axes) = ("tile i 2 j 2 k 2".into(), names(&["j", "i", "k"]));
    }));
    let fills = |role: Role| {
        let shapes = figure.scene(&frame(600.0, 600.0)).shapes;
        shapes.iter().filter(|shape| matches!(shape, Shape::Polygon { fill, .. } if fill.role == role)).count()
    };
    assert_eq!([Role::Background, Role::Tile, Role::Series(0)].map(fills), [8 * 3, 8 * 3, 0]);
}
