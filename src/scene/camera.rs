//! Zooming and panning.

use serde::{Deserialize, Serialize};

use super::area::{Area, Pixel};

/// How the user has zoomed and panned a picture. What the unmoved picture shows at the pixel `p` is shown at
/// `p * zoom + pan`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Camera {
    pub zoom: f32,
    pub pan: Pixel,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { zoom: 1.0, pan: (0.0, 0.0) }
    }
}

impl Camera {
    /// Zooms by `factor` about the pixel `fixed`, so that whatever is shown there stays in place.
    pub fn zoomed(self, factor: f32, fixed: Pixel) -> Camera {
        let pan = (fixed.0 + (self.pan.0 - fixed.0) * factor, fixed.1 + (self.pan.1 - fixed.1) * factor);
        Camera { zoom: self.zoom * factor, pan }
    }

    /// Returns where a pixel of the unmoved picture is shown.
    pub fn shown(self, (x, y): Pixel) -> Pixel {
        (x * self.zoom + self.pan.0, y * self.zoom + self.pan.1)
    }

    /// Returns the pixel of the unmoved picture that is shown at this one.
    pub fn unmoved(self, (x, y): Pixel) -> Pixel {
        ((x - self.pan.0) / self.zoom, (y - self.pan.1) / self.zoom)
    }

    pub fn shown_area(self, area: Area) -> Area {
        let (x, y) = self.shown((area.x, area.y));
        Area::new(x, y, area.width * self.zoom, area.height * self.zoom)
    }

    pub fn panned(self, by: Pixel) -> Camera {
        Camera { pan: (self.pan.0 + by.0, self.pan.1 + by.1), ..self }
    }
}

/// The direction of an arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Direction {
    /// Returns the vector of one pixel in this direction.
    pub fn step(self) -> Pixel {
        match self {
            Direction::Left => (-1.0, 0.0),
            Direction::Right => (1.0, 0.0),
            Direction::Up => (0.0, -1.0),
            Direction::Down => (0.0, 1.0),
        }
    }
}

/// Returns the factor by which to zoom when the wheel is turned by `pixels`. Turning it towards the user, which browsers
/// report as positive, zooms out. One event is limited, because some mice report a single notch as hundreds of pixels.
pub(crate) fn wheel_zoom_factor(pixels: f32) -> f32 {
    const LARGEST_TURN: f32 = 150.0;
    const PIXELS_PER_DOUBLING: f32 = 300.0;
    (-pixels.clamp(-LARGEST_TURN, LARGEST_TURN) / PIXELS_PER_DOUBLING).exp2()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_keeps_the_fixed_point_in_place() {
        // This camera shows the point (5, 10) of the unmoved picture at (20, 10).
        let camera = Camera { zoom: 2.0, pan: (10.0, -10.0) }.zoomed(4.0, (20.0, 10.0));
        assert_eq!(camera.zoom, 8.0);
        assert_eq!((5.0 * camera.zoom + camera.pan.0, 10.0 * camera.zoom + camera.pan.1), (20.0, 10.0));
    }

    #[test]
    fn turning_the_wheel_back_undoes_a_zoom_and_a_wild_turn_is_limited() {
        assert!(wheel_zoom_factor(-60.0) > 1.0);
        assert!((wheel_zoom_factor(-60.0) * wheel_zoom_factor(60.0) - 1.0).abs() < 1e-6);
        assert_eq!(wheel_zoom_factor(-5000.0), wheel_zoom_factor(-150.0));
    }
}
