//! Checks each analysis against its definition in terms of paths, on random programs.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::*;
use crate::cfg::BlockId;
use crate::cfg::code::{Mention, Operation, Piece, Term, evaluate};
use crate::cfg::tests::random_graph;
use crate::operator::Binary;

pub(crate) const VARIABLES: usize = 3;

/// Makes a graph whose blocks have up to three lines of the forms `a = 1`, `a = b + c` and `use a`.
pub(crate) fn random_program(seed: u64) -> (Cfg, Code) {
    let (mut cfg, mut random) = (random_graph(seed, 7), Rng::with_seed(seed));
    let mut code = Code::new(cfg.blocks.len());
    (0..VARIABLES).for_each(|number| _ = code.intern(&format!("v{number}"), VariableKind::Ordinary));
    for (block, own) in cfg.blocks.iter_mut().zip(&mut code.blocks) {
        for line in 0..random.usize(..4) {
            let [a, b, c] = [(); 3].map(|()| Mention { variable: random.usize(..VARIABLES).into(), line, bytes: None });
            block.lines.push(String::new());
            own.operations.push(match random.u8(..5) {
                0 => Operation { uses: vec![a], ..Operation::default() },
                1 | 2 => Operation {
                    target: Some(a),
                    value: vec![Term::Constant(random.i128(0..2))],
                    ..Operation::default()
                },
                _ => Operation {
                    value: vec![Term::Variable(b.variable), Term::Variable(c.variable), Term::Apply(Binary::Multiply)],
                    expressions: vec![vec![Piece::Variable(b.variable), "*".into(), Piece::Variable(c.variable)]],
                    uses: vec![b, c],
                    target: Some(a),
                    is_conditional: false,
                },
            });
        }
    }
    (cfg, code)
}

/// Runs all paths from `start`, and returns every state in which one of them enters each block.
pub(crate) fn states<S: Ord + Clone>(
    cfg: &Cfg,
    start: (BlockId, S),
    run: impl Fn(BlockId, S) -> S,
) -> BTreeSet<(BlockId, S)> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some((block, state)) = pending.pop() {
        if seen.insert((block, state.clone())) {
            let after = run(block, state);
            pending.extend(cfg.edges.iter().filter(|edge| edge.from == block).map(|edge| (edge.to, after.clone())));
        }
    }
    seen
}

fn for_random_programs(analysis: FlowAnalysis, check: impl Fn(&Cfg, &Code, &Solution)) {
    for seed in 0..300 {
        let (cfg, code) = random_program(seed);
        check(&cfg, &code, &solve(&cfg, &CfgAnalysis::new(&cfg), &code, analysis).unwrap());
    }
}

fn holds(solution: &Solution, block: BlockId, fact: &Fact) -> bool {
    solution.facts.id(fact).is_some_and(|id| solution.sets(block)[0].contains(&id))
}

/// Whether some path from the point before a line of a block reads the variable before it assigns it.
fn is_live(cfg: &Cfg, code: &Code, (block, line): (BlockId, usize), variable: VariableId) -> bool {
    let first_touch = |block: BlockId, from: usize| {
        code.blocks[block].operations[from..].iter().find_map(|it| {
            let is_read = it.uses.iter().any(|read| read.variable == variable);
            (is_read || it.target.iter().any(|target| target.variable == variable)).then_some(is_read)
        })
    };
    let run = |block, (outcome, from): (Option<bool>, usize)| (outcome.or(first_touch(block, from)), 0);
    states(cfg, (block, (None, line)), run).into_iter().any(|(block, state)| run(block, state).0 == Some(true))
}

/// Returns each block with each assignment of the variable that is the last on some path to it.
fn last_assignments(cfg: &Cfg, code: &Code, variable: VariableId) -> BTreeSet<(BlockId, Option<Site>)> {
    states(cfg, (cfg.entry, None), |block, last| {
        let own = code.blocks[block].targets().filter(|target| target.variable == variable).last();
        own.map(|target| Site { block, line: target.line }).or(last)
    })
}

#[test]
fn a_variable_is_live_if_some_path_reads_it_first() {
    for_random_programs(FlowAnalysis::Live, |cfg, code, solution| {
        for (&block, variable) in itertools::iproduct!(&solution.order, code.variables()) {
            assert_eq!(
                holds(solution, block, &Fact::Variable(variable)),
                is_live(cfg, code, (block, 0), variable),
                "{cfg:?}"
            );
        }
    });
}

#[test]
fn a_definition_reaches_if_it_is_the_last_on_some_path() {
    for_random_programs(FlowAnalysis::Reaching, |cfg, code, solution| {
        for (&block, (_, fact)) in itertools::iproduct!(&solution.order, Vec::from_iter(solution.facts.iter())) {
            let Fact::Definition(variable, site) = *fact else { panic!("{fact:?}") };
            assert_eq!(holds(solution, block, fact), last_assignments(cfg, code, variable).contains(&(block, site)));
        }
    });
}

#[test]
fn an_expression_is_available_if_every_path_has_it_fresh() {
    for_random_programs(FlowAnalysis::Available, |cfg, code, solution| {
        for (_, fact) in solution.facts.iter() {
            let run = |block: BlockId, is_fresh: bool| {
                code.blocks[block].operations.iter().fold(is_fresh, |is_fresh, it| {
                    let is_computed = it.expressions.iter().any(|pieces| *fact == Fact::Expression(pieces.clone()));
                    (is_fresh || is_computed)
                        && !it.target.iter().any(|target| fact.variables().any(|it| it == target.variable))
                })
            };
            let states = states(cfg, (cfg.entry, false), run);
            solution
                .order
                .iter()
                .for_each(|&block| assert_eq!(holds(solution, block, fact), !states.contains(&(block, false))));
        }
    });
}

#[test]
fn a_constant_has_its_value_on_every_path_and_without_joins_all_are_found() {
    for_random_programs(FlowAnalysis::Constants, |cfg, code, solution| {
        let states = states(cfg, (cfg.entry, [None; VARIABLES]), |block, mut values| {
            for operation in &code.blocks[block].operations {
                let value = evaluate(&operation.value, |variable| values[variable.index()]);
                operation.target.iter().for_each(|target| values[target.variable.index()] = value);
            }
            values
        });
        let has_joins = cfg
            .blocks
            .indices()
            .any(|block| cfg.edges.iter().filter(|it| it.to == block).count() > usize::from(block != cfg.entry));
        for ((block, values), variable, value) in itertools::iproduct!(&states, code.variables(), 0..2) {
            let (is_claimed, is_so) =
                (holds(solution, *block, &Fact::Constant(variable, value)), values[variable.index()] == Some(value));
            assert!(is_claimed == is_so || has_joins && is_so, "{cfg:?}");
        }
    });
}

#[test]
fn gen_and_kill_turn_one_side_of_a_block_into_the_other() {
    for analysis in [FlowAnalysis::Live, FlowAnalysis::Reaching, FlowAnalysis::Available] {
        for_random_programs(analysis, |_, _, solution| {
            for &block in &solution.order {
                let ([before, after], [generated, killed]) = (solution.sets(block), &solution.effects[block]);
                let (from, to) = if analysis == FlowAnalysis::Live { (after, before) } else { (before, after) };
                let expected =
                    BTreeSet::from_iter(from.iter().filter(|fact| !killed.contains(fact)).chain(&generated[..]));
                itertools::assert_equal(expected, &to[..]);
            }
            let changes = solution.rounds.windows(2).map(|pair| pair[0] != pair[1]);
            itertools::assert_equal(changes.rev(), (1..solution.rounds.len()).map(|from_end| from_end > 1));
        });
    }
}

#[test]
fn chains_and_live_ranges_agree_with_the_paths() {
    for seed in 0..300 {
        let (cfg, code) = random_program(seed);
        let (graph, variable) = (CfgAnalysis::new(&cfg), VariableId::new(0));
        let mut expected = BTreeSet::new();
        for (block, mut last) in last_assignments(&cfg, &code, variable) {
            for (line, operation) in code.blocks[block].operations.iter().enumerate() {
                expected.extend(
                    operation.uses.iter().filter(|it| it.variable == variable).map(|_| (last, Site { block, line })),
                );
                last =
                    operation.target.iter().find(|it| it.variable == variable).map(|_| Site { block, line }).or(last);
            }
        }
        let found = chains(&cfg, &graph, &code, variable).unwrap();
        itertools::assert_equal(
            found.iter().flat_map(|chain| chain.uses.iter().map(|&used| (chain.definition, used))),
            expected,
        );
        let range = live_range(&cfg, &graph, &code, variable).unwrap();
        for block in cfg.blocks.indices().filter(|&block| graph.is_reachable(block)) {
            let points = range.blocks.iter().find(|it| it.0 == block).map(|it| &it.1);
            for line in 0..=cfg.blocks[block].lines.len() {
                assert_eq!(points.is_some_and(|points| points[line]), is_live(&cfg, &code, (block, line), variable));
            }
        }
    }
}
