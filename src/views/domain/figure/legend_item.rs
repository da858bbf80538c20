//! One entry of the legend or of a plot's title: an icon with text around it.

use super::glyphs::{Sign, draw_arrow_sample, draw_marker_sample};
use super::metrics::{LINE, SMALL_FONT};
use super::prose;
use super::shading::Shading;
use crate::analysis::relations::RelationKind;
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Hotspot, Pixel, Role, Scene, Shape, ellipsis, text_width, wrap, wrap_code};
use crate::views::domain::data::Layer;

const RAMP_STEPS: u8 = 8;
const RAMP_STEP: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) enum Icon {
    None,
    /// As much room as a marker takes.
    Blank,
    Marker {
        series: u16,
        role: Role,
        fill: f32,
    },
    /// An arrow of this kind, in its usual colour unless another is given.
    Arrow(RelationKind, Option<Role>),
    Sign(Sign),
    /// A ramp from faint to strong in the given colour or, without a colour, the sequential scale that shows time.
    Ramp(Option<Role>),
}

/// An icon with plain text before it and coloured runs of text after it.
pub(super) struct Item {
    pub before: String,
    pub icon: Icon,
    pub after: Vec<(String, Role)>,
    /// What a click on the item selects, and its tooltip.
    pub hotspot: Option<(Target, String)>,
    /// It goes on with the sentence of the line before.
    pub is_continuation: bool,
}

impl Icon {
    pub fn width(self) -> f32 {
        match self {
            Icon::None => 0.0,
            Icon::Marker { .. } | Icon::Blank => 16.0,
            Icon::Sign(_) => 20.0,
            Icon::Arrow(..) => 28.0,
            Icon::Ramp(_) => f32::from(RAMP_STEPS) * RAMP_STEP + 6.0,
        }
    }

    fn draw(self, (left, y): Pixel, scene: &mut Scene) {
        let centre = (left + self.width() / 2.0 - 3.0, y);
        match self {
            Icon::None | Icon::Blank => {}
            Icon::Marker { series, role, fill } => draw_marker_sample(centre, series, role.into(), fill, scene),
            Icon::Arrow(kind, role) => draw_arrow_sample(centre, kind, role, scene),
            Icon::Sign(sign) => {
                sign.draw(centre, 3.4, scene);
                let paint = if sign == Sign::Running { Role::Selection } else { Role::MutedText }.into();
                scene.shapes.push(Shape::Marker { centre, radius: 3.0, series: 0, paint, filled: true });
            }
            Icon::Ramp(role) => {
                for step in 0..RAMP_STEPS {
                    let share = f32::from(step) / f32::from(RAMP_STEPS - 1);
                    let paint = role
                        .map_or(Role::Scale((share * 255.0) as u8).into(), |role| role.faded(Shading::strength(share)));
                    scene.rect(Area::new(left.round() + f32::from(step) * RAMP_STEP, y - 4.5, RAMP_STEP, 9.0), paint);
                }
            }
        }
    }
}

impl Item {
    pub fn new(icon: Icon, text: impl Into<String>) -> Item {
        Item {
            before: String::new(),
            icon,
            after: vec![(text.into(), Role::MutedText)],
            hotspot: None,
            is_continuation: false,
        }
    }

    /// Returns the entry for a statement: its marker and name, then its text and its facts if they fit in `width`.
    pub fn statement(layer: &Layer, width: f32) -> Item {
        let (name, facts) = (prose::name(layer), prose::facts(layer));
        let icon = Icon::Marker {
            series: layer.series,
            role: Role::Series(layer.series),
            fill: if layer.may_run { 0.2 } else { 1.0 },
        };
        let mut room = width - icon.width();
        let mut whole = |text: &str, role: Role| {
            let text = if text_width(text, SMALL_FONT) <= room + 0.1 && !text.is_empty() {
                format!("{text}  ")
            } else {
                String::new()
            };
            room -= text_width(&text, SMALL_FONT);
            (text, role)
        };
        let short_name = ellipsis(name, SMALL_FONT, width - icon.width());
        let mut after =
            vec![whole(&short_name, Role::Text), whole(&layer.text, Role::Text), whole(&facts, Role::MutedText)];
        after.retain(|(text, _)| !text.is_empty());
        if let Some((last, _)) = after.last_mut() {
            last.truncate(last.trim_end().len());
        }
        let tooltip =
            [name, &layer.text, &facts].into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        Item {
            before: String::new(),
            icon,
            after,
            hotspot: Some((Target::Statement { name: layer.name.clone() }, tooltip)),
            is_continuation: false,
        }
    }

    /// Does the same, but goes on to further lines. A very long statement is left to the tooltip.
    pub fn whole_statement(layer: &Layer, width: f32) -> Vec<Item> {
        const MOST_LINES: usize = 4;
        let (mut first, facts) = (Item::statement(layer, f32::INFINITY), prose::facts(layer));
        let indent = Icon::Blank.width() + 1.0;
        let lines = wrap_code(format!("{}  {}", prose::name(layer), layer.text).trim_end(), SMALL_FONT, width - indent);
        if first.width() <= width || lines.len() > MOST_LINES {
            return vec![Item::statement(layer, width)];
        }
        first.after = vec![(lines[0].clone(), Role::Text)];
        let more = |line: &String, role| Item {
            after: vec![(line.clone(), role)],
            is_continuation: true,
            ..Item::new(Icon::Blank, "")
        };
        let mut items = Vec::from_iter([first].into_iter().chain(lines[1..].iter().map(|line| more(line, Role::Text))));
        match items.last_mut().filter(|last| last.width() + text_width(&facts, SMALL_FONT) + 14.0 <= width) {
            Some(last) => {
                last.after[0].0 += "  ";
                last.after.push((facts, Role::MutedText));
            }
            None => {
                items.extend(wrap(&facts, SMALL_FONT, width - indent).iter().map(|line| more(line, Role::MutedText)))
            }
        }
        items
    }

    pub fn width(&self) -> f32 {
        let texts = self.after.iter().map(|(text, _)| text).chain([&self.before]);
        self.icon.width() + texts.map(|text| text_width(text, SMALL_FONT)).sum::<f32>()
    }

    pub fn draw(&self, (left, y): Pixel, scene: &mut Scene) {
        if !self.before.is_empty() {
            scene.text((left, y), self.before.trim_end(), SMALL_FONT, Anchor::Start, Role::MutedText);
        }
        let mut x = left + text_width(&self.before, SMALL_FONT);
        self.icon.draw((x, y), scene);
        x += self.icon.width();
        for (text, role) in &self.after {
            scene.text((x, y), text.trim_end(), SMALL_FONT, Anchor::Start, *role);
            x += text_width(text, SMALL_FONT);
        }
        if let Some((target, tooltip)) = &self.hotspot {
            let area = Area::new(left, y - LINE / 2.0, x - left, LINE);
            scene.hotspots.push(Hotspot { area, target: Some(target.clone()), tooltip: tooltip.clone() });
        }
    }
}
