//! The notes that follow from the picture itself: what it clips, bins or projects away.

use itertools::Itertools;

use super::shading::shaded;
use crate::analysis::domain_notes::Note;
use crate::views::domain::data::{CountRange, Domain, Layer, Plot};

/// More lists of constraints than this would crowd out the picture. The schedule view gives the bounds too.
const MOST_BOUNDS: usize = 3;

fn names<'a>(layers: impl Iterator<Item = &'a Layer>) -> Vec<String> {
    layers.map(|layer| &layer.name).unique().cloned().collect()
}

/// Returns the domain's own notes together with those on its bounds, clipping and bins.
pub(super) fn caveats(domain: &Domain) -> Vec<Note> {
    let mut notes = [bounds(domain), domain.notes.clone()].concat();
    let open_axes = domain.plots.iter().flat_map(|plot| &plot.axes).filter(|axis| axis.open != [false; 2]);
    let open_axes = open_axes.map(|axis| axis.name.clone()).unique().collect_vec();
    if !open_axes.is_empty() {
        notes.push(Note::Unbounded(open_axes));
    }
    let bins = |plot: &Plot| plot.axes.iter().map(|axis| axis.bin).collect_vec();
    let sizes = domain.plots.iter().filter(|plot| plot.is_binned()).map(bins).unique().collect_vec();
    if !sizes.is_empty() {
        notes.push(Note::Binned(sizes));
    }
    let beside =
        names(domain.layers.iter().filter(|layer| domain.plots[layer.plot].is_3d() && layer.along != [true; 3]));
    if !beside.is_empty() {
        notes.push(Note::BesideTheBox(beside));
    }
    notes
}

fn bounds(domain: &Domain) -> Vec<Note> {
    let lists =
        domain.layers.iter().map(|layer| &layer.bounds).filter(|bounds| !bounds.is_empty()).unique().collect_vec();
    let note = |constraints: &String| Note::Bounds {
        statements: names(domain.layers.iter().filter(|layer| layer.bounds == *constraints)),
        constraints: constraints.clone(),
    };
    if lists.len() <= MOST_BOUNDS { lists.into_iter().map(note).collect() } else { Vec::new() }
}

/// Returns the note on how many instances a mark stands for, if some mark stands for several.
pub(super) fn projection(domain: &Domain) -> Option<Note> {
    let CountRange { least, most } = shaded(domain).map(|layer| layer.counts).reduce(CountRange::union)?;
    Some(Note::Projected {
        statements: shaded_statements(domain),
        least,
        most,
        along: hidden_dimensions(shaded(domain)),
    })
}

/// Returns the statements that have several instances at a mark, or `None` if all statements do.
pub(super) fn shaded_statements(domain: &Domain) -> Option<Vec<String>> {
    (shaded(domain).count() < domain.layers.len()).then(|| names(shaded(domain)))
}

pub(super) fn hidden_dimensions<'a>(layers: impl Iterator<Item = &'a Layer>) -> Vec<String> {
    layers.flat_map(|layer| &layer.hidden).unique().cloned().collect()
}
