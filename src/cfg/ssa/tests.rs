//! Runs random programs beside their SSA forms, along all paths.

use super::*;
use crate::cfg::dataflow::tests::{VARIABLES, random_program, states};
use crate::cfg::{BlockId, CfgAnalysis};

/// On every path, a use must name the version that was assigned last, and a φ-function must take that version.
#[test]
fn each_use_names_the_version_that_was_assigned_last() {
    for (seed, form) in itertools::iproduct!(0..300, [SsaForm::Minimal, SsaForm::Pruned]) {
        let (cfg, code) = random_program(seed);
        let graph = CfgAnalysis::new(&cfg);
        let placements = place_phis(&cfg, &graph, &code).unwrap();
        let renamed = rename(
            &cfg,
            &graph,
            &code,
            placements.iter().filter(|it| it.is_in(form)).map(|it| (it.block, it.variable)),
        );
        let run = |block: BlockId, (from, mut versions): (Option<BlockId>, [usize; VARIABLES])| {
            for phi in &renamed[block].phis {
                assert!(phi.operands.contains(&(from, versions[phi.variable.index()])), "{cfg:?}");
                versions[phi.variable.index()] = phi.version;
            }
            for line in 0..cfg.blocks[block].lines.len() {
                for (read, version) in renamed[block].uses.iter().filter(|it| it.0.line == line) {
                    assert_eq!(*version, versions[read.variable.index()], "{cfg:?}");
                }
                for (target, version) in renamed[block].targets.iter().filter(|it| it.0.line == line) {
                    versions[target.variable.index()] = *version;
                }
            }
            (Some(block), versions)
        };
        states(&cfg, (cfg.entry, (None, [0; VARIABLES])), run);
        let phis = renamed.iter().flat_map(|block| &block.phis).map(|phi| (phi.variable, phi.version));
        let targets =
            renamed.iter().flat_map(|block| &block.targets).map(|(target, version)| (target.variable, *version));
        assert!(itertools::Itertools::all_unique(&mut phis.chain(targets)));
    }
}

#[test]
fn the_table_of_frontiers_has_each_block_s_own() {
    for seed in 0..300 {
        let (cfg, _) = random_program(seed);
        let graph = CfgAnalysis::new(&cfg);
        itertools::assert_equal(
            graph.dominance_frontiers().unwrap(),
            cfg.blocks.indices().map(|it| graph.dominance_frontier(it)),
        );
    }
}

#[test]
fn in_reading_order_only_back_edges_lead_up_and_loops_stand_together() {
    for seed in 0..400 {
        let cfg = crate::cfg::tests::random_graph(seed, 12);
        let graph = CfgAnalysis::new(&cfg);
        let order = graph.reading_order(cfg.entry);
        let position = |block| order.iter().position(|&it| it == block);
        for edge in cfg.edges.iter().filter(|edge| graph.is_reachable(edge.from) && !graph.is_irreducible()) {
            assert_eq!(position(edge.to) <= position(edge.from), graph.is_back_edge(edge), "{cfg:?}");
        }
        for (id, first) in graph.loops.ids().filter_map(|id| Some((id, position(graph.loops.header(id))?))) {
            assert!(
                order[first..first + graph.loops.blocks(id).len()].iter().all(|&block| graph.loops.contains(id, block))
            );
        }
    }
}
