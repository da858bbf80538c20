//! The sentence below each picture, which tells a newcomer how to read it. None has a count in it, so that it holds still
//! while a slider moves.

use super::words::listed;
use crate::analysis::relations::RelationKind;
use crate::cfg::dataflow::FlowAnalysis;
use crate::scop::deps::DependenceKind;

/// What the marks of a picture of the domain stand for.
pub(crate) struct Marks<'a> {
    pub statements: Vec<&'a str>,
    pub axes: Vec<&'a str>,
    /// The dimensions that are projected away.
    pub hidden: Vec<&'a str>,
    pub is_binned: bool,
    /// A bare set has points, and a program has instances.
    pub is_program: bool,
}

pub(crate) fn domain(
    Marks { statements, axes, hidden, is_binned, is_program }: &Marks,
    arrows: &[RelationKind],
) -> String {
    let of = if statements.contains(&"") { "the set".into() } else { listed(statements).replace(" and ", " or ") };
    let noun = if *is_program { "instance" } else { "point" };
    let what = match (is_binned, &hidden[..]) {
        (true, _) => format!("Each cell stands for many {noun}s of {of}"),
        (_, [_, ..]) => format!("Each dot stands for the {noun}s of {of} for all {}", listed(hidden)),
        _ if *is_program => format!("Each dot is one run, or instance, of {of}"),
        _ => format!("Each dot is one point of {of}"),
    };
    let place = if axes.is_empty() { String::new() } else { format!(", placed by its {}", listed(axes)) };
    let arrows = match arrows {
        [] => "",
        [RelationKind::Map] => "; an arrow leads to what the map makes of it",
        [RelationKind::Dependence(DependenceKind::Flow)] => {
            "; an arrow is a dependence, from where a value is written to where it is read"
        }
        _ => "; an arrow is a dependence, whose start must run before its end",
    };
    format!("{what}{place}{arrows}.")
}

pub(crate) fn schedule(loops: &[&str], has_verdicts: bool) -> String {
    match loops {
        [] => "The schedule runs these statements from the top down.".into(),
        _ if has_verdicts => {
            format!("The schedule shows how {} nest; click a verdict for its reason.", the_loops(loops))
        }
        _ => format!("The schedule shows how {} nest.", the_loops(loops)),
    }
}

fn the_loops(names: &[&str]) -> String {
    if names.len() == 1 { format!("loop {} and its statements", names[0]) } else { format!("loops {}", listed(names)) }
}

pub(crate) fn dependence_graph(statements: &[&str], has_edges: bool) -> String {
    match has_edges {
        true => format!(
            "An arrow sums up the dependences between the instances of {}, with their distance vectors.",
            listed(statements)
        ),
        false => format!("No dependence of the chosen kinds joins the instances of {}.", listed(statements)),
    }
}

pub(crate) fn memory(arrays: &[&str]) -> String {
    format!(
        "Each cell is an element of {}, marked as instances read or write it.",
        listed(arrays).replace(" and ", " or ")
    )
}

pub(crate) fn cache(arrays: &[&str], is_compared: bool) -> String {
    let when = if is_compared { ", before and after the steps" } else { "" };
    format!("A bar counts the misses of {} in a simulated cache{when}.", listed(arrays).replace(" and ", " or "))
}

pub(crate) fn graph(procedure: &str) -> String {
    format!("Each box is a basic block of {procedure}, and an arrow shows where control can go next.")
}

pub(crate) fn foreign_graph(name: &str) -> String {
    format!("These are the nodes and edges of {name}, which is not a graph of control flow.")
}

pub(crate) fn dominator_tree(procedure: &str, is_post: bool) -> String {
    format!("Each block of {procedure} {}dominates all the blocks below it.", if is_post { "post-" } else { "" })
}

pub(crate) fn data_flow(procedure: &str, analysis: FlowAnalysis) -> String {
    let facts = match analysis {
        FlowAnalysis::Live => "live variables",
        FlowAnalysis::Reaching => "reaching definitions",
        FlowAnalysis::Available => "available expressions",
        FlowAnalysis::Constants => "known constants",
    };
    format!(
        "IN and OUT are the {facts} before and after each block of {procedure}; GEN and KILL are the block's own effect."
    )
}

pub(crate) fn ssa(procedure: &str) -> String {
    format!("In the SSA form of {procedure} each name is assigned once, and a φ-function picks one where paths meet.")
}
