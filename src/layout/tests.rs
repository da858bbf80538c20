//! The promises of the layout, checked on its output alone.

use super::*;
use crate::cfg::tests::{graph, random_graph};
use crate::cfg::{BlockId, Cfg, CfgAnalysis, EdgeKind};

fn edges(cfg: &Cfg) -> Vec<Edge> {
    cfg.edges
        .iter()
        .map(|edge| Edge { from: edge.from.index(), to: edge.to.index(), kind: edge.kind.clone() })
        .collect()
}

fn connect(cfg: &mut Cfg, from: usize, to: usize, kind: EdgeKind) {
    cfg.add_edge(from.into(), to.into(), kind);
}

fn laid_out(cfg: &Cfg, size: impl Fn(usize) -> (i32, i32)) -> Layout {
    let analysis = CfgAnalysis::new(cfg);
    let node = |block| Node {
        width: size(block).0,
        height: size(block).1,
        reachability: analysis.reachability(BlockId::new(block)),
    };
    lay_out(&(0..cfg.blocks.len()).map(node).collect::<Vec<_>>(), &edges(cfg), cfg.entry.index()).unwrap()
}

fn evenly(cfg: &Cfg) -> Layout {
    laid_out(cfg, |_| (100, 40))
}

fn for_random_layouts(check: impl Fn(&Cfg, &Layout)) {
    for seed in 0..400 {
        let cfg = random_graph(seed, if seed % 4 == 0 { 40 } else { 12 });
        let size = |block: usize| {
            let mut random = fastrand::Rng::with_seed(seed * 100 + block as u64);
            (random.i32(64..300), random.i32(22..150))
        };
        check(&cfg, &laid_out(&cfg, size));
    }
}

fn segments(route: &[Pixel]) -> impl Iterator<Item = Area> {
    let between = |a: Pixel, b: Pixel| Area::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs());
    route.windows(2).map(move |pair| between(pair[0], pair[1]))
}

fn crossings(layout: &Layout) -> usize {
    let all: Vec<_> = layout.routes.iter().flat_map(|route| segments(route)).collect();
    let pairs = all.iter().flat_map(|upright| all.iter().map(move |level| (upright, level)));
    let crossing =
        pairs.filter(|(upright, level)| upright.width == 0.0 && level.height == 0.0 && upright.overlaps(level));
    let places = crossing.map(|(upright, level)| (upright.x as i32, level.y as i32));
    places.collect::<std::collections::BTreeSet<_>>().len()
}

fn branch(cfg: &mut Cfg, from: usize, if_true: usize, if_false: usize) {
    connect(cfg, from, if_true, EdgeKind::True);
    connect(cfg, from, if_false, EdgeKind::False);
}

#[test]
fn nothing_runs_through_a_block() {
    for_random_layouts(|cfg, layout| {
        for (index, node) in layout.nodes.iter().enumerate() {
            assert!(layout.nodes[..index].iter().all(|other| !other.overlaps(node)), "{cfg:?}");
            assert!(layout.routes.iter().flat_map(|route| segments(route)).all(|part| !part.overlaps(node)), "{cfg:?}");
        }
    });
}

#[test]
fn edges_join_their_blocks_at_right_angles() {
    for_random_layouts(|cfg, layout| {
        for (edge, route) in cfg.edges.iter().zip(&layout.routes) {
            assert!(layout.nodes[edge.from.index()].contains(route[0]), "{cfg:?}");
            assert!(layout.nodes[edge.to.index()].contains(route[route.len() - 1]), "{cfg:?}");
            assert!(segments(route).all(|part| (part.width == 0.0) != (part.height == 0.0)), "{route:?}");
        }
    });
}

#[test]
fn edges_share_a_line_only_if_they_share_an_end() {
    for_random_layouts(|cfg, layout| {
        let routes = || cfg.edges.iter().zip(&layout.routes);
        for ((a, first), (b, second)) in routes().flat_map(|first| routes().map(move |second| (first, second))) {
            let runs_along =
                |one: Area, other: Area| (one.width == 0.0) == (other.width == 0.0) && one.grown(0.5).overlaps(&other);
            let share = || segments(first).any(|one| segments(second).any(|other| runs_along(one, other)));
            assert!(a.from == b.from || a.to == b.to || !share(), "{a:?} {b:?} {first:?} {second:?}");
        }
    });
}

#[test]
fn control_runs_down_and_leaves_a_loop_below_it() {
    for_random_layouts(|cfg, layout| {
        let analysis = CfgAnalysis::new(cfg);
        for edge in cfg.edges.iter().filter(|edge| !analysis.is_back_edge(edge)) {
            let left = layout.loops.iter().filter(|&&(header, _)| {
                analysis.loops.contains(header.into(), edge.from) && !analysis.loops.contains(header.into(), edge.to)
            });
            let mut above = left.map(|(_, region)| region).chain([&layout.nodes[edge.from.index()]]);
            assert!(above.all(|area| area.bottom() < layout.nodes[edge.to.index()].y), "{cfg:?}");
        }
    });
}

#[test]
fn a_region_holds_its_loop_and_nothing_else() {
    for_random_layouts(|cfg, layout| {
        let loops = CfgAnalysis::new(cfg).loops;
        assert_eq!(layout.loops.len(), loops.headers().count());
        for &(header, region) in &layout.loops {
            for (block, node) in layout.nodes.iter().enumerate() {
                let is_inside = region.contains((node.x, node.y)) && region.contains((node.right(), node.bottom()));
                assert_eq!(
                    (is_inside, region.overlaps(node)),
                    (loops.contains(header.into(), block.into()), is_inside)
                );
            }
        }
    });
}

#[test]
fn true_leaves_left_of_false_and_back_edges_arrive_from_the_left() {
    for_random_layouts(|cfg, layout| {
        let analysis = CfgAnalysis::new(cfg);
        for (index, (edge, route)) in cfg.edges.iter().zip(&layout.routes).enumerate() {
            if edge.kind == EdgeKind::False
                && !layout.is_labelled[index]
                && index > 0
                && cfg.edges[index - 1].from == edge.from
            {
                assert!(layout.routes[index - 1][0].0 < route[0].0, "{cfg:?}");
            }
            assert_eq!(analysis.is_back_edge(edge), route[route.len() - 1].0 == layout.nodes[edge.to.index()].x);
        }
    });
}

/// Each step may fail, and then unwinds all the steps before it.
fn error_chain(steps: usize) -> Cfg {
    let mut cfg = graph(3 * steps + 1, &[(3 * steps, 3 * steps - 1)]);
    for step in 0..steps {
        branch(&mut cfg, 3 * step, 3 * step + 1, 3 * step + 3);
        connect(&mut cfg, 3 * step + 1, 3 * step + 2, EdgeKind::Plain);
        if step > 0 {
            connect(&mut cfg, 3 * step + 2, 3 * step - 1, EdgeKind::Plain);
        }
    }
    cfg
}

#[test]
fn a_chain_of_error_exits_has_no_crossing_and_few_corners() {
    assert_eq!(crossings(&evenly(&error_chain(20))), 0);
    assert!(evenly(&error_chain(1000)).routes.iter().all(|route| route.len() <= 6));
}

#[test]
fn a_wide_switch_wraps_into_rows_without_crossings() {
    let mut cfg = graph(52, &(1..=50).map(|case| (case, 51)).collect::<Vec<_>>());
    (1..=50).for_each(|case| connect(&mut cfg, 0, case, EdgeKind::Case(case.to_string())));
    let layout = evenly(&cfg);
    assert_eq!((crossings(&layout), layout.labels.len()), (0, 50));
    assert!(layout.size.0 < 1000.0, "{:?}", layout.size);
    assert!(layout.nodes[1..=50].is_sorted_by_key(|case| (case.y, case.x)));
}

#[test]
fn rows_stay_under_each_other_when_cases_escape() {
    let mut cfg = graph(103, &(51..=100).map(|rest| (rest, 101)).collect::<Vec<_>>());
    for case in 1..=50 {
        connect(&mut cfg, 0, case, EdgeKind::Case(case.to_string()));
        branch(&mut cfg, case, 102, case + 50);
    }
    assert!(evenly(&cfg).size.0 < 1200.0);
}

#[test]
fn a_longer_block_moves_only_what_lies_below_it() {
    let cfg = error_chain(6);
    let (before, after) = (evenly(&cfg), laid_out(&cfg, |block| (100, if block == 9 { 55 } else { 40 })));
    for (old, new) in before.nodes.iter().zip(&after.nodes) {
        let shift = if old.y > before.nodes[9].y { 15.0 } else { 0.0 };
        assert!(old.x == new.x && (0.0..=shift).contains(&(new.y - old.y)));
    }
}

#[test]
fn a_new_block_leaves_the_others_in_their_order() {
    let mut cfg = error_chain(6);
    let before = evenly(&cfg);
    let (added, split) = (cfg.add_block("new"), cfg.edges.iter().position(|edge| edge.to == 9).unwrap());
    cfg.edges[split].to = added;
    cfg.add_edge(added, BlockId::new(9), EdgeKind::Plain);
    assert!(before.nodes.iter().zip(&evenly(&cfg).nodes).all(|(old, new)| (old.x - new.x).abs() <= 40.0));
}

#[test]
fn a_quadratic_picture_is_refused() {
    let ladder = (1..3000).flat_map(|block| [(block - 1, block), (block, block - 1), (block, 3000)]);
    let cfg = graph(3001, &ladder.collect::<Vec<_>>());
    assert!(
        lay_out(&[Node { width: 64, height: 22, reachability: Reachability::Normal }; 3001], &edges(&cfg), 0).is_err()
    );
}
