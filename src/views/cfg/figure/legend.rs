//! A key to the lines and tints that the picture uses, along its bottom.

use super::paint::{DOMINATED, DOMINATOR, ink};
use super::{CfgFigure, Marks, Reachability, Style};
use crate::scene::{Anchor, Area, Paint, Role, Scene, Shape, Stroke, text_width};

const SIZE: f32 = 11.0;
const ROW_HEIGHT: f32 = 18.0;
const SAMPLE: f32 = 16.0;
const GAP: f32 = 5.0;
const NARROW: f32 = 480.0;
const SPACING: f32 = 12.0;

#[derive(Clone, Copy)]
enum Sample {
    Line(Stroke),
    Tint(Paint),
    Dimmed,
}

pub(super) struct Legend {
    entries: Vec<(Sample, &'static str)>,
    /// How many entries, at the end, are about the selection.
    about_selection: usize,
}

impl Legend {
    pub fn new(figure: &CfgFigure, marks: &Marks) -> Legend {
        let lines = [
            (Style::True, "T true"),
            (Style::False, "F false"),
            (Style::Back, "back"),
            (Style::Exception, "exception"),
        ];
        let used = lines.into_iter().filter(|&(style, _)| figure.routes.iter().any(|route| route.style == style));
        let mut entries: Vec<_> = used.map(|(style, name)| (Sample::Line(ink(style, 1.0)), name)).collect();
        let has_handlers = figure.nodes.iter().any(|node| node.reachability == Reachability::ExceptionOnly);
        let optional = [
            (has_handlers, Sample::Dimmed, "only after an exception"),
            (!marks.dominators.is_empty(), Sample::Tint(DOMINATOR.0), "▲ dominates it"),
            (!marks.dominated.is_empty(), Sample::Tint(DOMINATED.0), "▼ it dominates"),
            (!marks.deciding_edges.is_empty(), Sample::Line(Stroke::solid(Role::Selection, 3.0)), "it depends on"),
        ];
        let about_selection = optional[1..].iter().filter(|entry| entry.0).count();
        entries.extend(optional.into_iter().filter(|entry| entry.0).map(|(_, sample, name)| (sample, name)));
        Legend { entries, about_selection }
    }

    /// A narrow frame has room for the key to the selection or for the rest, but not for both.
    fn shown(&self, width: f32) -> &[(Sample, &'static str)] {
        let is_crowded = width < NARROW && self.about_selection > 0;
        &self.entries[if is_crowded { self.entries.len() - self.about_selection } else { 0 }..]
    }

    /// Each entry's area, from the legend's top left corner.
    fn places(&self, width: f32) -> Vec<Area> {
        let (mut x, mut y) = (SPACING, 0.0);
        let place = |&(_, name): &(Sample, &str)| {
            let length = SAMPLE + GAP + text_width(name, SIZE);
            if x > SPACING && x + length > width {
                (x, y) = (SPACING, y + ROW_HEIGHT);
            }
            x += length + SPACING;
            Area::new(x - length - SPACING, y, length, ROW_HEIGHT)
        };
        self.shown(width).iter().map(place).collect()
    }

    pub fn height(&self, width: f32) -> f32 {
        self.places(width).last().map_or(0.0, |last| last.bottom() + GAP)
    }

    pub fn paint(&self, scene: &mut Scene, width: f32) {
        let top = scene.height - self.height(width);
        for (&(sample, name), place) in self.shown(width).iter().zip(self.places(width)) {
            let (x, y) = (place.x, top + place.centre().1);
            scene.rect(
                Area::new(x - SPACING / 2.0, top + place.y, place.width + SPACING, place.height),
                Role::Background.into(),
            );
            let area = Area::new(x, y - 5.0, SAMPLE, 10.0);
            let (fill, stroke) = match sample {
                Sample::Line(stroke) => {
                    scene.line(vec![(x, y), (x + SAMPLE, y)], stroke);
                    (None, None)
                }
                Sample::Tint(tint) => (Some(tint), Some(Stroke::solid(Role::Outline, 1.0))),
                Sample::Dimmed => (None, Some(Stroke::dashed(Role::Outline, 1.0))),
            };
            if stroke.is_some() {
                scene.shapes.push(Shape::Box { area, corner_radius: 2.0, fill, stroke });
            }
            scene.text((x + SAMPLE + GAP, y), name, SIZE, Anchor::Start, Role::MutedText);
        }
    }
}
