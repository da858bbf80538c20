//! Recognises clicks, drags and pinches in the presses, moves and releases of a mouse or of fingers.

use super::area::Pixel;
use super::geometry::{between, distance};

/// A pointer may stray this many pixels between press and release, and still count as a click.
const CLICK_SLACK: f32 = 4.0;

/// What one move of a pointer asks of the picture.
#[derive(Debug, PartialEq)]
pub(crate) enum Motion {
    Drag {
        by: Pixel,
    },
    /// Two fingers are down. Their midpoint has moved `by` to `centre`, and their distance has grown by `factor`.
    Pinch {
        centre: Pixel,
        by: Pixel,
        factor: f32,
    },
}

/// How a press ended.
#[derive(Debug, PartialEq)]
pub(crate) enum Release {
    Click,
    /// The pointer was dragged or took part in a pinch, or it was not pressed on the picture at all.
    NoClick,
}

struct Pointer {
    id: i32,
    at: Pixel,
}

#[derive(Default)]
pub(crate) struct Gesture {
    /// The pointers that are down, each at the position up to which its motion has been reported.
    pointers: Vec<Pointer>,
    /// The gesture has become a drag or a pinch, so it can no longer end as a click.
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
        self.pointers.retain(|pointer| pointer.id != id);
        self.pointers.push(Pointer { id, at });
        self.moving = self.pointers.len() > 1;
    }

    /// Follows a pointer to a new position. Returns `None` if it is not down, or if it may still turn out to be a
    /// click.
    pub fn move_to(&mut self, id: i32, to: Pixel) -> Option<Motion> {
        let index = self.pointers.iter().position(|pointer| pointer.id == id)?;
        let from = self.pointers[index].at;
        self.moving |= distance(from, to) > CLICK_SLACK;
        if !self.moving {
            return None;
        }
        self.pointers[index].at = to;
        let by = (to.0 - from.0, to.1 - from.1);
        Some(match self.pointers.iter().find(|pointer| pointer.id != id) {
            Some(&Pointer { at: other, .. }) => Motion::Pinch {
                centre: between(other, to, 0.5),
                by: (by.0 / 2.0, by.1 / 2.0),
                factor: distance(other, to).max(1.0) / distance(other, from).max(1.0),
            },
            None => Motion::Drag { by },
        })
    }

    pub fn release(&mut self, id: i32) -> Release {
        let clicked = !self.moving && self.pointers.iter().any(|pointer| pointer.id == id);
        self.pointers.retain(|pointer| pointer.id != id);
        self.moving &= self.is_active();
        if clicked { Release::Click } else { Release::NoClick }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slight_tremble_is_still_a_click() {
        let mut gesture = Gesture::default();
        gesture.press(1, (10.0, 10.0));
        assert_eq!(gesture.move_to(1, (12.0, 12.0)), None);
        assert_eq!(gesture.release(1), Release::Click);
        assert!(!gesture.is_active());
    }

    #[test]
    fn a_drag_reports_the_whole_way_and_is_no_click_even_if_it_returns() {
        let mut gesture = Gesture::default();
        gesture.press(1, (10.0, 10.0));
        assert_eq!(gesture.move_to(1, (13.0, 10.0)), None);
        assert_eq!(gesture.move_to(1, (16.0, 10.0)), Some(Motion::Drag { by: (6.0, 0.0) }));
        assert_eq!(gesture.move_to(1, (10.0, 10.0)), Some(Motion::Drag { by: (-6.0, 0.0) }));
        assert_eq!(gesture.release(1), Release::NoClick);
        assert!(!gesture.is_moving());
    }

    #[test]
    fn two_fingers_pinch_and_the_one_that_stays_drags() {
        let mut gesture = Gesture::default();
        gesture.press(1, (0.0, 0.0));
        gesture.press(2, (10.0, 0.0));
        let pinch = Motion::Pinch { centre: (15.0, 0.0), by: (10.0, 0.0), factor: 3.0 };
        assert_eq!(gesture.move_to(2, (30.0, 0.0)), Some(pinch));
        assert_eq!(gesture.release(2), Release::NoClick);
        assert_eq!(gesture.move_to(1, (1.0, 0.0)), Some(Motion::Drag { by: (1.0, 0.0) }));
        assert_eq!(gesture.release(1), Release::NoClick);
    }

    #[test]
    fn a_pointer_that_was_pressed_elsewhere_does_nothing() {
        let mut gesture = Gesture::default();
        assert_eq!(gesture.move_to(7, (50.0, 50.0)), None);
        assert_eq!(gesture.release(7), Release::NoClick);
    }
}
