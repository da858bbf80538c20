//! The logic behind the page: joining answers, gliding, turning, and the list of dependences.

use std::rc::Rc;

use super::*;
use crate::scop::deps::DependenceKind;
use crate::views::domain::assemble::{Answers, Outdated, assemble};
use crate::views::domain::list::{DependenceRows, Remark};
use crate::views::domain::motion::{Glider, Turning, fit_key};

fn points(document: &Document) -> PointsAnswer {
    Points::new(&document.view.domain, &document.focus()).answer(&Session::new(document)).unwrap()
}

/// Returns the number of arrows shown when the marks are of one document and the arrows of another.
fn arrows_shown(marks: &Document, arrows: &Document, outdated: Outdated) -> usize {
    let relations = Relations::new(&arrows.view.domain, &arrows.focus()).answer(&Session::new(arrows)).unwrap();
    let answers =
        Answers { points: &points(marks), relations: Some(&relations), hovered_arrows: None, inspection: None };
    assemble(&answers, outdated, Turn::default()).arrows.drawn.len()
}

#[test]
fn arrows_for_other_parameter_values_at_most_stand_in_between_existing_marks() {
    let [small, large] = [3, 4].map(|size| document(SWEEP, size, |_| {}));
    assert_eq!(arrows_shown(&large, &large, Outdated::Drop), 12);
    assert_eq!(arrows_shown(&small, &large, Outdated::Drop), 0);
    assert_eq!(arrows_shown(&small, &large, Outdated::StandIn), 4);
}

#[test]
fn arrows_for_another_text_schedule_or_axes_are_never_shown() {
    let changes: [fn(&mut Document); 3] = [
        |document| document.text = TRIANGLE.into(),
        |document| document.steps = "skew j i".into(),
        |document| document.view.domain.axes = names(&["i", "j"]),
    ];
    for change in changes {
        assert_eq!(arrows_shown(&document(SWEEP, 4, change), &document(SWEEP, 4, |_| {}), Outdated::StandIn), 0);
    }
}

#[test]
fn marks_glide_only_when_the_same_instances_move() {
    let progress = |next: &Document, allows_motion: bool| {
        let mut glider = Glider::default();
        let first = document(SWEEP, 4, |_| {});
        [(&first, 0.0), (next, 1000.0), (next, 1325.0), (next, 1650.0)].map(|(document, now)| {
            let shown = glider.frame(&Rc::new(drawn(document)), &points(document).identity, now, || allows_motion);
            shown.glide.as_ref().map(|glide| glide.progress)
        })
    };
    let skewed = |size| document(SWEEP, size, |document| document.steps = "skew j i".into());
    assert_eq!(progress(&skewed(4), true), [None, Some(0.0), Some(0.5), None]);
    assert_eq!(progress(&skewed(4), false), [None; 4]);
    assert_eq!(progress(&skewed(5), true), [None; 4]);
    let same_places = document(SWEEP, 4, |document| document.view.domain.axes = names(&["j", "i"]));
    assert_eq!(progress(&same_places, true), [None; 4]);
}

#[test]
fn small_drags_add_up_and_the_plot_never_turns_over() {
    let start = Turning::starting_at(Turn { yaw: 0, pitch: 0 });
    assert_eq!((0..10).fold(start, |turning, _| turning.dragged((-1.0, 1.0))).rounded(), Turn { yaw: 4, pitch: 4 });
    assert_eq!(start.dragged((-1000.0, 1000.0)).rounded(), Turn { yaw: 40, pitch: 90 });
}

#[test]
fn the_zoom_is_kept_through_playback_but_not_when_the_axes_change() {
    let key = |size, change: fn(&mut Document)| fit_key(&points(&document(SWEEP, size, change)).domain);
    assert_eq!(key(4, |_| {}), key(4, |document| document.view.playback.step = Some(2)));
    assert_ne!(key(4, |_| {}), key(5, |_| {}));
    assert_ne!(key(4, |_| {}), key(4, |document| document.view.domain.axes = names(&["i", "j"])));
}

#[test]
fn pointing_at_a_bin_covers_all_its_values() {
    let domain = plain(TRIANGLE, 1000).domain;
    let bins = |target: Target| Pointed::new(Framing::default(), &domain, &target).map(|pointed| pointed.bins);
    assert_eq!(bins(Target::Mark { layer: 0, at: [0; 3] }), Some([5, 5, 1]));
    assert_eq!(bins(instance("S", &[1, 1]).unwrap()), Some([1; 3]));
    assert_eq!(bins(Target::Mark { layer: 1, at: [0; 3] }), None);
    assert_eq!(bins(Target::Statement { name: "S".into() }), None);
}

#[test]
fn the_list_is_filtered_by_array_and_says_why_it_is_short() {
    let document = document("for (i = 1; i < N; i++) { A[i] = A[i-1]; B[i] = B[i-1]; }", 4, |_| {});
    let list = ListDependences { kinds: vec![DependenceKind::Flow] }.answer(&Session::new(&document)).unwrap();
    let through = |array: &str| ArrowSettings { array: Some(array.into()), ..ArrowSettings::default() };
    let only_b = DependenceRows::new(&list, &through("B"));
    assert_eq!((only_b.arrays, only_b.rows, only_b.remark), (names(&["A", "B"]), vec![&list[1]], None));
    let gone = DependenceRows::new(&list, &through("C"));
    assert_eq!((gone.arrays, gone.remark), (names(&["A", "B", "C"]), Some(Remark::NoDependences)));
    let no_kinds = ArrowSettings { kinds: Vec::new(), ..ArrowSettings::default() };
    assert_eq!(DependenceRows::new(&[], &no_kinds).remark, Some(Remark::NoKindChosen));
    let long = vec![list[0].clone(); 307];
    let cut = DependenceRows::new(&long, &ArrowSettings::default());
    assert_eq!((cut.rows.len(), cut.remark), (300, Some(Remark::MoreRows(7))));
}
