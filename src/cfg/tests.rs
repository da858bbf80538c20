//! Checks each analysis against its definition, on random graphs.

use super::*;

pub(crate) fn graph(blocks: usize, edges: &[(usize, usize)]) -> Cfg {
    let mut cfg = Cfg::new("test");
    for block in 0..blocks {
        cfg.add_block(format!("b{block}"));
    }
    edges.iter().for_each(|&(from, to)| cfg.add_edge(from.into(), to.into(), EdgeKind::Plain));
    cfg
}

/// Makes a graph that may have unreachable blocks, parallel edges, self-edges, irreducible regions, and any number of
/// exits.
pub(crate) fn random_graph(seed: u64, most_blocks: usize) -> Cfg {
    let mut random = fastrand::Rng::with_seed(seed);
    let blocks = random.usize(1..=most_blocks);
    let mut cfg = graph(blocks, &[]);
    for from in 0..blocks {
        let kinds = match random.usize(..12) {
            0 => vec![],
            1..=4 => vec![EdgeKind::Plain],
            5..=8 => vec![EdgeKind::True, EdgeKind::False],
            9 | 10 => vec![EdgeKind::Plain, EdgeKind::Exception],
            _ => (0..random.usize(2..2 + blocks)).map(|value| EdgeKind::Case(value.to_string())).collect(),
        };
        for kind in kinds {
            let ahead = if random.bool() { from + 1 } else { random.usize(from + 1..=blocks) };
            let to = if random.usize(..6) == 0 { random.usize(..blocks) } else { ahead };
            if to < blocks {
                cfg.add_edge(from.into(), to.into(), kind);
            }
        }
    }
    cfg
}

fn for_random_graphs(check: impl Fn(&Cfg, &CfgAnalysis, &[BlockId])) {
    for seed in 0..400 {
        let cfg = random_graph(seed, 10);
        check(&cfg, &CfgAnalysis::new(&cfg), &Vec::from_iter(cfg.blocks.indices()));
    }
}

/// Whether a path, perhaps an empty one, leads from `from` to `to` through allowed blocks alone.
fn has_path(cfg: &Cfg, from: BlockId, to: BlockId, allowed: impl Fn(BlockId) -> bool) -> bool {
    let mut reached: Vec<_> = Some(from).into_iter().filter(|&block| allowed(block)).collect();
    while let Some(edge) =
        cfg.edges.iter().find(|edge| reached.contains(&edge.from) && !reached.contains(&edge.to) && allowed(edge.to))
    {
        reached.push(edge.to);
    }
    reached.contains(&to)
}

fn reachable(cfg: &Cfg, block: BlockId) -> bool {
    has_path(cfg, cfg.entry, block, |_| true)
}

fn dominates(cfg: &Cfg, a: BlockId, b: BlockId) -> bool {
    reachable(cfg, b) && !has_path(cfg, cfg.entry, b, |block| block != a)
}

fn post_dominates(cfg: &Cfg, a: BlockId, b: BlockId) -> bool {
    let exits = || cfg.blocks.indices().filter(|&block| cfg.edges.iter().all(|edge| edge.from != block));
    exits().any(|exit| has_path(cfg, b, exit, |_| true)) && !exits().any(|exit| has_path(cfg, b, exit, |on| on != a))
}

/// Returns the strict dominator of `block` that all the others dominate.
fn nearest(blocks: &[BlockId], block: BlockId, dominates: impl Fn(BlockId, BlockId) -> bool) -> Option<BlockId> {
    let strict: Vec<_> = blocks.iter().copied().filter(|&a| a != block && dominates(a, block)).collect();
    strict.iter().copied().find(|&a| strict.iter().all(|&other| dominates(other, a)))
}

fn sorted(mut blocks: Vec<BlockId>) -> Vec<BlockId> {
    blocks.sort_unstable();
    blocks
}

#[test]
fn dominators_lie_on_every_path() {
    for_random_graphs(|cfg, analysis, blocks| {
        for &b in blocks {
            assert_eq!(analysis.is_reachable(b), reachable(cfg, b));
            assert!(
                blocks.iter().copied().all(|a| analysis.dominators.dominates(a, b) == dominates(cfg, a, b)),
                "{cfg:?}"
            );
            assert_eq!(analysis.dominators.immediate(b), nearest(blocks, b, |a, b| dominates(cfg, a, b)));
            let after = nearest(blocks, b, |a, b| post_dominates(cfg, a, b));
            assert_eq!(analysis.immediate_post_dominator(b), after, "{cfg:?}");
        }
    });
}

#[test]
fn frontiers_and_control_dependence_follow_their_definitions() {
    for_random_graphs(|cfg, analysis, blocks| {
        for &a in blocks {
            let borders = |b: BlockId| cfg.edges.iter().any(|edge| edge.to == b && dominates(cfg, a, edge.from));
            let frontier: Vec<_> =
                blocks.iter().copied().filter(|&b| borders(b) && (a == b || !dominates(cfg, a, b))).collect();
            assert_eq!(analysis.dominance_frontier(a), frontier);
            for edge in &cfg.edges {
                let decides = post_dominates(cfg, a, edge.to) && (a == edge.from || !post_dominates(cfg, a, edge.from));
                assert_eq!(analysis.is_control_dependent(a, edge), decides);
            }
        }
    });
}

#[test]
fn natural_loops_reach_a_back_edge_without_the_header() {
    for_random_graphs(|cfg, analysis, blocks| {
        for &header in blocks {
            let latches = || cfg.edges.iter().filter(|edge| edge.to == header && dominates(cfg, header, edge.from));
            let inside = |b| latches().any(|edge| b == header || has_path(cfg, b, edge.from, |on| on != header));
            let body: Vec<_> = blocks.iter().copied().filter(|&b| reachable(cfg, b) && inside(b)).collect();
            let natural_loop = analysis.loops.headed_by(header).map(|id| analysis.natural_loop(id));
            assert_eq!(sorted(natural_loop.unwrap_or_default()), body, "{cfg:?}");
        }
    });
}

#[test]
fn the_forest_nests_strongly_connected_components() {
    for_random_graphs(|cfg, analysis, blocks| {
        let loops = &analysis.loops;
        for &block in blocks {
            let allowed =
                |b| loops.around(block).is_none_or(|outer| b != loops.header(outer) && loops.contains(outer, b));
            let cycles = cfg.edges.iter().any(|edge| edge.from == block && has_path(cfg, edge.to, block, allowed));
            assert_eq!(loops.is_header(block), cycles, "{cfg:?}");
            if let Some(id) = loops.headed_by(block) {
                assert_eq!(loops.header(id), block);
                let connected = |&b: &BlockId| has_path(cfg, block, b, allowed) && has_path(cfg, b, block, allowed);
                assert_eq!(
                    sorted(loops.blocks(id).to_vec()),
                    blocks.iter().copied().filter(connected).collect::<Vec<_>>()
                );
                let side_entry = loops.blocks(id).iter().any(|&b| reachable(cfg, b) && !dominates(cfg, block, b));
                assert_eq!(analysis.loop_kind(id) == LoopKind::Irreducible, side_entry);
            }
        }
    });
}

#[test]
fn irreducible_means_a_cycle_without_a_back_edge() {
    for_random_graphs(|cfg, analysis, _| {
        let mut forward = cfg.clone();
        forward.edges.retain(|edge| reachable(cfg, edge.from) && !dominates(cfg, edge.to, edge.from));
        let cyclic = forward.edges.iter().any(|edge| has_path(&forward, edge.to, edge.from, |_| true));
        assert_eq!(analysis.is_irreducible(), cyclic);
    });
}

#[test]
fn complexity_is_edges_minus_nodes_plus_two_with_one_exit_added() {
    for_random_graphs(|cfg, analysis, blocks| {
        let live: Vec<_> = blocks.iter().copied().filter(|&block| reachable(cfg, block)).collect();
        let exits = live.iter().filter(|&&block| cfg.edges.iter().all(|edge| edge.from != block)).count();
        let edges = cfg.edges.iter().filter(|edge| live.contains(&edge.from)).count() + exits;
        assert_eq!(analysis.cyclomatic_complexity(), edges + 2 - (live.len() + 1));
    });
}

#[test]
fn exception_only_blocks_need_an_exception_edge() {
    for_random_graphs(|cfg, analysis, blocks| {
        let mut normal = cfg.clone();
        normal.edges.retain(|edge| edge.kind != EdgeKind::Exception);
        for &block in blocks {
            assert_eq!(
                analysis.reachability(block) == Reachability::ExceptionOnly,
                reachable(cfg, block) && !reachable(&normal, block)
            );
        }
    });
}

#[test]
fn a_very_deep_nest_needs_no_stack() {
    let ladder: Vec<_> = (1..50_000).flat_map(|block| [(block - 1, block), (block, block - 1)]).collect();
    let analysis = CfgAnalysis::new(&graph(50_000, &ladder));
    assert_eq!(analysis.loops.enclosing(BlockId::new(49_999)).count(), 49_999);
    assert_eq!(analysis.dominators.immediate(BlockId::new(49_999)), Some(BlockId::new(49_998)));
}
