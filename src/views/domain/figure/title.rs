//! The title above a plot, which names its coordinates and, where statements have separate plots, its statements.

use super::legend_item::Item;
use super::metrics::{FONT, LINE};
use super::subplot::Subplot;
use crate::explain;
use crate::scene::{Anchor, Role, Scene, ellipsis};
use crate::views::domain::data::{Domain, Layer, Plot};

/// Tells whether statements are named in the titles rather than in the legend. That is so when one kind of coordinates
/// has several plots.
pub(super) fn titles_name_statements(domain: &Domain) -> bool {
    domain.plots.windows(2).any(|pair| pair[0].caption == pair[1].caption)
}

/// Returns the statements that a plot's title names. If each has a row or a column of its own, it is already named
/// there.
fn titled<'a>(plot: &Plot, layers: &'a [Layer]) -> &'a [Layer] {
    if plot.axes.len() < 2 && layers.len() > 1 { &[] } else { layers }
}

pub(super) fn has_title(plot: &Plot, layers: &[Layer]) -> bool {
    plot.caption.is_some() || !titled(plot, layers).is_empty()
}

fn title_lines(domain: &Domain) -> usize {
    let most = domain.plots.iter().map(|plot| titled(plot, domain.layers_of(plot)).len()).max().unwrap_or(0);
    if titles_name_statements(domain) { most.div_ceil(2).min(2) } else { 0 }
}

/// Returns the height of a title. It is the same for all plots, so that they line up.
pub(super) fn title_height(domain: &Domain) -> f32 {
    let captioned = domain.plots.iter().any(|plot| plot.caption.is_some());
    LINE * (usize::from(captioned) + title_lines(domain)) as f32
}

pub(super) fn draw(domain: &Domain, subplot: &Subplot, scene: &mut Scene) {
    let (left, mut y) = subplot.title_at;
    let width = subplot.cell.right() - left - 6.0;
    if let Some(caption) = subplot.plot.caption {
        scene.bold_text(
            (left, y),
            ellipsis(explain::domain::caption(caption), FONT, width),
            FONT,
            Anchor::Start,
            Role::Text,
        );
        y += LINE;
    }
    let (layers, lines) = (titled(subplot.plot, subplot.layers), title_lines(domain));
    for row in layers.chunks(layers.len().div_ceil(lines.max(1)).max(1)).take(lines) {
        let share = (width / row.len() as f32).max(16.0);
        for (position, layer) in row.iter().enumerate().take((width / share + 0.01) as usize) {
            Item::statement(layer, share - 4.0).draw((left + position as f32 * share, y), scene);
        }
        y += LINE;
    }
}
