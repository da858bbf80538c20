//! The cache chart: a bar for the misses of each array, before and after the steps.

use serde::{Deserialize, Serialize};

use crate::explain::words::{number, wrap};
use crate::scene::{Anchor, Area, Figure, Frame, Hotspot, Role, Scene, Shape, Stroke, ellipsis, text_width};

const FONT: f32 = 12.0;
const SMALL_FONT: f32 = 11.0;
const LINE: f32 = 16.0;
const MARGIN: f32 = 12.0;
const BAR: f32 = 14.0;
/// The page's zoom buttons lie over the top right corner.
const BUTTONS_WIDTH: f32 = 84.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Misses {
    pub name: String,
    pub accesses: u64,
    /// Under the source's own schedule.
    pub before: u64,
    /// Under the steps or the pasted schedule, if there are any.
    pub after: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CacheFigure {
    pub arrays: Vec<Misses>,
    /// The cache that was simulated, and what was left out.
    pub notes: String,
}

impl Misses {
    /// `−52%`
    fn change(&self) -> Option<String> {
        let (before, after) = (self.before, self.after?);
        let percent = (200 * after.abs_diff(before) + before) / (2 * before).max(1);
        Some(match (after.cmp(&before), percent) {
            (std::cmp::Ordering::Equal, _) => "same".to_owned(),
            (order, 0) => format!("under 1% {}", if order.is_lt() { "fewer" } else { "more" }),
            (order, percent) if order.is_lt() => format!("−{}%", percent.min(99)),
            (_, percent) => format!("+{percent}%"),
        })
    }

    fn in_words(&self) -> String {
        let (before, accesses) = (number(self.before as f64), number(self.accesses as f64));
        match self.after.zip(self.change()) {
            Some((after, change)) => {
                format!("{before} → {} misses ({change}) in {accesses} accesses", number(after as f64))
            }
            None => format!("{before} misses in {accesses} accesses"),
        }
    }

    /// Each bar's length and label.
    fn bars(&self) -> Vec<(u64, String)> {
        let after = self
            .after
            .zip(self.change())
            .map(|(after, change)| (after, format!("{} ({change})", number(after as f64))));
        [(self.before, number(self.before as f64))].into_iter().chain(after).collect()
    }
}

fn total(name: String, arrays: &[Misses]) -> Misses {
    let sum = |part: fn(&Misses) -> u64| arrays.iter().map(part).sum();
    let after = arrays.iter().map(|array| array.after).sum();
    Misses { name, accesses: sum(|array| array.accesses), before: sum(|array| array.before), after }
}

impl CacheFigure {
    fn is_comparison(&self) -> bool {
        self.arrays.iter().any(|array| array.after.is_some())
    }

    fn headline(&self) -> String {
        if self.arrays.is_empty() { "No array accesses".into() } else { total(String::new(), &self.arrays).in_words() }
    }

    fn row_height(&self) -> f32 {
        if self.is_comparison() { 2.0 * BAR + 12.0 } else { BAR + 10.0 }
    }

    /// The lines above and below the bars.
    fn texts(&self, width: f32) -> [Vec<String>; 2] {
        [
            wrap(&self.headline(), FONT, width - MARGIN - BUTTONS_WIDTH),
            wrap(&self.notes, SMALL_FONT, width - 2.0 * MARGIN),
        ]
    }

    fn text_height(&self, width: f32) -> f32 {
        LINE * (self.texts(width).iter().map(Vec::len).sum::<usize>() + usize::from(self.is_comparison())) as f32 + 34.0
    }

    /// At most `most` rows: the arrays with the fewest misses share the last.
    fn rows(&self, most: usize) -> Vec<Misses> {
        let mut rows = self.arrays.clone();
        if rows.len() > most {
            rows.sort_by_key(|array| std::cmp::Reverse(array.before.max(array.after.unwrap_or(0))));
            let rest = rows.split_off(most - 1);
            rows.push(total(format!("{} others", rest.len()), &rest));
        }
        rows
    }

    fn draw_rows(&self, room: Area, scene: &mut Scene) -> f32 {
        let rows = self.rows(((room.height / (0.7 * self.row_height())) as usize).max(2));
        let height = self.row_height().min(room.height / rows.len() as f32).max(0.7 * self.row_height());
        let bar = (BAR * height / self.row_height()).round();
        let names = rows.iter().map(|row| text_width(&row.name, FONT)).fold(0.0, f32::max).min(room.width / 3.0);
        let bars = Vec::from_iter(rows.iter().flat_map(Misses::bars));
        let longest = bars.iter().map(|bar| bar.0).max().unwrap_or(0).max(1);
        let labels = bars.iter().map(|bar| text_width(&bar.1, SMALL_FONT)).fold(0.0, f32::max);
        let left = (room.x + names + 8.0).round();
        let scale = (room.right() - left - labels - 6.0).max(20.0) / longest as f32;
        let mut top = room.y;
        for row in &rows {
            let area = Area::new(room.x, top, room.width, row.bars().len() as f32 * (bar + 1.0));
            scene.text((left - 8.0, area.centre().1), ellipsis(&row.name, FONT, names), FONT, Anchor::End, Role::Text);
            for (place, (misses, label)) in (0u8..).zip(row.bars()) {
                let area = Area::new(left, top + f32::from(place) * (bar + 1.0), (misses as f32 * scale).max(1.0), bar);
                let is_past = place == 0 && self.is_comparison();
                draw_bar(area, is_past, scene);
                let role = if is_past { Role::MutedText } else { Role::Text };
                scene.text((area.right() + 6.0, area.centre().1), label, SMALL_FONT, Anchor::Start, role);
            }
            scene.hotspots.push(Hotspot { area, target: None, tooltip: format!("{}: {}", row.name, row.in_words()) });
            top += height.floor();
        }
        top
    }
}

/// The bar of the past is hollow.
fn draw_bar(area: Area, is_past: bool, scene: &mut Scene) {
    let (fill, role) =
        if is_past { (Role::Outline.faded(0.15), Role::Outline) } else { (Role::Series(0).into(), Role::Series(0)) };
    let area = Area::new(area.x + 0.5, area.y + 0.5, area.width, area.height - 1.0);
    scene.shapes.push(Shape::Box {
        area,
        corner_radius: 0.0,
        fill: Some(fill),
        stroke: Some(Stroke::solid(role, 1.0)),
    });
}

impl Figure for CacheFigure {
    fn natural_size(&self) -> (f32, f32) {
        const WIDTH: f32 = 560.0;
        (WIDTH, self.text_height(WIDTH) + self.arrays.len() as f32 * self.row_height())
    }

    fn scene(&self, frame: &Frame) -> Scene {
        let (mut scene, [headline, notes]) = (Scene::new(frame), self.texts(frame.width));
        let mut y = 6.0 + LINE / 2.0;
        for text in headline {
            scene.shapes.push(Shape::Text {
                at: (MARGIN, y),
                text,
                size: FONT,
                anchor: Anchor::Start,
                paint: Role::Text.into(),
                bold: true,
            });
            y += LINE;
        }
        let room = Area::new(MARGIN, y + 4.0, frame.width - 2.0 * MARGIN, frame.height - self.text_height(frame.width));
        y = self.draw_rows(room, &mut scene) + LINE / 2.0;
        if self.is_comparison() {
            for (x, meaning) in [(MARGIN, "before"), (MARGIN + 76.0, "after the steps")] {
                draw_bar(Area::new(x, y - 5.0, 14.0, 10.0), x == MARGIN, &mut scene);
                scene.text((x + 20.0, y), meaning, SMALL_FONT, Anchor::Start, Role::MutedText);
            }
            y += LINE + 4.0;
        }
        for note in notes {
            scene.text((MARGIN, y), note, SMALL_FONT, Anchor::Start, Role::MutedText);
            y += LINE;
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
