//! The figure laid out in one frame: the legend at the bottom, and the plots in the room above it.

use super::legend::Legend;
use super::model::DomainFigure;
use super::placement;
use super::shading::Shading;
use super::subplot::Subplot;
use crate::scene::{Area, Frame, Pixel};
use crate::views::domain::data::{Domain, LayerId, Mark};

const LEAST_ROOM: f32 = 200.0;

/// The figure in a frame.
pub(super) struct Layout<'a> {
    pub domain: &'a Domain,
    pub shading: Shading,
    pub legend: Legend,
    /// The area that the legend leaves for the plots.
    pub room: Area,
    /// The plots of the domain, in their order.
    pub subplots: Vec<Subplot<'a>>,
}

impl<'a> Layout<'a> {
    pub fn new(figure: &'a DomainFigure, frame: &Frame) -> Layout<'a> {
        let (domain, count) = (&*figure.domain, figure.domain.plots.len());
        let shading = Shading::of(domain, &figure.states);
        let mut legend = Legend::new(figure, &shading, frame.width, frame.height);
        // The plots get their room first. One that needs little, such as a number line, leaves more to the legend.
        let needed = placement::natural_room(domain).1.min(LEAST_ROOM.max(0.55 * frame.height));
        legend.fold_to(frame.height - needed + 1.0);
        let above = |legend: &Legend| Area::new(0.0, 0.0, frame.width, (frame.height - legend.height()).max(1.0));
        let (columns, rows) = placement::grid(count, &above(&legend));
        if columns * rows < count {
            legend.warn(&format!("Not all {count} plots fit: drag for the rest."), frame.width);
        }
        let room = above(&legend);
        let subplots = placement::subplots(domain, room, frame.camera, figure.turn);
        Layout { domain, shading, legend, room, subplots }
    }

    pub fn subplot_of(&self, layer: LayerId) -> Option<&Subplot<'_>> {
        self.subplots.get(self.domain.layers.get(layer)?.plot)
    }

    /// Returns the centre and the radius of a mark, if it is in view.
    pub fn locate(&self, mark: Mark) -> Option<(Pixel, f32)> {
        let subplot = self.subplot_of(mark.layer)?;
        let centre = subplot.mark(mark.layer, subplot.plot.cell_spot(&self.domain.layers[mark.layer], mark.at));
        subplot.shows(mark.layer, centre).then_some((centre, subplot.radius))
    }
}
