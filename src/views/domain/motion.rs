//! How the picture moves on the page: turning a 3-D plot by dragging, and marks gliding to new places.

use std::rc::Rc;

use super::data::{Domain, Identity};
use super::figure::{DomainFigure, Glide};
use super::settings::Turn;
use crate::scene::Pixel;

const DEGREES_PER_PIXEL: f32 = 0.4;
const GLIDE_MILLISECONDS: f64 = 650.0;

/// The angles during a drag. They keep their fractions, so that many small moves add up.
#[derive(Clone, Copy)]
pub(crate) struct Turning {
    yaw: f32,
    pitch: f32,
}

impl Turning {
    pub fn starting_at(turn: Turn) -> Turning {
        Turning { yaw: turn.yaw.into(), pitch: turn.pitch.into() }
    }

    /// The pitch stops at straight above and straight below, so that the plot is never upside down.
    pub fn dragged(self, (dx, dy): Pixel) -> Turning {
        Turning {
            yaw: (self.yaw - dx * DEGREES_PER_PIXEL) % 360.0,
            pitch: (self.pitch + dy * DEGREES_PER_PIXEL).clamp(-90.0, 90.0),
        }
    }

    pub fn rounded(self) -> Turn {
        Turn { yaw: self.yaw.round() as i16, pitch: self.pitch.round() as i16 }
    }
}

/// Returns a text that changes whenever an axis gets another name or range. The user's zoom is then undone.
pub(crate) fn fit_key(domain: &Domain) -> String {
    let axes = domain.plots.iter().flat_map(|plot| &plot.axes);
    axes.map(|axis| format!("{} {} {};", axis.name, axis.first, axis.last)).collect()
}

/// Remembers the last figure, so that marks can glide from it when the same instances are drawn another way.
#[derive(Default)]
pub(crate) struct Glider {
    last: Option<(Rc<DomainFigure>, Identity)>,
    under_way: Option<Start>,
}

struct Start {
    from: Rc<DomainFigure>,
    time: f64,
}

impl Glider {
    /// Returns what to show at the time `now`, in milliseconds: `figure` itself, or one frame on the way to it.
    /// `allows_motion` is asked only when a glide is about to start.
    pub fn frame(
        &mut self,
        figure: &Rc<DomainFigure>,
        identity: &Identity,
        now: f64,
        allows_motion: impl FnOnce() -> bool,
    ) -> Rc<DomainFigure> {
        if let Some((last, last_identity)) = self.last.replace((figure.clone(), identity.clone()))
            && last_identity != *identity
        {
            let glides = identity.has_same_instances(&last_identity)
                && figure.domain.can_glide_from(&last.domain)
                && allows_motion();
            self.under_way = glides.then_some(Start { from: last, time: now });
        }
        self.under_way.take_if(|start| !(0.0..GLIDE_MILLISECONDS).contains(&(now - start.time)));
        let Some(start) = &self.under_way else { return figure.clone() };
        let glide = Glide { from: start.from.clone(), progress: ((now - start.time) / GLIDE_MILLISECONDS) as f32 };
        Rc::new(DomainFigure { glide: Some(glide), ..DomainFigure::clone(figure) })
    }
}
