//! Lines of code as a picture, for export.

use crate::scene::{Anchor, Figure, Frame, Role, Scene, Shape, text_width};

const TEXT_SIZE: f32 = 13.0;
const LINE_HEIGHT: f32 = 20.0;
const MARGIN: f32 = 12.0;
/// The room to the left of the text, for a statement's marker.
const GUTTER: f32 = 16.0;

pub(crate) struct ListingFigure {
    pub lines: Vec<ListingLine>,
}

pub(crate) struct ListingLine {
    /// The line, including its indentation.
    pub text: String,
    /// The series of the statement that the line runs, if it runs one.
    pub series: Option<u16>,
}

impl Figure for ListingFigure {
    fn natural_size(&self) -> (f32, f32) {
        let widest = self.lines.iter().map(|line| text_width(&line.text, TEXT_SIZE)).fold(0.0, f32::max);
        (widest + GUTTER + 2.0 * MARGIN, self.lines.len() as f32 * LINE_HEIGHT + 2.0 * MARGIN)
    }

    /// If the frame is too small, the text shrinks, so that no line is lost.
    fn scene(&self, frame: &Frame) -> Scene {
        let (width, height) = self.natural_size();
        let scale = (frame.width / width).min(frame.height / height).min(1.0);
        let mut scene = Scene::new(frame);
        for (row, ListingLine { text, series }) in self.lines.iter().enumerate() {
            let y = (MARGIN + (row as f32 + 0.5) * LINE_HEIGHT) * scale;
            // Some programs that import SVG drop leading spaces, so the indentation becomes an offset.
            let code = text.trim_start();
            let x = MARGIN + GUTTER + text_width(&text[..text.len() - code.len()], TEXT_SIZE);
            scene.text((x * scale, y), code, TEXT_SIZE * scale, Anchor::Start, Role::Text);
            scene.shapes.extend(series.map(|series| Shape::Marker {
                centre: ((MARGIN + 4.0) * scale, y),
                radius: 4.0 * scale,
                series,
                paint: Role::Series(series).into(),
                filled: true,
            }));
        }
        scene
    }

    fn description(&self) -> String {
        self.lines.iter().map(|line| format!("{}\n", line.text)).collect()
    }
}
