//! Any view's picture by name, for `draw` and for the JavaScript API.

use crate::document::{Document, ViewName};
use crate::scene::{Figure, Frame, Scene};
use crate::session::{Failure, Query, Result, Session};
use crate::views::code::compute::GeneratedCode;
use crate::views::code::figure::ListingFigure;

/// The picture of `view`, with the settings and the selection of `document`, whose input `session` holds.
pub(crate) fn figure(session: &mut Session, document: &Document, view: ViewName) -> Result<Box<dyn Figure>> {
    match view {
        ViewName::Schedule => Ok(Box::new(crate::views::schedule::outline::figure(session, document)?)),
        ViewName::Domain => Ok(Box::new(crate::views::domain::compute::figure(session, document)?)),
        ViewName::Cfg => Ok(Box::new(crate::views::cfg::compute::picture(session, document)?)),
        ViewName::Memory => Ok(Box::new(crate::views::memory::compute::figure(session, document)?)),
        ViewName::Cache => Ok(Box::new(session.cache_chart(document.view.cache)?)),
        ViewName::Code => Ok(Box::new(listing(session)?)),
        ViewName::Source => Err(Failure::refused("the source is not a picture")),
    }
}

fn listing(session: &mut Session) -> Result<ListingFigure> {
    let code = GeneratedCode.answer(session)?;
    Ok(ListingFigure { lines: code.listing.to_string().lines().map(String::from).zip(code.series).collect() })
}

/// The view to draw when none is named.
pub(crate) fn first_view(session: &mut Session) -> ViewName {
    if session.reading().scops.is_empty() { ViewName::Cfg } else { ViewName::Domain }
}

/// The whole picture of `view`, at its natural size unless a width or a height is given.
pub(crate) fn scene(
    session: &mut Session,
    document: &Document,
    view: ViewName,
    (width, height): (Option<f32>, Option<f32>),
) -> Result<Scene> {
    let figure = figure(session, document, view)?;
    let natural = figure.natural_size();
    let (width, height) = (width.unwrap_or(natural.0), height.unwrap_or(natural.1));
    let frame = Frame { width, height, selected: document.selection.clone(), ..Frame::default() };
    Ok(figure.scene(&Frame { camera: figure.fit(&frame), ..frame }))
}
