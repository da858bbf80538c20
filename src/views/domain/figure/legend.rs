//! The key and the notes under the plots, and the title over each.

use super::data::{ArrowKind, Domain, Layer, Plot};
use super::marks::{self, Sign};
use super::shading::{Shading, shaded};
use super::stage::Stage;
use super::{DomainFigure, FONT, LINE, SMALL_FONT, arrows, axes, prose};
use crate::explain::words::{self, wrap};
use crate::scene::target::Target;
use crate::scene::{Anchor, Area, Hotspot, Pixel, Role, Scene, Shape, ellipsis, text_width};

const MARGIN: f32 = 12.0;
const GAP: f32 = 18.0;
const RAMP_STEPS: u8 = 8;
const RAMP_STEP: f32 = 8.0;

#[derive(Clone, Copy)]
enum Icon {
    None,
    Marker {
        series: u16,
        role: Role,
        fill: f32,
    },
    Arrow(ArrowKind, Option<Role>),
    Sign(Sign),
    /// The strengths of one colour, or the scale of time.
    Ramp(Option<Role>),
}

/// Some text before an icon and some after it.
struct Item {
    before: String,
    icon: Icon,
    after: Vec<(String, Role)>,
    hotspot: Option<(Target, String)>,
}

pub(super) struct Legend {
    lines: Vec<Vec<Item>>,
    /// One more line names the constraints that fit beside no edge.
    spare_line: bool,
}

impl Icon {
    fn width(self) -> f32 {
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
            Icon::Marker { series, role, fill } => marks::draw_key(centre, series, role.into(), fill, scene),
            Icon::Arrow(kind, role) => arrows::draw_key(centre, kind, role, scene),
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
    fn new(icon: Icon, text: impl Into<String>) -> Item {
        Item { before: String::new(), icon, after: vec![(text.into(), Role::MutedText)], hotspot: None }
    }

    /// A statement with as much of its text as fits in `width`.
    fn statement(layer: &Layer, width: f32) -> Item {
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
            hotspot: Some((Target::Statement { name: layer.statement.clone() }, tooltip)),
        }
    }

    fn width(&self) -> f32 {
        let texts = self.after.iter().map(|(text, _)| text).chain([&self.before]);
        self.icon.width() + texts.map(|text| text_width(text, SMALL_FONT)).sum::<f32>()
    }

    fn draw(&self, (left, y): Pixel, scene: &mut Scene) {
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

/// Side by side, each plot's title names its statements; otherwise the legend does.
fn titles_name_statements(domain: &Domain) -> bool {
    domain.plots.windows(2).any(|pair| pair[0].caption == pair[1].caption)
}

/// The statements that a plot's title names. Rows and columns have their names beside them already.
fn titled<'a>(plot: &Plot, layers: &'a [Layer]) -> &'a [Layer] {
    if plot.axes.len() < 2 && layers.len() > 1 { &[] } else { layers }
}

pub(super) fn has_title(plot: &Plot, layers: &[Layer]) -> bool {
    !plot.caption.is_empty() || !titled(plot, layers).is_empty()
}

fn title_lines(domain: &Domain) -> usize {
    let most = domain.plots.iter().map(|plot| titled(plot, domain.layers_of(plot)).len()).max().unwrap_or(0);
    if titles_name_statements(domain) { most.div_ceil(2).min(2) } else { 0 }
}

pub(super) fn title_height(domain: &Domain) -> f32 {
    let captioned = domain.plots.iter().any(|plot| !plot.caption.is_empty());
    LINE * (usize::from(captioned) + title_lines(domain)) as f32
}

pub(super) fn title(domain: &Domain, stage: &Stage, scene: &mut Scene) {
    let (left, mut y) = stage.title_at;
    let width = stage.cell.right() - left - 6.0;
    if !stage.plot.caption.is_empty() {
        axes::axis_name((left, y), ellipsis(&stage.plot.caption, FONT, width), Anchor::Start, scene);
        y += LINE;
    }
    let (layers, lines) = (titled(stage.plot, stage.layers), title_lines(domain));
    for row in layers.chunks(layers.len().div_ceil(lines.max(1)).max(1)).take(lines) {
        let share = (width / row.len() as f32).max(16.0);
        for (position, layer) in row.iter().enumerate().take((width / share + 0.01) as usize) {
            Item::statement(layer, share - 4.0).draw((left + position as f32 * share, y), scene);
        }
        y += LINE;
    }
}

fn statement_items(domain: &Domain, width: f32) -> Vec<Item> {
    let Some(plot) = domain.plots.first().filter(|_| !titles_name_statements(domain)) else { return Vec::new() };
    let layers = domain.layers_of(plot);
    let columns = layers.len().div_ceil(if width < 420.0 { 3 } else { 5 }).max(1) as f32;
    let share = ((width + GAP) / columns - GAP).max(70.0);
    layers.iter().map(|layer| Item::statement(layer, share)).collect()
}

fn shading_item(domain: &Domain, shading: &Shading, width: f32) -> Option<Item> {
    let (before, icon, after) = match *shading {
        Shading::Even => return None,
        Shading::Time => ("runs first ".to_owned(), Icon::Ramp(None), "last".to_owned()),
        Shading::Count { least, most, endless } => {
            let series = words::distinct(shaded(domain).map(|layer| layer.series));
            let role = if let [only] = series[..] { Role::Series(only) } else { Role::MutedText };
            let hidden = prose::hidden_dimensions(domain.layers.iter());
            let along = if hidden.is_empty() || width < 420.0 { String::new() } else { format!(", along {hidden}") };
            let most = words::number(if endless { f64::INFINITY } else { most });
            let unit = if domain.plots.iter().any(|plot| plot.is_binned()) { "in a cell" } else { "at a mark" };
            (
                words::number(least) + " ",
                Icon::Ramp(Some(role)),
                format!("{most} instances{} {unit}{along}", prose::whose(domain)),
            )
        }
    };
    let room = width - icon.width() - text_width(&before, SMALL_FONT);
    Some(Item { before, ..Item::new(icon, ellipsis(&after, SMALL_FONT, room)) })
}

fn key_items(figure: &DomainFigure) -> Vec<Item> {
    let (states, arrows) = (&figure.states, &figure.arrows);
    let mut items: Vec<Item> =
        arrows.kinds.iter().map(|&kind| Item::new(Icon::Arrow(kind, None), kind.meaning())).collect();
    if !states.done.is_empty() {
        let marker = |fill| Icon::Marker { series: 0, role: Role::MutedText, fill };
        items.extend([
            Item::new(marker(1.0), "done"),
            Item::new(Icon::Sign(Sign::Running), "running"),
            Item::new(marker(0.0), "waiting"),
        ]);
    }
    if let Some(cone) = &arrows.cone {
        let [needs, needed_by] = prose::cone(cone, &arrows.kinds);
        items.extend([Item::new(Icon::Sign(Sign::Needed), needs), Item::new(Icon::Sign(Sign::Needing), needed_by)]);
    }
    if !states.element.is_empty() {
        items.push(Item::new(Icon::Sign(Sign::Reads), format!("reads {}", states.element)));
        items.push(Item::new(Icon::Sign(Sign::Writes), "writes it"));
    }
    items
}

impl Legend {
    pub fn new(figure: &DomainFigure, shading: &Shading, frame_width: f32, frame_height: f32) -> Legend {
        let (domain, width) = (&figure.domain, frame_width - 2.0 * MARGIN);
        let labelled = |layer: &Layer| {
            layer.bounds.is_empty() && layer.regions.iter().flatten().any(|edge| !edge.label.is_empty())
        };
        let spare_line = !titles_name_statements(domain) && domain.layers.iter().any(labelled);
        let mut legend = Legend { lines: Vec::new(), spare_line };
        legend.flow(statement_items(domain, width), width);
        let statement_lines = legend.lines.len();
        legend.flow(shading_item(domain, shading, width).into_iter().chain(key_items(figure)).collect(), width);
        for pair in &figure.arrows.pairs {
            let role = if pair.violated { Role::Error } else { Role::Selection };
            legend.paragraph(Icon::Arrow(ArrowKind::Flow, Some(role)), &pair.sentence, role, width);
        }
        let mut notes = prose::caveats(domain, !matches!(shading, Shading::Count { .. }));
        notes.extend(figure.states.notes.iter().chain(&figure.arrows.notes).cloned());
        if !notes.is_empty() {
            legend.paragraph(Icon::None, &notes.join(" "), Role::MutedText, width);
        }
        // The plots should not jump when the arrows arrive, with their key.
        if legend.lines.len() == statement_lines && frame_height.is_finite() {
            legend.lines.push(Vec::new());
        }
        // In a low frame the names of the statements give way to the picture and its caveats.
        if legend.height() > 0.45 * frame_height && statement_lines > 1 {
            legend.lines.drain(..statement_lines);
        }
        legend
    }

    pub fn warn(&mut self, text: &str, frame_width: f32) {
        self.paragraph(Icon::None, text, Role::Warning, frame_width - 2.0 * MARGIN);
    }

    /// Starts a line, and puts as many items on each as fit.
    fn flow(&mut self, items: Vec<Item>, width: f32) {
        let mut used = f32::INFINITY;
        for item in items {
            used += GAP + item.width();
            match self.lines.last_mut() {
                Some(line) if used <= width => line.push(item),
                _ => {
                    used = item.width();
                    self.lines.push(vec![item]);
                }
            }
        }
    }

    fn paragraph(&mut self, mut icon: Icon, text: &str, role: Role, width: f32) {
        for line in wrap(text, SMALL_FONT, width - icon.width()) {
            self.lines.push(vec![Item { after: vec![(line, role)], ..Item::new(icon, "") }]);
            icon = Icon::None;
        }
    }

    pub fn height(&self) -> f32 {
        LINE * (self.lines.len() + usize::from(self.spare_line)) as f32 + if self.spare_line { 8.0 } else { 14.0 }
    }

    pub fn draw(&self, top: f32, unplaced: Vec<String>, scene: &mut Scene) {
        let mut y = top + 6.0 + LINE / 2.0;
        for line in self.lines.iter().filter(|line| !line.is_empty()) {
            let mut x = MARGIN;
            for item in line {
                item.draw((x, y), scene);
                x += item.width() + GAP;
            }
            y += LINE;
        }
        if self.spare_line && !unplaced.is_empty() {
            let text = format!("Other edges: {}", words::distinct(unplaced).join(", "));
            scene.text(
                (MARGIN, y),
                ellipsis(&text, SMALL_FONT, scene.width - 2.0 * MARGIN),
                SMALL_FONT,
                Anchor::Start,
                Role::MutedText,
            );
        }
    }
}
