//! The legend below the plots: the statements, the meaning of shades, arrows and signs, and the notes.

use itertools::Itertools;

use super::caveats;
use super::glyphs::{Sign, pair_role};
use super::legend_item::{Icon, Item};
use super::metrics::{LINE, SMALL_FONT};
use super::model::DomainFigure;
use super::prose;
use super::shading::{Shading, shaded};
use super::title::titles_name_statements;
use crate::analysis::relations::RelationKind;
use crate::explain::domain::{self as explain, Counted};
use crate::explain::words;
use crate::scene::{Anchor, Area, Hotspot, Role, Scene, ellipsis, text_width, wrap};
use crate::scop::deps::DependenceKind;
use crate::views::domain::data::{Domain, Layer};

const MARGIN: f32 = 12.0;
const GAP: f32 = 18.0;
/// Up to this many statements are written out, on as many lines as they need.
const MOST_IN_FULL: usize = 6;

pub(super) struct Legend {
    lines: Vec<Vec<Item>>,
    /// Whether a last line is reserved for the constraints whose labels find no room beside their edges.
    spare_line: bool,
    /// The lines that have no room, as text. A tooltip shows them.
    folded: Vec<String>,
}

fn in_words(line: &[Item]) -> String {
    line.iter().map(|item| item.before.clone() + &item.after.iter().map(|(text, _)| text).join("")).join(" · ")
}

fn statement_items(domain: &Domain, width: f32) -> Vec<Item> {
    let Some(plot) = domain.plots.first().filter(|_| !titles_name_statements(domain)) else { return Vec::new() };
    let layers = domain.layers_of(plot);
    if layers.len() <= MOST_IN_FULL {
        return layers.iter().flat_map(|layer| Item::whole_statement(layer, width)).collect();
    }
    let columns = layers.len().div_ceil(if width < 420.0 { 3 } else { 5 }).max(1) as f32;
    let share = ((width + GAP) / columns - GAP).max(70.0);
    layers.iter().map(|layer| Item::statement(layer, share)).collect()
}

fn shading_item(domain: &Domain, shading: &Shading, width: f32) -> Option<Item> {
    let (before, icon, after) = match *shading {
        Shading::Even => return None,
        Shading::Time => ("runs first ".to_owned(), Icon::Ramp(None), "last".to_owned()),
        Shading::Count { least, most, endless } => {
            let series = shaded(domain).map(|layer| layer.series).unique().collect_vec();
            let role = if let [only] = series[..] { Role::Series(only) } else { Role::MutedText };
            let along = if width < 420.0 { Vec::new() } else { caveats::hidden_dimensions(domain.layers.iter()) };
            let most = if endless { f64::INFINITY } else { most };
            let counted = if domain.plots.iter().any(|plot| plot.is_binned()) { Counted::Bin } else { Counted::Mark };
            let label = explain::count_scale(most, caveats::shaded_statements(domain).as_deref(), counted, &along);
            (words::number(least) + " ", Icon::Ramp(Some(role)), label)
        }
    };
    let room = width - icon.width() - text_width(&before, SMALL_FONT);
    Some(Item { before, ..Item::new(icon, ellipsis(&after, SMALL_FONT, room)) })
}

fn key_items(figure: &DomainFigure) -> Vec<Item> {
    let (states, arrows) = (&figure.states, &figure.arrows);
    let mut items: Vec<Item> =
        arrows.kinds.iter().map(|&kind| Item::new(Icon::Arrow(kind, None), explain::arrow_meaning(kind))).collect();
    if !states.done.is_empty() {
        let marker = |fill| Icon::Marker { series: 0, role: Role::MutedText, fill };
        items.extend([
            Item::new(marker(1.0), "done"),
            Item::new(Icon::Sign(Sign::Running), "running"),
            Item::new(marker(0.0), "waiting"),
        ]);
    }
    if let Some(cone) = &arrows.cone {
        let needs = explain::needs(prose::cone_size(&cone.needs), &arrows.kinds);
        let needed_by = explain::needed_by(prose::cone_size(&cone.needed_by), &arrows.kinds);
        items.extend([Item::new(Icon::Sign(Sign::Needed), needs), Item::new(Icon::Sign(Sign::Needing), needed_by)]);
    }
    if let Some(element) = &states.element {
        items.push(Item::new(Icon::Sign(Sign::Reads), format!("reads {element}")));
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
        let mut legend = Legend { lines: Vec::new(), spare_line, folded: Vec::new() };
        legend.flow(statement_items(domain, width), width);
        let statement_lines = legend.lines.len();
        legend.flow(shading_item(domain, shading, width).into_iter().chain(key_items(figure)).collect(), width);
        for pair in &figure.arrows.pairs {
            let role = pair_role(pair.role);
            let icon = Icon::Arrow(RelationKind::Dependence(DependenceKind::Flow), Some(role));
            legend.paragraph(icon, &prose::example_pair(pair), role, width);
        }
        let mut notes = caveats::caveats(domain);
        // A scale of counts already says how many instances a mark stands for.
        notes.extend(caveats::projection(domain).filter(|_| !matches!(shading, Shading::Count { .. })));
        notes.extend(figure.states.notes.iter().chain(&figure.arrows.notes).cloned());
        if !notes.is_empty() {
            legend.paragraph(Icon::None, &notes.iter().map(explain::note).join(" "), Role::MutedText, width);
        }
        // The arrows arrive later than the marks. A line is reserved for their key, so that the plots do not jump then.
        if legend.lines.len() == statement_lines && frame_height.is_finite() {
            legend.lines.push(Vec::new());
        }
        // In a frame of little height, the list of statements is dropped to leave room for the plots and the notes.
        if legend.height() > 0.45 * frame_height && statement_lines > 1 {
            legend.folded = legend.lines.drain(..statement_lines).map(|line| in_words(&line)).collect();
        }
        legend
    }

    /// Folds lines away until the legend is no higher than `room`. The notes come last and matter most, so they stay
    /// longest. One line always stays, to say what is folded.
    pub fn fold_to(&mut self, room: f32) {
        if self.height() <= room {
            return;
        }
        self.spare_line = false;
        self.lines.retain(|line| !line.is_empty());
        if self.height() > room && self.lines.len() > 1 {
            let kept = (((room - 14.0) / LINE) as usize).saturating_sub(1);
            let mut first_kept = self.lines.len() - kept;
            while self.lines.get(first_kept).is_some_and(|line| line[0].is_continuation) {
                first_kept += 1;
            }
            let folded = self.lines.drain(..first_kept);
            self.folded.extend(folded.map(|line| in_words(&line)));
            self.lines.insert(0, vec![Item::new(Icon::None, "▸ Key and notes: point here")]);
        }
    }

    pub fn warn(&mut self, text: &str, frame_width: f32) {
        self.paragraph(Icon::None, text, Role::Warning, frame_width - 2.0 * MARGIN);
    }

    /// Adds items from the start of a new line, wrapping them like words.
    fn flow(&mut self, items: Vec<Item>, width: f32) {
        let mut used = f32::INFINITY;
        for item in items {
            used += GAP + item.width();
            match self.lines.last_mut() {
                Some(line) if used <= width && !item.is_continuation && !line[0].is_continuation => line.push(item),
                _ => {
                    used = item.width();
                    self.lines.push(vec![item]);
                }
            }
        }
    }

    fn paragraph(&mut self, mut icon: Icon, text: &str, role: Role, width: f32) {
        for (number, line) in wrap(text, SMALL_FONT, width - icon.width()).into_iter().enumerate() {
            self.lines.push(vec![Item {
                after: vec![(line, role)],
                is_continuation: number > 0,
                ..Item::new(icon, "")
            }]);
            icon = Icon::None;
        }
    }

    pub fn height(&self) -> f32 {
        LINE * (self.lines.len() + usize::from(self.spare_line)) as f32 + if self.spare_line { 8.0 } else { 14.0 }
    }

    /// Draws the legend from `top` downwards. `unplaced` are the constraints that found no room beside their edges.
    pub fn draw(&self, top: f32, unplaced: Vec<String>, scene: &mut Scene) {
        if !self.folded.is_empty() {
            let area = Area::new(0.0, top, scene.width, self.height());
            scene.hotspots.push(Hotspot { area, target: None, tooltip: self.folded.join("\n") });
        }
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
            let labels = unplaced.iter().unique().collect_vec();
            let text = |count: usize| match labels.len() - count {
                0 => format!("Other edges: {}", labels.iter().join(", ")),
                more => {
                    format!("Other edges: {}{more} more", labels[..count].iter().map(|it| format!("{it}, ")).join(""))
                }
            };
            let fitting =
                (0..=labels.len()).rev().map(text).find(|it| text_width(it, SMALL_FONT) <= scene.width - 2.0 * MARGIN);
            scene.text((MARGIN, y), fitting.unwrap_or_default(), SMALL_FONT, Anchor::Start, Role::MutedText);
            let (area, tooltip) = (Area::new(0.0, y - LINE / 2.0, scene.width, LINE), labels.iter().join("\n"));
            scene.hotspots.push(Hotspot { area, target: None, tooltip });
        }
    }
}
