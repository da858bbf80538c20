//! Carries out a plan: counts the cells, and adds the outlines and the tiles.

use std::rc::Rc;

use index_vec::IndexVec;

use super::cells::{self, Grid};
use super::handles::handles;
use super::outline::{Outline, outline, projections};
use super::plan::Plan;
use super::planned_layer::PlannedLayer;
use super::planner::plan;
use super::tiles::tiles;
use crate::analysis::domain_notes::Note;
use crate::budget::{self, PICTURE};
use crate::explain::words::distinct;
use crate::session::{Result, Session};
use crate::views::domain::data::{Cell, CountRange, Domain, Layer, LayerId, LayerIterator, Mark, Window};
use crate::views::domain::settings::Framing;
use crate::views::series::all_series;

/// Up to this many instances can glide at the frame rate of a screen.
const MOST_TRACKED: f64 = 2_500.0;

/// A domain, together with what is needed to count further sets of instances in the same cells.
pub(super) struct Picture {
    pub plan: Rc<Plan>,
    pub domain: Rc<Domain>,
    pub grids: IndexVec<LayerId, Grid>,
}

/// `windows` gives, for each plot that is too large to show whole, the part that is in view.
pub(super) fn picture(session: &Session, framing: &Framing, windows: &[Option<Window>]) -> Result<Rc<Picture>> {
    session.cached(PICTURE, (framing.clone(), windows.to_vec()), |session, (framing, windows)| {
        let plan = plan(session, framing)?;
        let (series, projections) = (all_series(&plan.scop), projections(session, &plan)?);
        let mut domain = Domain { notes: plan.notes.clone(), ..Domain::default() };
        let (mut grids, mut without_outline) = (IndexVec::new(), Vec::new());
        for (index, mut plot) in plan.plots.iter().cloned().enumerate() {
            let grid = cells::choose_grid(&plan, &mut plot, windows.get(index).copied().flatten());
            let mut layers = Vec::new();
            for id in plot.layer_ids() {
                let planned = &plan.layers[id];
                let cells = cells::count(&plan, id, &grid, &planned.shown)?;
                let outline = (projections[id].as_ref())
                    .and_then(|projection| budget::attempt(PICTURE, || outline(&plan, id, projection))?);
                without_outline
                    .extend(outline.is_none().then(|| plan.scop.statements[planned.statement()].name.clone()));
                let has_loop_axes = planned.symbolic.is_in_loops() || plan.choices.coordinates.is_none();
                layers.push(Layer {
                    handles: handles(session, &plan.scop, planned, has_loop_axes && !plot.is_3d()),
                    ..layer(&plan, planned, series[planned.statement()], cells, outline.unwrap_or_default())
                });
                grids.push(grid.clone());
            }
            // The stride may differ from slice to slice, and moving a slice must not change the scale.
            if !plot.too_large && !plan.layers[plot.layers.clone()].iter().any(PlannedLayer::is_sliced) {
                cells::find_strides(&mut plot, &layers);
            }
            cells::assign_slots(&mut plot, &mut layers);
            match budget::attempt(PICTURE / 8, || tiles(&plan, &plot, &mut domain.notes)) {
                Some(tiles) => plot.tiles = tiles,
                None => domain.notes.push(Note::IntricateTiles),
            }
            domain.plots.push(plot);
            domain.layers.extend(layers);
        }
        if !without_outline.is_empty() {
            domain.notes.push(Note::IntricateOutlines(distinct(without_outline)));
        }
        add_tracks(&plan, &mut domain)?;
        domain.notes = distinct(domain.notes);
        Ok(Picture { plan, domain: Rc::new(domain), grids })
    })
}

fn layer(plan: &Plan, planned: &PlannedLayer, series: u16, cells: Vec<Cell>, outline: Outline) -> Layer {
    let statement = &plan.scop.statements[planned.statement()];
    let iterators = statement.iterators().into_iter().enumerate();
    Layer {
        statement: planned.statement(),
        name: statement.name.clone(),
        text: statement.source_line(),
        series,
        may_run: statement.may_run.is_some(),
        instances: budget::attempt(PICTURE / 200, || planned.shown.count()).map(|count| count.to_f64()),
        plot: planned.plot,
        along: planned.along(),
        slot: None,
        iterators: iterators
            .map(|(dim, name)| LayerIterator { name: name.to_string(), value: planned.value_of(dim) })
            .collect(),
        hidden: planned.hidden(),
        counts: CountRange::of(&cells),
        cells,
        regions: outline.regions,
        conditions: outline.conditions,
        bounds: outline.bounds,
        tracks: Vec::new(),
        handles: Default::default(),
    }
}

/// Records the cell of each instance, if the instances are few enough to glide and a step could move them.
fn add_tracks(plan: &Plan, domain: &mut Domain) -> presburger::Result<()> {
    let instances: f64 = domain.layers.iter().map(|layer| layer.instances.unwrap_or(f64::INFINITY)).sum();
    let is_cut = plan.layers.iter().flat_map(|layer| &layer.dimensions).any(|dimension| dimension.whole.is_cut);
    if instances > MOST_TRACKED || plan.scop.schedule.is_none() || is_cut {
        return Ok(());
    }
    for (layer, planned) in plan.layers.iter_enumerated() {
        let (mut scan, mut tracks) = (planned.shown.scan()?, Vec::new());
        while let Some(point) = scan.next_i64()? {
            let at = planned.axes.map(|dim| dim.map_or(0, |dim| point[dim]));
            tracks.extend(domain.cell_of(Mark { layer, at }).map(|cell| cell as u32));
        }
        domain.layers[layer].tracks = tracks;
    }
    Ok(())
}
