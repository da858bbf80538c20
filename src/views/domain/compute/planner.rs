//! Makes the [`Plan`]: chooses the coordinates, the axes and the slices, and gives each plot its range.

use std::cmp::Reverse;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use index_vec::IndexVec;
use itertools::Itertools;

use super::arrange::{Arranger, Group, Orientation};
use super::extent::Extent;
use super::nests;
use super::plan::Plan;
use super::planned_layer::PlannedLayer;
use super::scope::{Scope, choose_nest};
use super::symbolic::{SymbolicDomain, symbolic_domains};
use crate::analysis::domain_notes::{Caption, LoopExpression, Note, Slice};
use crate::analysis::parameters::parameter_values;
use crate::analysis::schedule::{flat_schedule, is_transformed, scheduled_scop};
use crate::budget::{self, PICTURE};
use crate::explain::words::distinct;
use crate::scop::{Place, Scop};
use crate::session::{Result, Session};
use crate::views::domain::choices::{Choices, DimensionChoice, SelectedNode};
use crate::views::domain::data::{Axis, Identity, Plot};
use crate::views::domain::settings::{Coordinates, Framing, Nest};

const MOST_STATEMENTS: usize = 128;

pub(super) fn plan(session: &Session, framing: &Framing) -> Result<Rc<Plan>> {
    session.cached(PICTURE, framing.clone(), |session, framing| {
        let scop = scheduled_scop(session)?;
        let symbolic = symbolic_domains(session, framing.node.as_deref(), framing.bookkeeping)?;
        let is_transformed = is_transformed(session);
        let usual = if is_transformed { Coordinates::Loops } else { Coordinates::Original };
        let coordinates = symbolic.differ().then(|| framing.coordinates.unwrap_or(usual));
        let mut plan = Plan {
            parameters: parameter_values(session)?,
            symbolic: symbolic.clone(),
            plots: Vec::new(),
            layers: IndexVec::new(),
            notes: Vec::new(),
            choices: Choices {
                has_schedule: scop.schedule.is_some(),
                is_transformed,
                coordinates,
                ..Choices::default()
            },
            identity: Identity::default(),
            scop,
        };
        plan.notes.extend((!session.stand_ins().is_empty()).then(|| Note::Scaled(session.stand_ins().to_vec())));
        plan.notes.extend(
            session.has_drawn_tiles().then(|| Note::SmallTiles(crate::analysis::schedule::shrinking_tiles(session))),
        );
        let scope = choose_nest(session, framing, &mut plan)?;
        if coordinates != Some(Coordinates::Loops) {
            let is_captioned = coordinates == Some(Coordinates::Both) || (coordinates.is_some() && is_transformed);
            add_plots(
                session,
                &mut plan,
                &symbolic.in_iterators,
                is_captioned.then_some(Caption::OriginalIterators),
                framing,
                &scope,
            )?;
        }
        if matches!(coordinates, Some(Coordinates::Loops | Coordinates::Both)) {
            let caption = if is_transformed { Caption::NewLoops } else { Caption::ScheduleLoops };
            add_plots(session, &mut plan, &symbolic.in_loops, Some(caption), framing, &scope)?;
        }
        plan.notes = if plan.plots.is_empty() { vec![why_empty(&plan, framing)] } else { distinct(plan.notes) };
        plan.choices.only_below = hiding_node(session, framing, &plan)?;
        plan.identity = identity(session, framing, &plan);
        Ok(plan)
    })
}

fn hiding_node(session: &Session, framing: &Framing, plan: &Plan) -> Result<Option<SelectedNode>> {
    let Some(path) = &framing.node else { return Ok(None) };
    let Some(node) = plan.scop.schedule.as_ref().and_then(|tree| tree.at(path)) else { return Ok(None) };
    let schedule = flat_schedule(session)?;
    let is_shown = |place: &&Place| framing.bookkeeping || !place.is_bookkeeping;
    let hides = schedule.places.iter().filter(is_shown).any(|place| !place.leaf.starts_with(path));
    Ok(hides.then(|| SelectedNode { first_loop: node.members().first().map(|member| member.name.clone()) }))
}

fn identity(session: &Session, framing: &Framing, plan: &Plan) -> Identity {
    fn hash(value: impl Hash) -> u64 {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        hasher.finish()
    }
    let layers = plan.layers.iter().map(|layer| (layer.statement(), layer.axes, layer.plot)).collect_vec();
    let Choices { axes, slices, arrangement, coordinates, .. } = &plan.choices;
    let slices = slices.iter().map(|slice| (&slice.dimension, slice.value)).collect_vec();
    Identity {
        program: hash((session.text(), session.region(), &slices, &framing.node, framing.bookkeeping)),
        parameters: session.chosen_parameters().clone(),
        layout: hash((session.pasted_schedule(), session.script(), axes, arrangement, coordinates, layers)),
    }
}

fn why_empty(plan: &Plan, framing: &Framing) -> Note {
    let domains = &plan.symbolic.in_iterators;
    if plan.scop.statements.is_empty() {
        Note::NoStatements
    } else if domains.is_empty() && framing.node.is_none() {
        Note::OnlyBookkeeping
    } else if domains.iter().all(|domain| domain.points.is_empty()) {
        Note::NoInstances { values: Vec::new() }
    } else {
        Note::NoInstances {
            values: plan.parameters.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        }
    }
}

/// Adds the plots for one kind of coordinates. If both kinds are shown, the controls are those of the later one.
fn add_plots(
    session: &Session,
    plan: &mut Plan,
    domains: &[Rc<SymbolicDomain>],
    caption: Option<Caption>,
    framing: &Framing,
    scope: &Scope,
) -> presburger::Result<()> {
    let is_in_scope =
        |domain: &&Rc<SymbolicDomain>| scope.statements.as_ref().is_none_or(|it| it.contains(&domain.statement));
    let mut layers = layers_with_instances(plan, &domains.iter().filter(is_in_scope).cloned().collect_vec())?;
    if layers.is_empty() {
        return Ok(());
    }
    let mut framing = if scope.is_elsewhere { Framing::default() } else { framing.clone() };
    let is_deep = scope.is_free && layers.iter().any(|layer| layer.dimensions.len() > 2);
    let vantage = || nests::vantage(&layers, &nests::links(session), &plan.parameters);
    if let Some((axes, slices)) = is_deep.then(|| budget::attempt(PICTURE / 25, vantage)).flatten().flatten() {
        framing.axes = axes;
        if framing.nest != Some(Nest::All) {
            framing.slices = slices.into_iter().map(|slice| (slice.dimension, slice.value)).collect();
        }
    }
    let is_program =
        plan.scop.schedule.is_some() || plan.scop.statements.iter().any(|statement| statement.body.is_some());
    let orientation = if is_program { Orientation::Program } else { Orientation::Geometry };
    let arranger = Arranger { layers: &layers, orientation };
    let axes = arranger.axes(&framing.axes, &|name| framing.slices.contains_key(name));
    // No dimension has an empty name, so asking for one more axis by that name lets the arranger choose it.
    let with_one_more = arranger.axes(&[&axes[..], &[String::new()]].concat(), &|_| false);
    let dimensions = dimension_choices(&layers);
    let slices = (dimensions.iter().filter(|dimension| !axes.contains(&dimension.name)))
        .filter_map(|dimension| slice_within_domain(dimension, *framing.slices.get(&dimension.name)?, &layers))
        .collect_vec();
    for layer in &mut layers {
        layer.slice(&slices)?;
    }
    if !slices.is_empty() {
        plan.notes.push(Note::Sliced(slices.clone()));
    }
    let arranger = Arranger { layers: &layers, orientation };
    let arrangement = framing.arrangement.unwrap_or_else(|| arranger.best_arrangement(&axes));
    for group in arranger.groups(&axes, arrangement) {
        add_plot(plan, group, caption, &layers);
    }
    plan.notes.extend(axes.iter().rev().filter_map(|axis| loop_meaning(&plan.scop, axis, &layers)));
    plan.choices = Choices {
        dimensions,
        axes,
        axes_in_3d: Some(with_one_more).filter(|axes| axes.len() == 3),
        slices,
        arrangement: (layers.len() > 1).then_some(arrangement),
        ..std::mem::take(&mut plan.choices)
    };
    Ok(())
}

/// Returns a layer for each domain that has instances at the values in use, and notes the statements that have none.
fn layers_with_instances(plan: &mut Plan, domains: &[Rc<SymbolicDomain>]) -> presburger::Result<Vec<PlannedLayer>> {
    let (mut layers, mut empty) = (Vec::new(), Vec::new());
    for domain in domains {
        if layers.len() == MOST_STATEMENTS {
            plan.notes.push(Note::TooManyStatements { shown: MOST_STATEMENTS });
            break;
        }
        match PlannedLayer::new(domain, &plan.parameters)? {
            Some(layer) => layers.push(layer),
            None => empty.push(domain.statement),
        }
    }
    empty.retain(|&statement| layers.iter().all(|layer| layer.statement() != statement));
    if !empty.is_empty() {
        let names = empty.iter().map(|&statement| plan.scop.statements[statement].name.clone());
        plan.notes.push(Note::EmptyStatements(names.unique().collect()));
    }
    Ok(layers)
}

/// Adds the plot of one group. `peers` are the layers of all plots in the same coordinates.
fn add_plot(plan: &mut Plan, mut group: Group, caption: Option<Caption>, peers: &[PlannedLayer]) {
    let (mut axes, is_line) = (Vec::new(), group.axes.len() == 1);
    for (k, name) in group.axes.into_iter().enumerate() {
        for layer in &mut group.layers {
            layer.axes[k] = layer.find(&name).map(|dimension| dimension.dim);
        }
        let (Some(here), Some(overall)) = (extent_of(&name, &group.layers), extent_of(&name, peers)) else { continue };
        // Plots side by side have the same scale, unless that would squeeze one into a corner.
        let span = |[first, last]: [i64; 2]| last - first;
        let [first, last] = if span(overall.shown()) / 2 <= span(here.shown()) + 1 { overall } else { here }.shown();
        let within_slices = group.layers.iter().filter_map(|layer| layer.extent_along(k));
        let open = within_slices.reduce(Extent::union).map_or([false; 2], |extent| extent.open);
        plan.notes.extend(here.is_cut.then(|| Note::TooFar(name.clone())));
        // One or two points would leave no room for a labelled number line, so the line is made longer.
        let margin = if is_line && last - first < 3 { 2 } else { 0 };
        axes.push(Axis { name, first: first - margin, last: last + margin, bin: 1, stride: 1, open });
    }
    let (plot, start) = (plan.plots.len(), plan.layers.next_idx());
    plan.layers.extend(group.layers.into_iter().map(|layer| PlannedLayer { plot, ..layer }));
    let layers = start..plan.layers.next_idx();
    plan.plots.push(Plot { caption, axes, layers, slots: 0, too_large: false, tiles: Vec::new() });
}

/// A loop keeps its name through the steps, so the picture has to say what it has come to run over.
fn loop_meaning(scop: &Scop, axis: &str, layers: &[PlannedLayer]) -> Option<Note> {
    let in_loops = layers.iter().map(|layer| &layer.symbolic).filter(|domain| domain.is_in_loops());
    let by_statement = Vec::from_iter(in_loops.filter_map(|domain| {
        let statement = &scop.statements[domain.statement];
        Some((&statement.name, domain.expression(domain.find(axis)?, &statement.domain.dim_names())))
    }));
    let differ = !by_statement.iter().map(|(_, expression)| expression).all_equal();
    let expressions = distinct(by_statement.into_iter().filter_map(|(name, expression)| {
        Some(LoopExpression { statement: differ.then(|| name.clone()), expression: expression? })
    }));
    (!expressions.is_empty()).then(|| Note::LoopMeaning { name: axis.to_owned(), expressions })
}

/// Returns the extent of a dimension before slicing, so that the axes stand still while a slice moves.
fn extent_of(name: &str, layers: &[PlannedLayer]) -> Option<Extent> {
    layers.iter().filter_map(|layer| Some(layer.find(name)?.whole)).reduce(Extent::union)
}

/// Lists the dimensions of all layers, starting with those of the deepest so that they appear in nesting order.
fn dimension_choices(layers: &[PlannedLayer]) -> Vec<DimensionChoice> {
    let deepest_first = layers.iter().sorted_by_key(|layer| Reverse(layer.dimensions.len()));
    let dimensions = deepest_first.flat_map(|layer| &layer.dimensions).unique_by(|dimension| &dimension.name);
    Vec::from_iter(dimensions.filter_map(|dimension| {
        let [first, last] = extent_of(&dimension.name, layers)?.shown();
        Some(DimensionChoice { name: dimension.name.clone(), first, last, is_tile: dimension.is_tile })
    }))
}

/// Moves a slice back into the domain, which may have shrunk with a parameter since the slice was chosen.
fn slice_within_domain(dimension: &DimensionChoice, value: i64, layers: &[PlannedLayer]) -> Option<Slice> {
    let [open_below, open_above] = extent_of(&dimension.name, layers)?.open;
    let least = if open_below { i64::MIN } else { dimension.first };
    let greatest = if open_above { i64::MAX } else { dimension.last };
    Some(Slice { dimension: dimension.name.clone(), value: value.clamp(least, greatest) })
}
