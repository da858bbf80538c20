//! One entry of the legend or of a plot's title: an icon with text around it.

use super::glyphs::{Sign, draw_arrow_sample, draw_marker_sample};
use super::metrics::{LINE, SMALL_FONT};
use super::prose;
use super::shading::Shading;
use crate::analysis::relations::RelationKind;
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Hotspot, Pixel, Role, Scene, Shape, ellipsis, text_width};
use crate::views::domain::data::Layer;

const RAMP_STEPS: u8 = 8;
const RAMP_STEP: f32 = 8.0;

#[derive(Clone, Copy)]
pub(super) enum Icon {
    None,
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
            Icon::Marker { .. } => 16.0,
            Icon::Sign(_) => 20.0,
            Icon::Arrow(..) => 28.0,
            Icon::Ramp(_) => f32::from(RAMP_STEPS) * RAMP_STEP + 6.0,
        }
    }

    fn draw(self, (left, y): Pixel, scene: &mut Scene) {
        let centre = (left + self.width() / 2.0 - 3.0, y);
        match self {
            Icon::None => {}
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

    /// Returns the entry for a statement: its marker and name, then as much of its text and of its facts as fits in
    /// `width`.
    pub fn statement(layer: &Layer, width: f32) -> Item {
        let (name, facts) = (prose::name(layer), prose::facts(layer));
        let icon = Icon::Marker {
            series: layer.series,
            role: Role::Series(layer.series),
            fill: if layer.may_run { 0.2 } else { 1.0 },
        };
        let mut room = width - icon.width();
        let mut cut = |text: &str, kept_back: f32| {
            let worthwhile = room - kept_back >= text_width(text, SMALL_FONT).min(70.0) && !text.is_empty();
            let text = if worthwhile { ellipsis(text, SMALL_FONT, room - kept_back) + "  " } else { String::new() };
            room -= text_width(&text, SMALL_FONT);
            text
        };
        let facts_width = if width > 330.0 { (text_width(&facts, SMALL_FONT) + 14.0).min(0.5 * width) } else { 0.0 };
        let mut after = vec![
            (cut(name, 0.0), Role::Text),
            (cut(&layer.text, facts_width), Role::Text),
            (cut(&facts, 0.0), Role::MutedText),
        ];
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
