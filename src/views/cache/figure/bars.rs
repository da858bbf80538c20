//! The bar chart itself, drawn with plotters' chart API: one row for each array, with one bar or two.
//!
//! The x coordinate is a number of misses. The y coordinate counts pixels down from the top of the plot, which gives
//! all bars the same thickness in whole pixels. Its key points are the middles of the rows, labelled with array names.

use plotters::prelude::{BindKeyPoints, ChartBuilder, Color, EmptyElement, LabelAreaPosition, Rectangle, Text};
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::misses::Misses;
use crate::explain::words::number;
use crate::scene::chart::{self, ChartArea, ChartResult, Palette};
use crate::scene::{Area, Hotspot, Paint, Role, Scene, ellipsis, text_width};

pub(super) const FONT: f32 = 12.0;
pub(super) const SMALL_FONT: f32 = 11.0;
/// The height of the x axis with its labels.
pub(super) const AXIS_HEIGHT: f32 = 22.0;
/// The thickness of a bar, unless the rows must be squeezed.
const BAR: f32 = 14.0;
/// The share of its usual height to which a row may be squeezed.
const TIGHTEST: f32 = 0.8;
const TICK: i32 = 3;
/// The gap between a bar and its label.
const LABEL_GAP: i32 = 6;
/// Room to the right of the plot, for half of the last tick's label.
const RIGHT_MARGIN: f32 = 6.0;
const PIXELS_PER_TICK: f32 = 56.0;

/// The counts that one series of bars shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Series {
    /// The source's schedule, where there is nothing to compare it with.
    Only,
    Before,
    After,
}

impl Series {
    pub fn fill(self) -> Paint {
        if self == Series::Before { Role::Outline.faded(0.15) } else { Role::Series(0).into() }
    }

    pub fn outline(self) -> Role {
        if self == Series::Before { Role::Outline } else { Role::Series(0) }
    }

    fn misses(self, row: &Misses) -> u64 {
        row.after.filter(|_| self == Series::After).unwrap_or(row.before)
    }

    fn label(self, row: &Misses) -> String {
        let count = number(self.misses(row) as f64);
        match row.change().filter(|_| self == Series::After) {
            Some(change) => format!("{count} ({change})"),
            None => count,
        }
    }
}

/// Returns the height of a row when there is room enough.
pub(super) fn usual_row_height(series: &[Series]) -> f32 {
    series.len() as f32 * (BAR + 2.0) + 8.0
}

/// Draws the chart at the top of `room`, with a hotspot for each row, and returns the height that it took.
pub(super) fn draw(arrays: &[Misses], series: &[Series], room: Area, scene: &mut Scene) -> f32 {
    let (usual, available) = (usual_row_height(series), room.height - AXIS_HEIGHT);
    let rows = merge_smallest(arrays, ((available / (TIGHTEST * usual)) as usize).max(2));
    let row_height = (available / rows.len() as f32).clamp(TIGHTEST * usual, usual).floor();
    let widest_name = rows.iter().map(|row| text_width(&row.name, FONT)).fold(0.0, f32::max);
    let bars = Bars {
        rows: &rows,
        series,
        row_height: row_height as i32,
        thickness: (BAR * row_height / usual).round() as i32,
        name_width: widest_name.min(room.width / 3.0).max(0.0).ceil(),
    };
    // plotters cannot lay out a chart that is narrower than its labels, so a tiny frame crops the chart instead.
    let width = room.width.max(bars.name_width + 40.0);
    let area = Area { width, height: row_height * rows.len() as f32 + AXIS_HEIGHT, ..room };
    chart::record(scene, area, |root, palette| bars.draw(root, palette));
    scene.hotspots.extend(rows.iter().enumerate().map(|(index, row)| Hotspot {
        area: Area { y: area.y + index as f32 * row_height, height: row_height, ..area },
        target: None,
        tooltip: format!("{}: {}", row.name, row.in_words()),
    }));
    area.height
}

/// Returns at most `limit` rows. If there are more arrays, those with the fewest misses share the last row.
fn merge_smallest(arrays: &[Misses], limit: usize) -> Vec<Misses> {
    let mut rows = arrays.to_vec();
    if rows.len() > limit {
        rows.sort_by_key(|array| std::cmp::Reverse(array.most()));
        let rest = rows.split_off(limit - 1);
        rows.push(Misses::total(format!("{} others", rest.len()), &rest));
    }
    rows
}

/// The contents of the chart, with its measures in pixels.
struct Bars<'a> {
    rows: &'a [Misses],
    series: &'a [Series],
    row_height: i32,
    thickness: i32,
    name_width: f32,
}

impl Bars<'_> {
    fn draw(&self, root: &ChartArea, palette: &Palette) -> ChartResult {
        let names = self.name_width + 2.0 * TICK as f32;
        let plot_width = root.dim_in_pixel().0 as f32 - names - RIGHT_MARGIN;
        let middles = Vec::from_iter((0..self.rows.len()).map(|row| self.middle_of(row)));
        let bottom = self.row_height * self.rows.len() as i32 - 1;
        let mut chart = ChartBuilder::on(root)
            .margin_right(RIGHT_MARGIN)
            .y_label_area_size(names)
            .x_label_area_size(AXIS_HEIGHT)
            .build_cartesian_2d(0..self.axis_end(plot_width), (bottom..0).with_key_points(middles))?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            // plotters overflows if it is asked for no minor grid lines, so they are made invisible instead.
            .max_light_lines(1)
            .light_line_style(palette.colour(Role::Grid.faded(0.0)))
            .bold_line_style(palette.colour(Role::Grid))
            .axis_style(palette.colour(Role::Outline))
            .set_tick_mark_size(LabelAreaPosition::Left, TICK)
            .set_tick_mark_size(LabelAreaPosition::Bottom, TICK)
            .x_labels(((plot_width / PIXELS_PER_TICK) as usize).max(2))
            .x_label_style(palette.font(SMALL_FONT, Role::MutedText))
            .x_label_formatter(&|&misses| abbreviated(misses))
            .y_label_style(palette.font(FONT, Role::Text))
            .y_label_formatter(&|&y| ellipsis(&self.rows[(y / self.row_height) as usize].name, FONT, self.name_width))
            .draw()?;

        let (pitch, background) = (self.thickness + 1, palette.colour(Role::Background).filled());
        for (position, &series) in (0..).zip(self.series) {
            let offset = position * pitch - (self.series.len() as i32 * pitch - 1) / 2;
            let bars = || self.rows.iter().enumerate().map(move |(index, row)| (row, self.middle_of(index) + offset));
            // The background goes first, so that no grid line shows through a translucent bar.
            for style in [background, palette.colour(series.fill()).filled(), palette.colour(series.outline()).into()] {
                chart.draw_series(bars().map(|(row, top)| {
                    Rectangle::new([(0, top), (series.misses(row), top + self.thickness - 1)], style)
                }))?;
            }
            let role = if series == Series::Before { Role::MutedText } else { Role::Text };
            let font = palette.font(SMALL_FONT, role).pos(Pos::new(HPos::Left, VPos::Center));
            chart.draw_series(bars().map(|(row, top)| {
                let label = series.label(row);
                let label_end = LABEL_GAP + text_width(&label, SMALL_FONT) as i32 + 2;
                EmptyElement::at((series.misses(row), top))
                    + Rectangle::new([(2, 0), (label_end, self.thickness - 1)], background)
                    + Text::new(label, (LABEL_GAP, self.thickness / 2), font.clone())
            }))?;
        }
        Ok(())
    }

    fn middle_of(&self, row: usize) -> i32 {
        row as i32 * self.row_height + self.row_height / 2
    }

    /// Returns the least end of the x axis at which every bar leaves room for its label.
    fn axis_end(&self, plot_width: f32) -> u64 {
        let needed = itertools::iproduct!(self.rows, self.series).map(|(row, series)| {
            let label = text_width(&series.label(row), SMALL_FONT) + LABEL_GAP as f32;
            let share = ((plot_width - label) / plot_width).max(0.15);
            (series.misses(row) as f64 / f64::from(share)).ceil() as u64
        });
        needed.fold(1, u64::max)
    }
}

/// Writes a round number briefly, for a tick: `500`, `1.5k`, `20M`.
fn abbreviated(count: u64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (unit, suffix) = units.into_iter().find(|&(unit, _)| count as f64 >= unit).unwrap_or((1.0, ""));
    format!("{}{suffix}", count as f64 / unit)
}
