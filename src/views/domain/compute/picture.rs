//! Puts together the marks, outlines and tiles of a plan.

use std::rc::Rc;

use super::cells::{self, Grid, Window};
use super::plan::Plan;
use super::{outline, tiles};
use crate::budget;
use crate::explain::words::{distinct, listed};
use crate::session::{Result, Session};
use crate::views::domain::figure::{Domain, End, Layer, Source};
use crate::views::domain::settings::Framing;
use crate::views::series::all_series;

/// As many instances can glide at the rate of the screen.
const MOST_TRACKED: f64 = 2_500.0;

pub(super) struct Picture {
    pub plan: Rc<Plan>,
    pub domain: Rc<Domain>,
    /// One for each plot.
    pub grids: Vec<Grid>,
}

pub(super) fn picture(session: &Session, framing: &Framing, windows: &[Option<Window>]) -> Result<Rc<Picture>> {
    session.cached(budget::PICTURE, (framing.clone(), windows.to_vec()), |session, (framing, windows)| {
        let plan = super::plan::plan(session, framing)?;
        let series = all_series(&plan.scop);
        let mut domain = Domain { plots: plan.plots.clone(), layers: Vec::new(), notes: plan.notes.clone() };
        let mut grids = Vec::new();
        for (index, plot) in domain.plots.iter_mut().enumerate() {
            let grid = cells::choose_grid(&plan, plot, windows.get(index).copied().flatten())?;
            for layer in plot.layers.clone() {
                let cells = cells::count(&plan, layer, &grid, &plan.members[layer].shown)?;
                domain.layers.push(bare_layer(&plan, layer, &series).with_cells(cells));
            }
            cells::find_strides(plot, &domain.layers[plot.layers.clone()], &plan.members[plot.layers.clone()]);
            cells::assign_slots(plot, &mut domain.layers[plot.layers.clone()]);
            if budget::within(budget::PICTURE / 8, || tiles::add_tiles(&plan, plot, &mut domain.notes)).is_err() {
                domain.notes.push("The tiles are too intricate to draw.".to_owned());
            }
            grids.push(grid);
        }
        add_outlines(&plan, &outline::shadows(session, &plan)?, &mut domain);
        add_tracks(&plan, &mut domain)?;
        domain.notes = distinct(domain.notes);
        Ok(Picture { plan, domain: Rc::new(domain), grids })
    })
}

fn bare_layer(plan: &Plan, index: usize, series: &[u16]) -> Layer {
    let member = &plan.members[index];
    let statement = &plan.scop.statements[member.subject.statement];
    let source = |dim: usize| match member.dims.iter().position(|&along| along == Some(dim)) {
        Some(axis) => Source::Axis(axis),
        None => {
            member.slices.iter().find(|slice| slice.0 == dim).map_or(Source::Unseen, |slice| Source::Slice(slice.1))
        }
    };
    Layer {
        statement: statement.name.clone(),
        text: if statement.body.is_some() {
            statement.text().split_whitespace().collect::<Vec<_>>().join(" ")
        } else {
            String::new()
        },
        series: series[member.subject.statement],
        may_run: statement.may_run.is_some(),
        instances: budget::attempt(budget::PICTURE / 200, || member.shown.count()).map(|count| count.to_f64()),
        plot: member.plot,
        along: member.dims.map(|dim| dim.is_some()),
        iterators: statement
            .iterators()
            .into_iter()
            .enumerate()
            .map(|(dim, name)| (name.to_string(), source(dim)))
            .collect(),
        hidden: member.hidden(),
        ..Layer::default()
    }
}

fn add_outlines(plan: &Plan, shadows: &[Option<outline::Shadow>], domain: &mut Domain) {
    let mut without = Vec::new();
    for (index, (layer, shadow)) in domain.layers.iter_mut().zip(shadows).enumerate() {
        if !shadow.as_ref().is_some_and(|shadow| outline::add_outline(plan, index, shadow, layer) == Ok(true)) {
            without.push(if layer.statement.is_empty() { "the set" } else { &layer.statement });
        }
    }
    if !without.is_empty() {
        domain.notes.push(format!("The outline of {} is too intricate to draw.", listed(&distinct(without))));
    }
}

fn add_tracks(plan: &Plan, domain: &mut Domain) -> presburger::Result<()> {
    let instances: f64 = domain.layers.iter().map(|layer| layer.instances.unwrap_or(f64::INFINITY)).sum();
    if instances > MOST_TRACKED
        || plan.scop.schedule.is_none()
        || plan.members.iter().flat_map(|member| &member.extents).any(|extent| extent.cut)
    {
        return Ok(());
    }
    for (layer, member) in plan.members.iter().enumerate() {
        let (mut scan, dims) = (member.shown.scan()?, member.axis_dims());
        let mut tracks = Vec::new();
        while let Some(point) = scan.next_i64()? {
            let values: [i64; 3] = std::array::from_fn(|k| dims.get(k).map_or(0, |&dim| point[dim]));
            tracks.extend(domain.cell_of(End { layer, at: member.spot(&values) }).map(|cell| cell as u32));
        }
        domain.layers[layer].tracks = tracks;
    }
    Ok(())
}
