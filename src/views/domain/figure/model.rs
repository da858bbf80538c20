//! Everything that the domain view draws.

use std::rc::Rc;

use crate::views::domain::data::{Arrow, Arrows, Domain, Inspection, States};
use crate::views::domain::settings::Turn;

/// The answers of both workers, put together.
#[derive(Clone)]
pub(crate) struct DomainFigure {
    pub domain: Rc<Domain>,
    pub states: Rc<States>,
    pub arrows: Rc<Arrows>,
    /// The arrows that start or end at the hovered mark.
    pub hovered_arrows: Rc<Vec<Arrow>>,
    /// More facts for the tooltip of one mark.
    pub inspection: Option<Inspection>,
    pub turn: Turn,
    pub glide: Option<Glide>,
}

/// The marks are on their way from their places in an earlier figure.
#[derive(Clone)]
pub(crate) struct Glide {
    pub from: Rc<DomainFigure>,
    /// How far they have come, from 0 to 1.
    pub progress: f32,
}
