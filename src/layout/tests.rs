//! Checks the promises of the layout on its output alone. The inputs are made from random control-flow graphs.

use super::*;
use crate::cfg::tests::{graph, random_graph};
use crate::cfg::{BlockId, Cfg, CfgAnalysis, Edge, EdgeKind, Reachability};
use crate::scene::{Area, Pixel};

/// Returns a graph with the same nodes and edges as `cfg`. `size` gives the width and the height of each node.
fn layout_graph(cfg: &Cfg, size: impl Fn(usize) -> (i32, i32)) -> LayoutGraph {
    let analysis = CfgAnalysis::new(cfg);
    let node = |block: BlockId| {
        let (width, height) = size(block.index());
        let prominence = match analysis.reachability(block) {
            Reachability::Normal => Prominence::Main,
            Reachability::ExceptionOnly => Prominence::Aside,
            Reachability::Unreachable => Prominence::Detached,
        };
        LayoutNode { width, height, prominence }
    };
    let edge = |edge: &Edge| {
        let (side, needs_label) = match edge.kind {
            EdgeKind::True => (Side::Left, false),
            EdgeKind::Plain => (Side::Middle, false),
            EdgeKind::Case(_) => (Side::Middle, true),
            EdgeKind::False => (Side::Right, false),
            EdgeKind::Exception => (Side::Aside, false),
        };
        LayoutEdge { from: edge.from.index().into(), to: edge.to.index().into(), side, needs_label }
    };
    LayoutGraph {
        nodes: cfg.blocks.indices().map(node).collect(),
        edges: cfg.edges.iter().map(edge).collect(),
        entry: cfg.entry.index().into(),
    }
}

fn connect(cfg: &mut Cfg, from: usize, to: usize, kind: EdgeKind) {
    cfg.add_edge(from.into(), to.into(), kind);
}

fn laid_out(cfg: &Cfg, size: impl Fn(usize) -> (i32, i32)) -> Layout {
    let graph = layout_graph(cfg, size);
    let label_width = |edges: &[RouteId]| {
        (edges.len() > 1 || graph.edges[edges[0]].side != Side::Middle || graph.edges[edges[0]].needs_label)
            .then_some(14 * edges.len() as i32)
    };
    lay_out(&graph, label_width).unwrap()
}

/// Whether `block` lies in the loop that is drawn at `area`.
fn is_in_loop(analysis: &CfgAnalysis, area: &LoopArea, block: BlockId) -> bool {
    analysis.loops.contains(analysis.loops.headed_by(area.header.index().into()).unwrap(), block)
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

fn segments(route: &Route) -> impl Iterator<Item = Area> {
    let between = |a: Pixel, b: Pixel| Area::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs());
    route.points.windows(2).map(move |pair| between(pair[0], pair[1]))
}

fn crossings(layout: &Layout) -> usize {
    let parts: Vec<_> = layout.routes.iter().flat_map(segments).collect();
    let pairs = parts.iter().flat_map(|vertical| parts.iter().map(move |horizontal| (vertical, horizontal)));
    let crossing = pairs.filter(|(vertical, horizontal)| {
        vertical.width == 0.0 && horizontal.height == 0.0 && vertical.overlaps(horizontal)
    });
    let places = crossing.map(|(vertical, horizontal)| (vertical.x as i32, horizontal.y as i32));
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
            assert!(layout.nodes.raw[..index].iter().all(|other| !other.overlaps(node)), "{cfg:?}");
            assert!(layout.routes.iter().flat_map(segments).all(|part| !part.overlaps(node)), "{cfg:?}");
        }
    });
}

#[test]
fn edges_join_their_blocks_at_right_angles() {
    for_random_layouts(|cfg, layout| {
        for (edge, route) in cfg.edges.iter().zip(&layout.routes) {
            assert!(layout.nodes[edge.from.index()].contains(route.points[0]), "{cfg:?}");
            assert!(layout.nodes[edge.to.index()].contains(route.points[route.points.len() - 1]), "{cfg:?}");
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
            let left = layout
                .loops
                .iter()
                .filter(|region| is_in_loop(&analysis, region, edge.from) && !is_in_loop(&analysis, region, edge.to));
            let mut above = left.map(|region| &region.area).chain([&layout.nodes[edge.from.index()]]);
            assert!(above.all(|area| area.bottom() < layout.nodes[edge.to.index()].y), "{cfg:?}");
        }
    });
}

#[test]
fn a_region_holds_its_loop_and_nothing_else() {
    for_random_layouts(|cfg, layout| {
        let analysis = CfgAnalysis::new(cfg);
        assert_eq!(layout.loops.len(), analysis.loops.ids().len());
        for drawn in &layout.loops {
            let region = drawn.area;
            for (block, node) in layout.nodes.iter().enumerate() {
                let is_inside = region.contains((node.x, node.y)) && region.contains((node.right(), node.bottom()));
                assert_eq!((is_inside, region.overlaps(node)), (is_in_loop(&analysis, drawn, block.into()), is_inside));
            }
        }
    });
}

#[test]
fn arms_change_sides_only_to_remove_crossings() {
    let (mut before, mut after) = (0, 0);
    for seed in 0..300 {
        let graph = layout_graph(&random_graph(seed, 10), |_| (100, 40));
        let tree = ClusterTree::new(&graph).unwrap();
        let count = |orders: &ArmOrders| {
            place(&tree, orders, &|_| None).values().map(|cluster| cluster.crossings).sum::<usize>()
        };
        let (orders, plain) = (untangle::arm_orders(&tree), ArmOrders::default());
        assert!(orders.is_empty() || count(&orders) < count(&plain));
        let drawn = |orders| crossings(&route::assemble(&tree, &place(&tree, orders, &|_| None)).unwrap());
        (before, after) = (before + drawn(&plain), after + drawn(&orders));
    }
    assert!(3 * after < 2 * before, "{before} {after}");
}

#[test]
fn true_is_on_the_left_unless_it_leaves_a_loop_across_the_way_back() {
    for (if_true, if_false, is_on_left) in [(2, 3, true), (3, 2, false)] {
        let mut cfg = graph(4, &[]);
        branch(&mut cfg, 1, if_true, if_false);
        [(0, 1), (2, 1)].into_iter().for_each(|(from, to)| connect(&mut cfg, from, to, EdgeKind::Plain));
        let layout = evenly(&cfg);
        assert_eq!((layout.routes[0].points[0].0 < layout.routes[1].points[0].0, crossings(&layout)), (is_on_left, 0));
    }
}

#[test]
fn back_edges_arrive_from_the_left() {
    for_random_layouts(|cfg, layout| {
        let analysis = CfgAnalysis::new(cfg);
        for (edge, route) in cfg.edges.iter().zip(&layout.routes) {
            assert_eq!(
                analysis.is_back_edge(edge),
                route.points[route.points.len() - 1].0 == layout.nodes[edge.to.index()].x
            );
        }
    });
}

/// Returns a graph in which each step may fail, and then undoes all the steps before it.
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
    assert!(evenly(&error_chain(1000)).routes.iter().all(|route| route.points.len() <= 6));
}

#[test]
fn a_wide_switch_wraps_into_rows_without_crossings() {
    let mut cfg = graph(52, &(1..=50).map(|case| (case, 51)).collect::<Vec<_>>());
    (1..=50).for_each(|case| connect(&mut cfg, 0, case, EdgeKind::Case(case.to_string())));
    let layout = evenly(&cfg);
    assert_eq!((crossings(&layout), layout.labels.len()), (0, 50));
    assert!(layout.width < 1000.0, "{:?}", layout.width);
    assert!(layout.nodes.raw[1..=50].is_sorted_by_key(|case| (case.y, case.x)));
}

#[test]
fn rows_stay_under_each_other_when_cases_escape() {
    let mut cfg = graph(103, &(51..=100).map(|rest| (rest, 101)).collect::<Vec<_>>());
    for case in 1..=50 {
        connect(&mut cfg, 0, case, EdgeKind::Case(case.to_string()));
        branch(&mut cfg, case, 102, case + 50);
    }
    assert!(evenly(&cfg).width < 1200.0);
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
    assert!(lay_out(&layout_graph(&cfg, |_| (64, 22)), |_| None).is_err());
}

#[test]
fn a_forest_has_its_parents_centred_above_their_children_and_no_overlaps() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let count = random.usize(1..25);
        let nodes = (0..count)
            .map(|_| LayoutNode {
                width: 2 * random.i32(5..60),
                height: random.i32(10..40),
                prominence: Prominence::Main,
            })
            .collect();
        let parents =
            (1..count).filter_map(|child| Some((random.usize(..child), child)).filter(|_| random.u8(..9) > 0));
        let edges = parents.map(|(from, to)| LayoutEdge {
            from: from.into(),
            to: to.into(),
            side: Side::Middle,
            needs_label: false,
        });
        let graph = LayoutGraph { nodes, edges: edges.collect(), entry: NodeId::new(0) };
        let layout = lay_out_forest(&graph);
        assert_eq!(crossings(&layout), 0);
        for (id, node) in layout.nodes.iter_enumerated() {
            assert!(
                node.x >= 0.0
                    && node.right() <= layout.width
                    && layout.nodes[..id].iter().all(|other| !other.overlaps(node))
            );
            let children = Vec::from_iter(
                graph.edges.iter().filter(|edge| edge.from == id).map(|edge| layout.nodes[edge.to].centre().0),
            );
            assert!(children.is_sorted());
            children
                .first()
                .zip(children.last())
                .into_iter()
                .for_each(|(a, b)| assert!(((a + b) / 2.0 - node.centre().0).abs() <= 1.0));
        }
    }
}
