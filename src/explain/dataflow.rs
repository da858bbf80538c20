//! Data flow and SSA form in words and in the notation of textbooks.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::words::counted;
use crate::analysis::dataflow::LinePositions;
use crate::cfg::Cfg;
use crate::cfg::code::{Code, Mention, VariableId};
use crate::cfg::dataflow::{Fact, FactId, FlowAnalysis, Site, Solution};
use crate::cfg::ssa::{PhiPlacement, RenamedBlock, SsaForm};
use crate::cfg::text::{SUBSCRIPTS, short_name};

/// Spells the members of the sets of one solution.
pub(crate) struct FactNames {
    names: Vec<String>,
    /// The position of each fact in the order in which a set lists them.
    ranks: Vec<usize>,
}

impl FactNames {
    /// JSON names an assignment in DOT by its block's id, and one elsewhere by its line alone. `for_people` gives the block's
    /// name instead, and adds the column where a line assigns a variable in two places, as `for` does.
    pub fn new(cfg: &Cfg, code: &Code, solution: &Solution, positions: &LinePositions, for_people: bool) -> FactNames {
        let position = |site: Site| positions[site.block].get(site.line).copied();
        let sites = solution.facts.iter().filter_map(|(_, fact)| match *fact {
            Fact::Definition(variable, site) => Some((variable, position(site?)?.0)),
            _ => None,
        });
        let (shared, booleans) = (FxHashSet::from_iter(sites.duplicates()), FxHashSet::from_iter(&code.booleans));
        let name = |fact: &Fact| match *fact {
            Fact::Variable(variable) | Fact::Definition(variable, None) => code.name(variable).to_owned(),
            Fact::Definition(variable, Some(site)) => {
                let place = match position(site) {
                    Some((line, column)) if for_people && shared.contains(&(variable, line)) => {
                        format!("{line}:{column}")
                    }
                    Some((line, _)) => line.to_string(),
                    None if for_people => {
                        // Infer's number tells its blocks apart, and the kind of statement after it would fill the set.
                        let name = short_name(&cfg.blocks[site.block]);
                        name.split_once(": ")
                            .filter(|(number, _)| number.parse::<u32>().is_ok())
                            .map_or(&*name, |it| it.0)
                            .to_owned()
                    }
                    None => cfg.blocks[site.block].id.clone(),
                };
                format!("{}@{place}", code.name(variable))
            }
            Fact::Expression(ref pieces) => code.spelling(pieces),
            Fact::Constant(variable, value) if booleans.contains(&variable) => {
                format!("{}={}", code.name(variable), value != 0)
            }
            Fact::Constant(variable, value) => format!("{}={value}", code.name(variable)),
        };
        let key = |fact: &Fact| match *fact {
            Fact::Expression(_) => None,
            Fact::Definition(variable, site) => Some((natural_order(code.name(variable)), site.and_then(position))),
            Fact::Variable(variable) | Fact::Constant(variable, _) => Some((natural_order(code.name(variable)), None)),
        };
        let in_order = solution.facts.iter().sorted_by_cached_key(|(_, fact)| key(fact)).map(|(id, _)| id.index());
        let mut ranks = vec![0; in_order.len()];
        in_order.enumerate().for_each(|(rank, id)| ranks[id] = rank);
        FactNames { names: solution.facts.iter().map(|(_, fact)| name(fact)).collect(), ranks }
    }

    /// Yields the members of a set in a readable order, each with its name.
    pub fn of(&self, facts: &[FactId]) -> impl Iterator<Item = (FactId, &str)> + use<'_> {
        let in_order = facts.iter().copied().sorted_unstable_by_key(|fact| self.ranks[fact.index()]);
        in_order.map(|fact| (fact, self.names[fact.index()].as_str())).dedup_by(|a, b| a.1 == b.1)
    }
}

/// Returns a key that puts `t2` before `t10`.
fn natural_order(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|character: char| character.is_ascii_digit()), name.len(), name)
}

pub(crate) fn title(analysis: FlowAnalysis) -> &'static str {
    match analysis {
        FlowAnalysis::Live => "Live variables",
        FlowAnalysis::Reaching => "Reaching definitions",
        FlowAnalysis::Available => "Available expressions",
        FlowAnalysis::Constants => "Constants",
    }
}

/// Returns the equations that the sets satisfy.
pub(crate) fn equations(analysis: FlowAnalysis) -> &'static str {
    match analysis {
        FlowAnalysis::Live => "IN = GEN ∪ (OUT − KILL), and OUT is the union of the successors' IN.",
        FlowAnalysis::Reaching => "OUT = GEN ∪ (IN − KILL), and IN is the union of the predecessors' OUT.",
        FlowAnalysis::Available => "OUT = GEN ∪ (IN − KILL), and IN is what all predecessors' OUT have in common.",
        FlowAnalysis::Constants => {
            "OUT = GEN ∪ (IN − KILL), where GEN depends on IN, and IN is what all predecessors agree on."
        }
    }
}

/// Describes one round of the solver. `visited` has the blocks in their order, each with whether its sets have changed.
pub(crate) fn round_sentence(analysis: FlowAnalysis, round: usize, visited: &[(String, bool)]) -> String {
    let changed = Vec::from_iter(visited.iter().filter(|block| block.1).map(|block| &block.0));
    match (round, analysis) {
        (0, FlowAnalysis::Live | FlowAnalysis::Reaching) => {
            format!("All sets start empty. Each round visits {}.", few(visited.iter().map(|block| &block.0)))
        }
        (0, _) => format!("All sets start full. Each round visits {}.", few(visited.iter().map(|block| &block.0))),
        _ if changed.is_empty() => "Nothing has changed, so this is the fixed point.".into(),
        _ => format!("This round has changed {}: {}.", counted(changed.len(), "block"), few(changed.into_iter())),
    }
}

fn few<'a>(names: impl ExactSizeIterator<Item = &'a String>) -> String {
    const MOST: usize = 8;
    let more = if names.len() > MOST { ", …" } else { "" };
    names.take(MOST).join(", ") + more
}

pub(crate) fn placement_sentence(cfg: &Cfg, code: &Code, step: &PhiPlacement, form: SsaForm) -> String {
    let (variable, [cause, block]) =
        (code.name(step.variable), [step.cause, step.block].map(|it| short_name(&cfg.blocks[it])));
    let assigns = if step.is_iterated { "joins values of" } else { "assigns" };
    let outcome = match step.is_in(form) {
        true => format!("so {block} gets a φ"),
        false => format!("but {variable} is not live there, so the pruned form needs no φ"),
    };
    format!("{cause} {assigns} {variable}, and {block} is in its dominance frontier, {outcome}.")
}

pub(crate) fn ssa_sentence(code: &Code, phis: usize) -> String {
    match code.has_mutable_variables() {
        true => format!(
            "Each assignment makes a new version, and version 0 is the value at the start. It takes {}.",
            counted(phis, "φ-function")
        ),
        false => "No variable is assigned twice, so there is nothing to rename.".into(),
    }
}

fn versioned(code: &Code, variable: VariableId, version: usize) -> String {
    let digits = version.to_string().into_bytes().into_iter().map(|digit| SUBSCRIPTS[usize::from(digit - b'0')]);
    code.written_name(variable).chars().chain(digits).collect()
}

/// Returns the lines of a block's φ-functions, such as `i₂ = φ(i₁ from B1, i₃ from B4)`.
pub(crate) fn phi_lines(cfg: &Cfg, code: &Code, block: &RenamedBlock) -> Vec<String> {
    let lines = block.phis.iter().map(|phi| {
        let mut operands = phi.operands.iter().map(|&(from, version)| {
            let source = from.map_or("the start".into(), |from| short_name(&cfg.blocks[from]));
            format!("{} from {source}", versioned(code, phi.variable, version))
        });
        format!("{} = φ({})", versioned(code, phi.variable, phi.version), operands.join(", "))
    });
    lines.collect()
}

/// Returns a block's own lines with versions on their names. A name that the line does not show, or that it reads and assigns
/// in one place, is added behind an arrow.
pub(crate) fn renamed_lines(
    lines: &[String],
    spelt_out: &[(usize, String)],
    code: &Code,
    block: &RenamedBlock,
) -> Vec<String> {
    let by_line = |list: &'_ [(Mention, usize)]| list.iter().cloned().into_group_map_by(|(mention, _)| mention.line);
    let (uses, targets) = (by_line(&block.uses), by_line(&block.targets));
    let rename = |(position, line): (usize, &String)| {
        let mut text = spelt_out.iter().find(|it| it.0 == position).map_or(line, |it| &it.1).clone();
        let (mut replaced, mut hidden) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (list, hidden) in [&uses, &targets].into_iter().zip(&mut hidden) {
            for (mention, version) in list.get(&position).into_iter().flatten() {
                let name = versioned(code, mention.variable, *version);
                match mention.bytes.clone().filter(|bytes| replaced.iter().all(|(other, _)| other != bytes)) {
                    Some(bytes) => replaced.push((bytes, name)),
                    None => hidden.push(name),
                }
            }
        }
        replaced.sort_by_key(|(bytes, _)| std::cmp::Reverse(bytes.start));
        replaced.into_iter().for_each(|(bytes, name)| text.replace_range(bytes, &name));
        for (sign, names) in ["←", "→"].into_iter().zip(hidden).filter(|(_, names)| !names.is_empty()) {
            text += &format!("  {sign} {}", names.iter().unique().join(", "));
        }
        text
    };
    lines.iter().enumerate().map(rename).collect()
}
