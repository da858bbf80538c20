//! Builds the dependence graph from the dependences of the schedule in effect.

use indexmap::IndexMap;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use serde::{Deserialize, Serialize};

use super::graph::{Edge, Graph, Label, LoopFrame, Node};
use super::settings::{GraphSettings, Level};
use crate::analysis::relations::{MeasuredDependence, measured_dependences};
use crate::analysis::schedule::{flat_schedule, scheduled_scop};
use crate::explain::questions::book_word;
use crate::scene::target::Target;
use crate::scop::deps::DependenceKind::{Flow, Raw, War, Waw};
use crate::scop::{FlatSchedule, Place, Scop};
use crate::session::{Lane, Query, Result, Session};
use crate::views::series::{SHORTEST_RUN, all_series, run_label};

/// With more labels than this, the graph opens with only the flow of values.
const MOST_READABLE: usize = 24;
const MOST_EDGES: usize = 1500;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct StatementGraph(pub GraphSettings);

impl Query for StatementGraph {
    type Answer = Graph;
    const LANE: Lane = Lane::Proof;

    fn answer(&self, session: &Session) -> Result<Graph> {
        let (scop, schedule) = (scheduled_scop(session)?, flat_schedule(session)?);
        let mut graph =
            Graph { kinds: self.0.kinds.clone().unwrap_or(vec![Raw, War, Waw]), ..frames(&scop, &schedule) };
        let edges = |kinds: &[_], level| -> Result<_> {
            Ok(edges(&scop, &graph.nodes, &measured_dependences(session, kinds)?, level))
        };
        let mut of_all_levels = None;
        if self.0.kinds.is_none() {
            let mut chosen = edges(&graph.kinds, Level::All)?;
            if chosen.iter().map(|edge| edge.labels.len()).sum::<usize>() > MOST_READABLE
                && let flow = edges(&[Flow], Level::All)?
                && !flow.is_empty()
            {
                (graph.kinds, chosen) = (vec![Flow], flow);
                graph.notes.push("Only the flow of values: anti and output dependences are left out.".into());
            }
            of_all_levels = Some(chosen);
        }
        graph.edges = match of_all_levels {
            Some(edges) if self.0.level == Level::All => edges,
            _ => edges(&graph.kinds, self.0.level)?,
        };
        if self.0.level != Level::All {
            graph.notes.push(format!("Only level: {}.", self.0.level.label()));
        }
        mark_cycles(&mut graph);
        if graph.edges.len() > MOST_EDGES {
            graph.notes.push(format!("Only the first {MOST_EDGES} of {} edges are drawn.", graph.edges.len()));
            graph.edges.truncate(MOST_EDGES);
        }
        Ok(graph)
    }
}

/// Returns the nodes and the loops. A statement that runs at several places stands at its first.
fn frames(scop: &Scop, schedule: &FlatSchedule) -> Graph {
    let (mut graph, series, mut loops) = (Graph::default(), all_series(scop), IndexMap::new());
    let places =
        schedule.places.iter().filter(|place| !place.is_bookkeeping).unique_by(|place| place.statement).collect_vec();
    let runs = places.chunk_by(|a, b| a.loops.is_empty() && b.loops.is_empty());
    for run in runs.flat_map(|run| run.chunks(if run.len() < SHORTEST_RUN { 1 } else { run.len() })) {
        let (Place { statement, loops: around, .. }, position) = (run[0], graph.nodes.len());
        for each in around.iter().map(|id| &schedule.loops[id]) {
            let (name, nodes) = (each.name.clone(), position..=position);
            let frame = loops.entry(each.id).or_insert(LoopFrame {
                name,
                depth: each.depth,
                nodes,
                target: Target::from(each),
            });
            frame.nodes = *frame.nodes.start()..=position;
        }
        let statements = run.iter().map(|place| scop.statements[place.statement].name.clone()).collect_vec();
        let first = &scop.statements[*statement];
        let (name, text) = match &statements[..] {
            [first, .., last] => run_label(first, last, run.len()),
            _ => (first.name.clone(), first.source_line()),
        };
        let series = (run.len() == 1).then_some(series[*statement]);
        graph.nodes.push(Node { name, text, statements, series, depth: around.len(), cycle: None });
    }
    Graph { loops: loops.into_values().collect(), ..graph }
}

fn edges(scop: &Scop, nodes: &[Node], measured: &[MeasuredDependence], level: Level) -> Vec<Edge> {
    let positions =
        nodes.iter().enumerate().flat_map(|(position, node)| node.statements.iter().map(move |it| (it, position)));
    let positions = rustc_hash::FxHashMap::from_iter(positions);
    let keyed = measured.iter().filter(|it| level.admits(it.vector.distance.level())).filter_map(|it| {
        let [source, sink] = it.accesses.each_ref().map(|access| positions.get(&access.statement).copied());
        // What the statements of a run pass to one another is no cycle.
        let is_within_run = source == sink && it.vector.source != it.vector.sink;
        Some(((sink?, source?, it.vector.kind), it)).filter(|_| !is_within_run)
    });
    let edge =
        |((sink, source, kind), members): (_, Vec<_>)| Edge { source, sink, kind, labels: labels(scop, &members) };
    keyed.into_group_map().into_iter().sorted_by_key(|(key, _)| *key).map(edge).collect()
}

fn labels(scop: &Scop, dependences: &[&MeasuredDependence]) -> Vec<Label> {
    let by_array = dependences
        .iter()
        .copied()
        .into_group_map_by(|it| (it.vector.distance.level(), it.vector.may, it.vector.array));
    // Arrays with the same vectors share a label.
    let mut groups: IndexMap<_, Vec<&MeasuredDependence>> = IndexMap::new();
    for ((level, may, _), members) in
        by_array.into_iter().sorted_by_key(|((level, may, array), _)| (level.is_none(), *level, *may, *array))
    {
        let vectors = members.iter().map(|it| &it.vector.distance).filter(|distance| !distance.is_empty());
        let vectors = vectors.map(|distance| distance.to_string().replace(' ', "")).sorted().dedup().join(" ");
        groups.entry((level, may, vectors)).or_default().extend(members);
    }
    let label = |((level, may, vectors), members): ((Option<usize>, bool, String), Vec<&MeasuredDependence>)| {
        let kind = format!("{}{}", if may { "may " } else { "" }, book_word(members[0].vector.kind));
        let arrays = members.iter().map(|it| scop.arrays[it.vector.array].display_name()).unique().join(", ");
        let carrier = level.map_or("∞".to_owned(), |level| level.to_string());
        let line = |it: &&MeasuredDependence| {
            let [source, sink] = &it.references;
            let distance = Some(&it.vector.distance).filter(|distance| !distance.is_empty());
            format!("{kind}: {source} → {sink} {}", distance.map(ToString::to_string).unwrap_or_default())
        };
        Label {
            // The space before the level's number does not break.
            text: if vectors.is_empty() {
                format!("{kind} {arrays}")
            } else {
                format!("{kind} {arrays} {vectors} level\u{a0}{carrier}")
            },
            level,
            tooltip: members.iter().map(line).unique().take(12).join("\n"),
            accesses: members.iter().map(|it| it.accesses.clone()).collect(),
        }
    };
    groups.into_iter().map(label).collect()
}

fn mark_cycles(Graph { nodes, edges, .. }: &mut Graph) {
    let arcs = DiGraphMap::<usize, ()>::from_edges(edges.iter().map(|edge| (edge.source, edge.sink)));
    let cycles = kosaraju_scc(&arcs)
        .into_iter()
        .filter(|members| members.len() > 1 || arcs.contains_edge(members[0], members[0]));
    for (cycle, members) in cycles.sorted_by_key(|members| members.iter().min().copied()).enumerate() {
        members.into_iter().for_each(|member| nodes[member].cycle = Some(cycle));
    }
}
