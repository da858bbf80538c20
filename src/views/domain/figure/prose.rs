//! The picture in words: tooltips, notes and the text alternative.

use super::data::{ArrowKind, Axis, Cell, Cone, Domain, End, Layer, Plot, Source};
use super::model::DomainFigure;
use super::shading::shaded;
use crate::explain::words::{distinct, instance, instances, listed, number};

pub(super) fn name(layer: &Layer) -> &str {
    if layer.statement.is_empty() { "set" } else { &layer.statement }
}

impl ArrowKind {
    pub fn name(self) -> &'static str {
        ["flow", "RAW", "WAR", "WAW", "map"][self as usize]
    }

    pub fn meaning(self) -> &'static str {
        match self {
            ArrowKind::Flow => "flow of a value",
            ArrowKind::Raw => "read after write",
            ArrowKind::War => "write after read",
            ArrowKind::Waw => "write after write",
            ArrowKind::Map => "maps to",
        }
    }
}

/// The sizes of both halves of a cone.
pub(super) fn cone(cone: &Cone, kinds: &[ArrowKind]) -> [String; 2] {
    let verbs = if kinds.contains(&ArrowKind::Map) { ["reached from", "leads to"] } else { ["needs", "needed by"] };
    let more = |side: usize| if cone.cut_short[side] { " or more (only these are marked)" } else { "" };
    [0, 1].map(|side| format!("{} {}{}", verbs[side], number(cone.sizes[side] as f64), more(side)))
}

fn values(axis: &Axis, start: i64) -> String {
    let end = axis.bin_end(start);
    if end > start { format!("{start}…{end}") } else { start.to_string() }
}

pub(super) fn tooltip(domain: &Domain, index: usize, cell: Cell, more: Option<&str>) -> String {
    let layer = &domain.layers[index];
    let axes = &domain.plots[layer.plot].axes;
    let place = axes.iter().enumerate().rev().filter(|&(k, _)| layer.along[k]);
    let by_axes =
        place.map(|(k, axis)| format!("{} = {}", axis.name, values(axis, cell.at[k]))).collect::<Vec<_>>().join(", ");
    let by_iterators = layer.iterators.iter().map(|(name, source)| match *source {
        Source::Axis(k) => format!("{name} = {}", values(&axes[k], cell.at[k])),
        Source::Slice(value) => format!("{name} = {value}"),
        Source::Unseen => format!("any {name}"),
    });
    let on_axes = layer.iterators.iter().filter(|(_, source)| matches!(source, Source::Axis(_))).count();
    let is_original = on_axes == layer.along.iter().filter(|&&along| along).count();
    let place = if is_original { by_iterators.collect::<Vec<_>>().join(", ") } else { by_axes };
    let mut lines = vec![match domain.instance(End { layer: index, at: cell.at }) {
        Some(point) => format!("{}  {place}", instance(&layer.statement, &point)),
        None => format!("{}  {place}", name(layer)),
    }];
    lines.extend((!layer.text.is_empty()).then(|| layer.text.clone()));
    lines.extend((cell.count > 1.0).then(|| format!("{} here", instances(cell.count))));
    lines.extend(more.filter(|more| !more.is_empty()).map(str::to_owned));
    lines.extend(layer.may_run.then(|| "may run: that depends on data".to_owned()));
    lines.join("\n").trim().to_owned()
}

pub(super) fn hidden_dimensions<'a>(layers: impl Iterator<Item = &'a Layer>) -> String {
    listed(&distinct(layers.flat_map(|layer| &layer.hidden)))
}

fn bounds(domain: &Domain) -> Vec<String> {
    let all = distinct(domain.layers.iter().map(|layer| &layer.bounds).filter(|bounds| !bounds.is_empty()));
    let sentence = |bounds: &&String| {
        let bounded = domain.layers.iter().filter(|layer| layer.bounds == **bounds);
        format!("{}: {bounds}.", listed(&distinct(bounded.map(name))))
    };
    // More would crowd out the picture; the schedule gives each loop's bounds too.
    all.iter().filter(|_| all.len() <= 3).map(sentence).collect()
}

/// What the picture clips, bins or projects away. `even` says that no scale in the legend tells the counts.
pub(super) fn caveats(domain: &Domain, even: bool) -> Vec<String> {
    let axes = || domain.plots.iter().flat_map(|plot| &plot.axes);
    let mut notes = [bounds(domain), domain.notes.clone()].concat();
    let open = distinct(axes().filter(|axis| axis.open != [false; 2]).map(|axis| &axis.name));
    if !open.is_empty() {
        notes.push(format!("Clipped: the domain is unbounded along {}.", listed(&open)));
    }
    let bins = |plot: &Plot| plot.axes.iter().map(|axis| number(axis.bin as f64)).collect::<Vec<_>>().join(" × ");
    let sizes = distinct(domain.plots.iter().filter(|plot| plot.is_binned()).map(bins));
    if !sizes.is_empty() {
        notes.push(format!("Binned: a cell covers {} values.", listed(&sizes)));
    }
    let aside =
        domain.layers.iter().filter(|layer| domain.plots[layer.plot].axes.len() == 3 && layer.along != [true; 3]);
    let aside = distinct(aside.map(name));
    if !aside.is_empty() {
        notes.push(format!("Beside the box, for lack of an axis: {}.", listed(&aside)));
    }
    notes.extend(projection_note(domain).filter(|_| even));
    notes
}

/// Names the statements that have several instances at a mark, unless all do.
pub(super) fn whose(domain: &Domain) -> String {
    if shaded(domain).count() == domain.layers.len() {
        return String::new();
    }
    format!(" of {}", listed(&distinct(shaded(domain).map(name))))
}

fn projection_note(domain: &Domain) -> Option<String> {
    let projected: Vec<&Layer> = shaded(domain).collect();
    let range = projected.iter().map(|layer| layer.count_range).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let count =
        if range.0 == range.1 { instances(range.1) } else { format!("{} to {}", number(range.0), instances(range.1)) };
    let whose = whose(domain);
    let hidden = hidden_dimensions(projected.into_iter());
    let along = if hidden.is_empty() { hidden } else { format!(", along {hidden}") };
    Some(format!("Each mark{whose} stands for {count}{along}."))
}

/// How many instances a statement has, and what else the picture cannot draw about it.
pub(super) fn facts(layer: &Layer) -> String {
    let count = layer.instances.map(instances);
    let facts =
        count.into_iter().chain(layer.conditions.iter().cloned()).chain(layer.may_run.then(|| "may run".to_owned()));
    facts.collect::<Vec<_>>().join(" · ")
}

pub(super) fn description(figure: &DomainFigure) -> String {
    let domain = &figure.domain;
    let mut sentences = vec!["Iteration domain.".to_owned()];
    for plot in &domain.plots {
        let directions = ["across", "upwards", "in depth"];
        let axes = plot
            .axes
            .iter()
            .zip(directions)
            .map(|(axis, way)| format!("{} {way} from {} to {}", axis.name, axis.first, axis.last));
        sentences.extend((!plot.caption.is_empty()).then(|| format!("In the {}:", plot.caption)));
        sentences.extend((!plot.axes.is_empty()).then(|| format!("Axes: {}.", axes.collect::<Vec<_>>().join(", "))));
        for layer in domain.layers_of(plot) {
            let bounds = distinct(layer.regions.iter().map(|region| {
                distinct(region.iter().map(|edge| edge.label.as_str()).filter(|label| !label.is_empty())).join(", ")
            }));
            let bounds = Some(bounds.join("; or ")).filter(|bounds| !bounds.is_empty());
            let bounds = bounds.map(|bounds| format!(", where {bounds}")).unwrap_or_default();
            sentences.push(format!("{}: {}{bounds}.", format!("{} {}", name(layer), layer.text).trim(), facts(layer)));
        }
        sentences.extend((!plot.tiles.is_empty()).then(|| format!("{} tiles.", plot.tiles.len())));
    }
    sentences.extend(caveats(domain, true));
    let arrows = &figure.arrows;
    if !arrows.drawn.is_empty() {
        let kinds: Vec<&str> = arrows.kinds.iter().map(|kind| kind.meaning()).collect();
        sentences.push(format!("{} arrows: {}.", number(arrows.drawn.len() as f64), listed(&kinds)));
    }
    if let Some(cone) = &arrows.cone {
        let [needs, needed_by] = self::cone(cone, &arrows.kinds);
        sentences.push(format!("The selected instance: {needs}, {needed_by}."));
    }
    sentences.extend(arrows.pairs.iter().map(|pair| pair.sentence.clone()));
    sentences.extend(arrows.notes.iter().chain(&figure.states.notes).cloned());
    sentences.join(" ")
}
