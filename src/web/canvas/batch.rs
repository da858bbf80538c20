//! Gathers small shapes of one style into a single path. A canvas draws that about three times as fast as it draws the
//! shapes one by one.

use std::f64::consts::TAU;

use plotters_backend::BackendCoord;
use web_sys::CanvasRenderingContext2d;

use crate::scene::Pixel;
use crate::scene::draw::SUBPIXELS;

/// A path of more shapes than this becomes slower to draw again.
const MOST_SHAPES: usize = 64;

enum Command {
    Start(Pixel),
    Line(Pixel),
    Circle(BackendCoord, u32),
}

#[derive(Default)]
pub(super) struct Batch {
    commands: Vec<Command>,
    shapes: usize,
}

/// Converts plotters' integer units to pixels.
pub(super) fn pixels(units: impl Into<f64>) -> f64 {
    units.into() / f64::from(SUBPIXELS)
}

impl Batch {
    pub fn is_full(&self) -> bool {
        self.shapes >= MOST_SHAPES
    }

    pub fn add_path(&mut self, points: &[Pixel]) {
        self.shapes += 1;
        for (position, &point) in points.iter().enumerate() {
            self.commands.push(if position == 0 { Command::Start(point) } else { Command::Line(point) });
        }
    }

    pub fn add_circle(&mut self, centre: BackendCoord, radius: u32) {
        self.shapes += 1;
        self.commands.push(Command::Circle(centre, radius));
    }

    /// Sets the context's current path to the gathered shapes and empties the batch. Returns whether there were any
    /// shapes.
    pub fn trace(&mut self, context: &CanvasRenderingContext2d) -> bool {
        if std::mem::take(&mut self.shapes) == 0 {
            return false;
        }
        context.begin_path();
        for command in &self.commands {
            match *command {
                Command::Start((x, y)) => context.move_to(x.into(), y.into()),
                Command::Line((x, y)) => context.line_to(x.into(), y.into()),
                Command::Circle((x, y), radius) => {
                    context.move_to(pixels(x) + pixels(radius), pixels(y));
                    // Only a negative radius makes this fail.
                    let _ = context.arc(pixels(x), pixels(y), pixels(radius), 0.0, TAU);
                }
            }
        }
        self.commands.clear();
        true
    }
}
