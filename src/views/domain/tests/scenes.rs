use super::*;
use crate::scene::{Camera, Direction, Role};

/// Twelve plots, of one axis and of two in turn.
fn many_nests() -> String {
    let row = "for (i = 0; i < N; i++) { a[i] = 0; b[i] = 1; c[i] = 2; d[i] = 3; e[i] = 4; }";
    format!("{row} for (i = 0; i < N; i++) for (j = 0; j < N; j++) {{ A[i][j] = 0; B[i][j] = 1; C[i][j] = 2; }}")
        .repeat(6)
}

#[test]
fn plots_that_do_not_fit_are_announced_and_can_be_dragged_into_view() {
    let figure = plain(&many_nests(), 5);
    let (natural, small) = (figure.natural_size(), frame(380.0, 480.0));
    let is_announced = |frame: &Frame| texts(&figure.scene(frame)).iter().any(|text| text.starts_with("Not all"));
    assert!(is_announced(&small) && !is_announced(&frame(natural.0, natural.1)));
    let last = &figure.domain.layers.last().unwrap().name;
    let shows_last = |frame: &Frame| texts(&figure.scene(frame)).contains(&last.as_str());
    let dragged =
        |step: u8| Frame { camera: Camera::default().panned((0.0, -50.0 * f32::from(step))), ..small.clone() };
    assert!(!shows_last(&small) && (0..40).any(|step| shows_last(&dragged(step))));
}

fn gallery() -> Vec<Document> {
    let sets = [
        "{ S[] }",
        "{ S[i] : -3 <= i < 900; Longer_name[i] : i = 2; T[] }",
        "{ S[i, j] : 0 <= i, j <= 4 and 2 <= i + j <= 6 }",
        "{ [row, column] : 1000000000 <= row, column <= 1000000009 and row <= column }",
        "{ S[i, j] : j >= i >= 0; T[i] : i <= 4 }",
        "{ A[i, j] -> B[k] : 0 <= i, j < 3 and k = i + j }",
    ];
    let mut documents: Vec<Document> = sets.iter().map(|text| Document::new(text)).collect();
    documents.extend([1, 7, 300].map(|size| document(TRIANGLE, size, |_| {})));
    documents.push(document(PRODUCT, 4, |document| document.view.domain.axes = names(&["j", "i", "k"])));
    documents.push(document(PRODUCT, 4, |document| document.view.domain.arrangement = Some(Arrangement::SideBySide)));
    documents.push(document(SWEEP, 7, |document| {
        document.steps = "skew j i\ninterchange i j".into();
        document.view.domain.coordinates = Some(Coordinates::Both);
    }));
    documents.push(document(&many_nests(), 5, |_| {}));
    documents
}

#[test]
fn no_text_overlaps_another_or_leaves_the_frame() {
    for document in gallery() {
        let figure = drawn(&document);
        let zoomed = Frame { camera: Camera::default().zoomed(2.5, (300.0, 200.0)), ..frame(640.0, 480.0) };
        let natural = figure.natural_size();
        for frame in [frame(natural.0, natural.1), frame(340.0, 420.0), frame(1100.0, 330.0), zoomed] {
            figure.scene(&frame).assert_legible(&format!("{frame:?} of {}", document.text));
        }
    }
}

#[test]
fn any_frame_can_be_drawn_and_pointed_at() {
    for document in gallery() {
        let figure = drawn(&document);
        let far = Camera { zoom: 3.0, pan: (-9000.0, 7000.0) };
        for frame in
            [frame(1.0, 1.0), frame(40.0, 900.0), frame(900.0, 40.0), Frame { camera: far, ..frame(500.0, 400.0) }]
        {
            let scene = figure.scene(&frame);
            scene.assert_finite(&format!("{frame:?} of {}", document.text));
            assert!(figure.hit(&frame, &scene, (-50.0, -50.0)).is_none());
        }
    }
}

#[test]
fn the_pointer_finds_each_instance_where_it_is_drawn() {
    let figure = plain(TRIANGLE, 4);
    let frame = Frame { camera: Camera::default().zoomed(1.1, (320.0, 200.0)), ..frame(640.0, 560.0) };
    let scene = figure.scene(&frame);
    let centres = scene
        .shapes
        .iter()
        .filter_map(|shape| if let Shape::Marker { centre, .. } = shape { Some(*centre) } else { None });
    let hotspots: Vec<_> = centres.take(10).map(|centre| figure.hit(&frame, &scene, centre).unwrap()).collect();
    let expected: Vec<_> = (0..4).flat_map(|i| (0..=i).map(move |j| instance("S", &[i, j]))).collect();
    assert_eq!(hotspots.iter().map(|hotspot| hotspot.target.clone()).collect::<Vec<_>>(), expected);
    assert!(hotspots[4].tooltip.starts_with("S(2, 1)  i = 2, j = 1"));
}

#[test]
fn arrow_keys_walk_the_instances() {
    let figure = plain(TRIANGLE, 4);
    let mut frame = frame(640.0, 480.0);
    for direction in [Direction::Up, Direction::Up, Direction::Up, Direction::Right] {
        frame.selected = figure.walk(&frame, direction);
    }
    assert_eq!(frame.selected, instance("S", &[2, 1]));
}

#[test]
fn the_text_alternative_gives_axes_counts_and_bounds() {
    let text = plain(TRIANGLE, 4).description();
    for part in ["j across from 0 to 3", "10 instances", "j ≤ i", "12 arrows"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_dense_rectangle_is_painted_once_and_without_gaps() {
    for (text, columns) in [("{ S[t, i] : 0 <= t < 600 and 0 <= i < 4 }", 4), ("{ S[i, j] : 0 <= i, j < 100 }", 1)] {
        let figure = plain(text, 0);
        for height in 200..330_u16 {
            let scene = figure.scene(&frame(500.0, height.into()));
            let cells = Vec::from_iter(scene.shapes.iter().filter_map(|shape| match shape {
                Shape::Box { area, fill: Some(fill), .. } if fill.role == Role::Series(0) => Some(area),
                _ => None,
            }));
            assert!((1..=columns).contains(&cells.len()), "{text} at {height}: {cells:?}");
            assert!(cells.iter().enumerate().all(|(at, cell)| !cells[..at].iter().any(|other| other.overlaps(cell))));
        }
    }
}
