//! The whole picture, from top to bottom: a headline with the totals, the chart, its key, and notes.

use serde::{Deserialize, Serialize};

use super::bars::{self, AXIS_HEIGHT, FONT, SMALL_FONT, Series};
use super::misses::Misses;
use crate::scene::{Anchor, Area, Figure, Frame, Role, Scene, Shape, Stroke, text_width, wrap};

const LINE: f32 = 16.0;
const MARGIN: f32 = 12.0;
/// The space above the headline, and again between the headline and the chart.
const GAP: f32 = 6.0;
const KEY_HEIGHT: f32 = LINE + 4.0;
/// The page's zoom buttons cover this much of the top right corner.
const BUTTONS_WIDTH: f32 = 84.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CacheFigure {
    pub arrays: Vec<Misses>,
    /// Sentences that say which cache was simulated, and which accesses were left out.
    pub notes: String,
}

impl CacheFigure {
    fn is_comparison(&self) -> bool {
        self.arrays.iter().any(|array| array.after.is_some())
    }

    fn series(&self) -> &'static [Series] {
        if self.is_comparison() { &[Series::Before, Series::After] } else { &[Series::Only] }
    }

    fn headline(&self) -> String {
        if self.arrays.is_empty() {
            return "No array accesses".to_owned();
        }
        Misses::total(String::new(), &self.arrays).in_words()
    }

    fn headline_lines(&self, width: f32) -> Vec<String> {
        wrap(&self.headline(), FONT, width - MARGIN - BUTTONS_WIDTH)
    }

    fn note_lines(&self, width: f32) -> Vec<String> {
        wrap(&self.notes, SMALL_FONT, width - 2.0 * MARGIN)
    }

    /// Returns the height of everything but the chart.
    fn text_height(&self, width: f32) -> f32 {
        let lines = self.headline_lines(width).len() + self.note_lines(width).len();
        let key = if self.is_comparison() { KEY_HEIGHT } else { 0.0 };
        LINE * lines as f32 + key + 4.0 * GAP
    }
}

/// Draws the key on one line. plotters' own legend is a box inside the plot, where it would cover bars.
fn draw_key(y: f32, scene: &mut Scene) {
    let mut x = MARGIN;
    for (series, meaning) in [(Series::Before, "before"), (Series::After, "after the steps")] {
        scene.shapes.push(Shape::Box {
            area: Area::new(x + 0.5, y - 4.5, 14.0, 9.0),
            corner_radius: 0.0,
            fill: Some(series.fill()),
            stroke: Some(Stroke::solid(series.outline(), 1.0)),
        });
        scene.text((x + 20.0, y), meaning, SMALL_FONT, Anchor::Start, Role::MutedText);
        x += (text_width(meaning, SMALL_FONT) + 36.0).round();
    }
}

impl Figure for CacheFigure {
    fn natural_size(&self) -> (f32, f32) {
        const WIDTH: f32 = 560.0;
        let rows = self.arrays.len() as f32 * bars::usual_row_height(self.series());
        (WIDTH, self.text_height(WIDTH) + rows + AXIS_HEIGHT)
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (mut scene, mut top) = (Scene::new(frame), GAP);
        for line in self.headline_lines(frame.width) {
            scene.bold_text((MARGIN, top + LINE / 2.0), line, FONT, Anchor::Start, Role::Text);
            top += LINE;
        }
        top += GAP;
        if !self.arrays.is_empty() {
            let room = Area::new(MARGIN, top, frame.width - 2.0 * MARGIN, frame.height - self.text_height(frame.width));
            top += bars::draw(&self.arrays, self.series(), room, &mut scene) + GAP;
        }
        if self.is_comparison() {
            draw_key(top + LINE / 2.0, &mut scene);
            top += KEY_HEIGHT;
        }
        for line in self.note_lines(frame.width) {
            scene.text((MARGIN, top + LINE / 2.0), line, SMALL_FONT, Anchor::Start, Role::MutedText);
            top += LINE;
        }
        scene
    }

    fn description(&self) -> String {
        let arrays =
            String::from_iter(self.arrays.iter().map(|array| format!("{}: {}. ", array.name, array.in_words())));
        format!("Cache: {}. {arrays}{}", self.headline(), self.notes)
    }

    fn zoom_range(&self, _: &Frame) -> (f32, f32) {
        (1.0, 1.0)
    }
}
