//! Tells clicks, drags and pinches apart.

use crate::scene::Pixel;
use crate::scene::geometry::{between, distance};

/// A pointer that strays less far than this between press and release has clicked.
const CLICK_SLACK: f32 = 4.0;

pub(super) enum Motion {
    Drag { by: Pixel },
    Pinch { centre: Pixel, by: Pixel, factor: f32 },
}

#[derive(Default)]
pub(super) struct Gesture {
    /// The pointers that are down, by id.
    pointers: Vec<(i32, Pixel)>,
    moving: bool,
}

impl Gesture {
    pub fn is_active(&self) -> bool {
        !self.pointers.is_empty()
    }

    pub fn is_moving(&self) -> bool {
        self.moving
    }

    pub fn press(&mut self, id: i32, at: Pixel) {
        self.pointers.retain(|pointer| pointer.0 != id);
        self.pointers.push((id, at));
        self.moving = self.pointers.len() > 1;
    }

    pub fn shift(&mut self, id: i32, to: Pixel) -> Option<Motion> {
        let index = self.pointers.iter().position(|pointer| pointer.0 == id)?;
        let from = self.pointers[index].1;
        self.moving |= distance(from, to) > CLICK_SLACK;
        if !self.moving {
            return None;
        }
        self.pointers[index].1 = to;
        let by = (to.0 - from.0, to.1 - from.1);
        Some(match self.pointers.iter().find(|pointer| pointer.0 != id) {
            Some(&(_, other)) => Motion::Pinch {
                centre: between(other, to, 0.5),
                by: (by.0 / 2.0, by.1 / 2.0),
                factor: distance(other, to).max(1.0) / distance(other, from).max(1.0),
            },
            None => Motion::Drag { by },
        })
    }

    /// Whether that was a click.
    pub fn release(&mut self, id: i32) -> bool {
        let clicked = !self.moving && self.pointers.iter().any(|pointer| pointer.0 == id);
        self.pointers.retain(|pointer| pointer.0 != id);
        self.moving &= self.is_active();
        clicked
    }
}
