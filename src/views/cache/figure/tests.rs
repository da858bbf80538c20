use super::{CacheFigure, Misses};
use crate::scene::{Figure, Frame, Role, Scene, Shape};

fn figure(counts: &[(u64, Option<u64>)]) -> CacheFigure {
    let array =
        |(index, &(before, after))| Misses { name: format!("A{index}"), accesses: u64::MAX >> 8, before, after };
    CacheFigure { arrays: counts.iter().enumerate().map(array).collect(), notes: "LRU cache.".to_owned() }
}

fn scene(figure: &CacheFigure, (width, height): (f32, f32)) -> Scene {
    figure.scene(&Frame { width, height, ..Frame::default() })
}

#[test]
fn bars_are_as_long_as_their_counts_and_lie_in_their_hotspots() {
    let figure = figure(&[(400, None), (100, None), (200, None)]);
    let scene = scene(&figure, figure.natural_size());
    let bars = Vec::from_iter(scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Box { area, stroke: Some(stroke), .. } if stroke.paint.role == Role::Series(0) => Some(area),
        _ => None,
    }));
    assert_eq!(bars.len(), 3);
    assert!(bars[0].width > 400.0);
    for (bar, array) in bars.iter().zip(&figure.arrays) {
        assert!((bar.width - bars[0].width * array.before as f32 / 400.0).abs() <= 1.0, "{bars:?}");
        let tooltip = &scene.hit(bar.centre()).unwrap().tooltip;
        assert!(tooltip.starts_with(&format!("{}: {} misses", array.name, array.before)), "{tooltip}");
    }
}

#[test]
fn no_text_overlaps_another_or_leaves_the_frame() {
    let many = Vec::from_iter((0..30).map(|index| (index * index * 1_234, Some(index * 70_001))));
    let charts = [&[][..], &[(0, Some(0))], &[(1, None)], &[(216, Some(52)), (9, Some(26))], &[(1 << 34, None)], &many];
    for figure in charts.map(figure) {
        for size in [figure.natural_size(), (340.0, 260.0), (1200.0, 200.0)] {
            scene(&figure, size).assert_legible(&format!("{size:?} {figure:?}"));
        }
        for size in [(1.0, 1.0), (30.0, 900.0), (900.0, 30.0)] {
            scene(&figure, size).assert_finite(&format!("{size:?} {figure:?}"));
        }
    }
}

#[test]
fn arrays_that_do_not_fit_share_a_row() {
    let figure = figure(&Vec::from_iter((1..=10).map(|misses| (misses, None))));
    let tooltips = Vec::from_iter(scene(&figure, (560.0, 140.0)).hotspots.into_iter().map(|hotspot| hotspot.tooltip));
    assert_eq!(tooltips.len(), 3);
    assert!(tooltips[0].starts_with("A9: 10 misses") && tooltips[2].starts_with("8 others: 36 misses"), "{tooltips:?}");
}
