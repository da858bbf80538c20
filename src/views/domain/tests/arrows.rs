use super::*;
use crate::analysis::domain_notes::PairRole;
use crate::analysis::relations::RelationKind;
use crate::scop::deps::DependenceKind;
use crate::views::domain::data::Cone;

fn ends(arrows: &[Arrow]) -> Vec<(Spot, Spot)> {
    arrows.iter().map(|arrow| (arrow.from.at, arrow.to.at)).collect()
}

#[test]
fn a_sweep_has_an_arrow_from_each_neighbour() {
    let expected = [([1, 1, 0], [1, 2, 0]), ([1, 1, 0], [2, 1, 0]), ([1, 2, 0], [2, 2, 0]), ([2, 1, 0], [2, 2, 0])];
    assert_eq!(ends(&plain(SWEEP, 3).arrows.drawn), expected);
}

#[test]
fn the_list_gives_distances_and_filters_the_arrows() {
    let document = document(SWEEP, 3, |document| document.view.domain.arrows.matching = Some("(1, 0)".into()));
    let listed = ListDependences { kinds: vec![DependenceKind::Flow] }.answer(&Session::new(&document)).unwrap();
    assert_eq!(
        listed.iter().map(ListedDependence::line).collect::<Vec<_>>(),
        ["flow A S -> S (0, 1)", "flow A S -> S (1, 0)"]
    );
    assert_eq!(ends(&drawn(&document).arrows.drawn), [([1, 1, 0], [1, 2, 0]), ([2, 1, 0], [2, 2, 0])]);
}

#[test]
fn too_many_arrows_wait_for_a_hover_or_a_request() {
    let document = document(TRIANGLE, 100, |_| {});
    let figure = drawn(&document);
    assert!(figure.arrows.drawn.is_empty() && writing(&figure).contains("typical points"));
    let steps = figure.arrows.samples.iter().map(|arrow| [0, 1].map(|k| arrow.to.at[k] - arrow.from.at[k]));
    assert_eq!(std::collections::BTreeSet::from_iter(steps), [[0, 1], [1, 0]].into());
    let pointed = Pointed {
        framing: Framing::new(&document.view.domain, &document.focus()),
        target: instance("S", &[9, 9]).unwrap(),
        bins: [1; 3],
    };
    let around = ArrowsAt { pointed, settings: ArrowSettings::default() }.answer(&Session::new(&document)).unwrap();
    assert_eq!(ends(&around.arrows), [([8, 9, 0], [9, 9, 0]), ([9, 9, 0], [9, 10, 0])]);
    let all = drawn(&super::document(TRIANGLE, 100, |document| document.view.domain.arrows.all = true));
    assert_eq!(all.arrows.drawn.len(), 9_900);
}

#[test]
fn the_legend_names_every_kind_of_arrow_even_when_there_are_too_many_to_draw() {
    let text = "for (i = 1; i < N; i++) for (j = 1; j < N; j++) S: A[i][j] = A[i-1][j] + A[i][j+1];";
    let kinds = [DependenceKind::Flow, DependenceKind::War];
    for size in [4, 100] {
        let figure = drawn(&document(text, size, |document| document.view.domain.arrows.kinds = kinds.to_vec()));
        assert_eq!(figure.arrows.drawn.is_empty(), size == 100);
        assert_eq!(figure.arrows.kinds, kinds.map(RelationKind::Dependence));
    }
}

#[test]
fn arrows_behind_a_mark_are_told_of() {
    assert!(writing(&plain(PRODUCT, 3)).contains("Arrows along k lie behind the marks."));
}

#[test]
fn a_cone_holds_all_that_an_instance_needs_and_all_that_needs_it() {
    let cone = |size, point: &[i64]| {
        drawn(&document(SWEEP, size, |document| document.selection = instance("S", point))).arrows.cone.clone().unwrap()
    };
    let small = cone(7, &[2, 3]);
    let sizes = |cone: &Cone| [&cone.needs, &cone.needed_by].map(|half| (half.instances, half.is_cut_short));
    assert_eq!(sizes(&small), [(5, false), (19, false)]);
    assert!(small.needs.marks.iter().all(|mark| mark.at[0] <= 3 && mark.at[1] <= 2));
    assert!(small.needed_by.marks.iter().all(|mark| mark.at[0] >= 3 && mark.at[1] >= 2));
    let large = cone(1000, &[2, 3]);
    assert!(sizes(&large)[0] == (5, false) && large.needed_by.is_cut_short);
}

#[test]
fn a_bare_map_is_drawn_as_arrows() {
    let figure = plain("{ A[i] -> B[2i] : 1 <= i <= 2; B[4] -> B[4] }", 0);
    let layers: Vec<_> =
        figure.arrows.drawn.iter().map(|arrow| (arrow.from.layer.index(), arrow.to.layer.index())).collect();
    assert_eq!(ends(&figure.arrows.drawn), [([1, 0, 0], [2, 0, 0]), ([2, 0, 0], [4, 0, 0]), ([4, 0, 0], [4, 0, 0])]);
    assert_eq!(layers, [(0, 1), (0, 1), (1, 1)]);
}

#[test]
fn an_illegal_step_gets_a_red_arrow_that_points_backwards() {
    let figure = drawn(&document(SWEEP, 4, |document| document.steps = "reverse i".into()));
    let [pair] = &figure.arrows.pairs[..] else { panic!("one pair") };
    assert!(pair.role == PairRole::Violated && writing(&figure).contains("Out of order: S(1, 1) writes A[1][1]"));
    assert_eq!(ends(&pair.arrows), [([1, -1, 0], [1, -2, 0])]);
}

#[test]
fn a_click_on_a_projected_mark_finds_its_first_instance() {
    let document = document(PRODUCT, 3, |_| {});
    let pointed = Pointed {
        framing: Framing::new(&document.view.domain, &document.focus()),
        target: Target::Mark { layer: 1, at: [2, 0, 0] },
        bins: [1; 3],
    };
    let inspection = Inspect(pointed).answer(&Session::new(&document)).unwrap();
    assert_eq!(inspection.first.as_ref().map(|first| first.target()), instance("S", &[0, 2, 0]));
    let (figure, frame) = (DomainFigure { inspection: Some(inspection), ..drawn(&document) }, frame(640.0, 480.0));
    let scene = figure.scene(&frame);
    let tooltips = scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Marker { centre, .. } => Some(figure.hit(&frame, &scene, *centre)?.tooltip),
        _ => None,
    });
    assert_eq!(tooltips.filter(|tooltip| tooltip.ends_with("\na click selects S(0, 2, 0), tick 10 of 36")).count(), 1);
}
