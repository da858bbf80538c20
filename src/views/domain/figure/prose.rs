//! The picture as text: tooltips, the facts about each statement, and the text alternative.

use itertools::Itertools;

use super::caveats;
use super::model::DomainFigure;
use crate::explain::captions::{self, Marks};
use crate::explain::domain::{self as explain, ConeSize};
use crate::explain::words::{instance, instances, listed, number};
use crate::scene::target::Target;
use crate::views::domain::data::{
    Axis, Cell, ConeHalf, Domain, ExamplePair, Inspection, IteratorValue, Layer, LayerId, Mark, Plot, Region,
};

pub(super) fn name(layer: &Layer) -> &str {
    explain::statement(&layer.name)
}

pub(super) fn cone_size(half: &ConeHalf) -> ConeSize {
    if half.is_cut_short { ConeSize::AtLeast(half.instances) } else { ConeSize::Exactly(half.instances) }
}

pub(super) fn example_pair(example: &ExamplePair) -> String {
    explain::example_pair(example.role, &example.pair, example.arrows.len())
}

/// Returns the value of a cell along an axis, or its range if the cell is a bin.
fn values(axis: &Axis, start: i64) -> String {
    let end = axis.bin_end(start);
    if end > start { format!("{start}…{end}") } else { start.to_string() }
}

/// Says where a cell lies: by the statement's iterators if every axis is one of them, and otherwise by the axes.
fn position(layer: &Layer, axes: &[Axis], cell: Cell) -> String {
    let iterators_on_axes =
        layer.iterators.iter().filter(|iterator| matches!(iterator.value, IteratorValue::Axis(_))).count();
    if iterators_on_axes != layer.along.iter().filter(|&&along| along).count() {
        let axes = axes.iter().enumerate().rev().filter(|&(k, _)| layer.along[k]);
        return axes.map(|(k, axis)| format!("{} = {}", axis.name, values(axis, cell.at[k]))).join(", ");
    }
    let mut parts = layer.iterators.iter().map(|iterator| match iterator.value {
        IteratorValue::Axis(k) => format!("{} = {}", iterator.name, values(&axes[k], cell.at[k])),
        IteratorValue::Slice(value) => format!("{} = {value}", iterator.name),
        IteratorValue::Hidden => format!("any {}", iterator.name),
    });
    parts.join(", ")
}

/// Names the first instance at a mark, unless the tooltip's first line already does, and says when it runs.
fn inspected(inspection: &Inspection) -> Option<String> {
    let first = inspection.first.as_ref()?;
    let name = matches!(inspection.target, Target::Mark { .. })
        .then(|| explain::first_instance(&first.statement, &first.point, first.count));
    let step = first.step.map(|step| explain::step(step.index, step.steps));
    name.into_iter().chain(step).reduce(|name, step| format!("{name}, {step}"))
}

pub(super) fn tooltip(domain: &Domain, id: LayerId, cell: Cell, inspection: Option<&Inspection>) -> String {
    let layer = &domain.layers[id];
    let position = position(layer, &domain.plots[layer.plot].axes, cell);
    let mut lines = vec![match domain.instance(Mark { layer: id, at: cell.at }) {
        Some(point) => format!("{}  {position}", instance(&layer.name, &point)),
        None => format!("{}  {position}", name(layer)),
    }];
    let own = inspection.and_then(|it| it.first.as_ref()).filter(|first| first.count == 1.0).map(|first| &first.text);
    lines.extend((!layer.text.is_empty()).then(|| own.unwrap_or(&layer.text).split_whitespace().join(" ")));
    lines.extend((cell.count > 1.0).then(|| format!("{} here", instances(cell.count))));
    lines.extend(inspection.and_then(inspected));
    lines.extend(layer.may_run.then(|| "may run: that depends on data".to_owned()));
    lines.join("\n").trim().to_owned()
}

/// Returns a statement's number of instances, followed by whatever else about it the picture cannot draw.
pub(super) fn facts(layer: &Layer) -> String {
    let may_run = layer.may_run.then(|| "may run".to_owned());
    layer.instances.map(instances).into_iter().chain(layer.conditions.iter().cloned()).chain(may_run).join(" · ")
}

impl DomainFigure {
    /// Returns the sentence below the picture, unless that is empty.
    pub fn caption(&self, is_program: bool) -> Option<String> {
        let (plots, layers) = (&self.domain.plots, &self.domain.layers);
        let marks = Marks {
            statements: layers.iter().map(|layer| layer.name.as_str()).unique().collect(),
            axes: plots
                .iter()
                .flat_map(|plot| plot.axes.iter().rev())
                .map(|axis| axis.name.as_str())
                .unique()
                .collect(),
            hidden: layers.iter().flat_map(|layer| &layer.hidden).map(String::as_str).unique().collect(),
            is_binned: plots.iter().any(Plot::is_binned),
            is_program,
        };
        (!plots.is_empty()).then(|| captions::domain(&marks, &self.arrows.kinds))
    }
}

pub(super) fn description(figure: &DomainFigure) -> String {
    let (domain, arrows) = (&figure.domain, &figure.arrows);
    let mut sentences = vec!["Iteration domain.".to_owned()];
    sentences.extend(domain.plots.iter().flat_map(|plot| plot_sentences(domain, plot)));
    sentences.extend(caveats::caveats(domain).iter().chain(&caveats::projection(domain)).map(explain::note));
    if !arrows.drawn.is_empty() {
        let kinds = arrows.kinds.iter().map(|&kind| explain::arrow_meaning(kind)).collect_vec();
        sentences.push(format!("{} arrows: {}.", number(arrows.drawn.len() as f64), listed(&kinds)));
    }
    if let Some(cone) = &arrows.cone {
        let needs = explain::needs(cone_size(&cone.needs), &arrows.kinds);
        let needed_by = explain::needed_by(cone_size(&cone.needed_by), &arrows.kinds);
        sentences.push(format!("The selected instance: {needs}, {needed_by}."));
    }
    sentences.extend(arrows.pairs.iter().map(example_pair));
    sentences.extend(arrows.notes.iter().chain(&figure.states.notes).map(explain::note));
    sentences.join(" ")
}

fn plot_sentences(domain: &Domain, plot: &Plot) -> Vec<String> {
    let mut sentences = Vec::from_iter(plot.caption.map(|caption| format!("In the {}:", explain::caption(caption))));
    if !plot.axes.is_empty() {
        let axes = plot.axes.iter().zip(["across", "upwards", "in depth"]);
        let mut axes = axes.map(|(axis, way)| format!("{} {way} from {} to {}", axis.name, axis.first, axis.last));
        sentences.push(format!("Axes: {}.", axes.join(", ")));
    }
    for layer in domain.layers_of(plot) {
        let labels = |region: &Region| {
            region.iter().map(|edge| &edge.label).filter(|label| !label.is_empty()).unique().join(", ")
        };
        let bounds = layer.regions.iter().map(labels).unique().join("; or ");
        let bounds = if bounds.is_empty() { bounds } else { format!(", where {bounds}") };
        sentences.push(format!("{}: {}{bounds}.", format!("{} {}", name(layer), layer.text).trim(), facts(layer)));
    }
    sentences.extend((!plot.tiles.is_empty()).then(|| format!("{} tiles.", plot.tiles.len())));
    sentences
}
