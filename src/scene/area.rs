//! Points and rectangles, measured in pixels.

use serde::{Deserialize, Serialize};

/// A position `(x, y)` in pixels from the top left corner, with y growing downwards. It also serves as a vector or a
/// size.
pub(crate) type Pixel = (f32, f32);

/// A rectangle with sides parallel to the axes. `x` and `y` give its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Area {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

impl Area {
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Area {
        Area { x, y, width, height }
    }

    /// Returns the area of the given size that is centred on a point.
    pub fn around((x, y): Pixel, width: f32, height: f32) -> Area {
        Area::new(x - width / 2.0, y - height / 2.0, width, height)
    }

    /// Returns the bounding box of `points`.
    pub fn enclosing(points: &[Pixel]) -> Area {
        let (mut low, mut high) = ((f32::MAX, f32::MAX), (f32::MIN, f32::MIN));
        for &(x, y) in points {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
        }
        Area::new(low.0, low.1, high.0 - low.0, high.1 - low.1)
    }

    pub fn right(&self) -> f32 {
        self.x + self.width
    }

    pub fn bottom(&self) -> f32 {
        self.y + self.height
    }

    pub fn centre(&self) -> Pixel {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// Returns the area with `margin` added on every side. A negative margin shrinks it.
    pub fn grown(&self, margin: f32) -> Area {
        Area::around(self.centre(), self.width + 2.0 * margin, self.height + 2.0 * margin)
    }

    /// Tells whether the interiors of two areas meet. Areas that only touch do not overlap.
    pub fn overlaps(&self, other: &Area) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// Tells whether a point lies inside the area or on its border.
    pub fn contains(&self, (x, y): Pixel) -> bool {
        (self.x..=self.right()).contains(&x) && (self.y..=self.bottom()).contains(&y)
    }
}
