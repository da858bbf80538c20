//! Any view's picture by name, for `draw`, the Export menu and the JavaScript API.

use crate::analysis::program::reading;
use crate::analysis::scaling::at_picture_size;
use crate::document::{Document, View};
use crate::scene::{Figure, Frame, Scene};
use crate::session::{Query, Refusal, Result, Session};
use crate::views::cfg::settings::Lens;
use crate::views::{ViewName, cache, cfg, code, dependences, domain, memory, schedule};

/// A picture's size in pixels. What is left out is as the figure needs it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Size {
    pub width: Option<f32>,
    pub height: Option<f32>,
}

/// Returns the picture of a view, with the settings and the selection of `document`, whose input `session` is about.
fn figure(session: &Session, document: &Document, name: ViewName) -> Result<Box<dyn Figure>> {
    let (view, focus) = (&document.view, &document.focus());
    Ok(match name {
        ViewName::Schedule => Box::new(schedule::compute::figure(session, &view.schedule, focus)?),
        ViewName::Domain => Box::new(domain::assemble::whole_figure(session, &view.domain, focus)?),
        ViewName::Dependences => {
            Box::new(dependences::compute::StatementGraph(view.dependences.clone()).answer(session)?)
        }
        ViewName::Cfg => cfg::compute::picture(session, view.procedure.as_deref(), &view.cfg, focus)?,
        ViewName::Memory => Box::new(memory::compute::figure(session, &view.memory, view.cache, focus)?),
        ViewName::Cache => Box::new(cache::compute::figure(session, view.cache)?),
        ViewName::Code => Box::new(code::compute::figure(session)?),
        ViewName::Source => return Err(Refusal::NotAPicture.into()),
    })
}

/// Returns the view to draw when none is named.
pub(crate) fn first_view(session: &Session, view: &View) -> ViewName {
    if reading(session).scops.is_empty() || view.cfg.lens != Lens::Graph || view.cfg.variable.is_some() {
        ViewName::Cfg
    } else {
        ViewName::Domain
    }
}

/// Lets a single picture choose its size, nest and axes as the page does. But settings that name axes, instances or steps
/// refer to the program as it is written, and so does a simulation of the cache.
pub(crate) fn fitted_unless_framed(document: &Document, name: ViewName) -> Document {
    let mut document = document.clone();
    let View { domain, playback, as_written, .. } = &mut document.view;
    *as_written = matches!(name, ViewName::Cache | ViewName::Memory)
        || document.selection.is_some()
        || playback.step.is_some()
        || !domain.slices.is_empty()
        || !domain.axes.is_empty();
    document
}

/// Returns the whole picture of a view, zoomed to fit `size`.
pub(crate) fn scene(session: &Session, document: &Document, view: ViewName, size: Size) -> Result<Scene> {
    let figure = |session: &Session| figure(session, document, view);
    let figure = if view.shows_instances() { at_picture_size(session, figure) } else { figure(session) }?;
    let (natural_width, natural_height) = figure.natural_size();
    let (width, height) = (size.width.unwrap_or(natural_width), size.height.unwrap_or(natural_height));
    let frame = Frame { width, height, selected: document.selection.clone(), ..Frame::default() };
    Ok(figure.scene(&Frame { camera: figure.fit(&frame), ..frame }).without_controls())
}
