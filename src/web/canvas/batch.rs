//! Gathers small shapes of one style into one path, which a canvas draws about three times as fast as each alone.

use std::f64::consts::TAU;

use plotters_backend::BackendCoord;
use web_sys::CanvasRenderingContext2d;

use crate::scene::draw::SUBPIXELS;

/// Longer paths are slower again.
const MOST_SHAPES: usize = 64;

enum Piece {
    Start(BackendCoord),
    Line(BackendCoord),
    Circle(BackendCoord, u32),
}

#[derive(Default)]
pub(super) struct Batch {
    pieces: Vec<Piece>,
    shapes: usize,
}

pub(super) fn pixels(units: impl Into<f64>) -> f64 {
    units.into() / f64::from(SUBPIXELS)
}

impl Batch {
    pub fn is_full(&self) -> bool {
        self.shapes >= MOST_SHAPES
    }

    pub fn add_path(&mut self, points: &[BackendCoord]) {
        self.shapes += 1;
        for (position, &point) in points.iter().enumerate() {
            self.pieces.push(if position == 0 { Piece::Start(point) } else { Piece::Line(point) });
        }
    }

    pub fn add_circle(&mut self, centre: BackendCoord, radius: u32) {
        self.shapes += 1;
        self.pieces.push(Piece::Circle(centre, radius));
    }

    /// Makes the shapes the context's path, and forgets them. Tells whether there were any.
    pub fn trace(&mut self, context: &CanvasRenderingContext2d) -> bool {
        if std::mem::take(&mut self.shapes) == 0 {
            return false;
        }
        context.begin_path();
        for piece in &self.pieces {
            match *piece {
                Piece::Start((x, y)) => context.move_to(pixels(x), pixels(y)),
                Piece::Line((x, y)) => context.line_to(pixels(x), pixels(y)),
                Piece::Circle((x, y), radius) => {
                    context.move_to(pixels(x) + pixels(radius), pixels(y));
                    // Only a negative radius makes this fail.
                    let _ = context.arc(pixels(x), pixels(y), pixels(radius), 0.0, TAU);
                }
            }
        }
        self.pieces.clear();
        true
    }
}
