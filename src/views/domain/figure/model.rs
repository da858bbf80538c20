//! Everything that the domain view draws.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::data::{Arrow, Arrows, Domain, States};
use crate::scene::target::Target;

/// How the 3-D view is turned, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Turn {
    pub yaw: i16,
    pub pitch: i16,
}

impl Default for Turn {
    fn default() -> Turn {
        Turn { yaw: 24, pitch: 17 }
    }
}

/// The answers of both workers, put together.
#[derive(Clone, Default)]
pub(crate) struct DomainFigure {
    pub domain: Rc<Domain>,
    pub states: Rc<States>,
    pub arrows: Rc<Arrows>,
    /// The arrows of the hovered mark.
    pub hovered_arrows: Rc<Vec<Arrow>>,
    /// More for the tooltip of one mark than the picture knows.
    pub inspected: Option<(Target, String)>,
    pub turn: Turn,
    /// The picture that the marks are gliding from, and how far they have come, from 0 to 1.
    pub glide: Option<(Rc<DomainFigure>, f32)>,
}
