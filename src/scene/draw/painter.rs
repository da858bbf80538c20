//! Breaks a scene's shapes down into what every plotters backend can draw.

use std::f32::consts::{FRAC_PI_2, PI};

use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBAColor, ShapeStyle, TextStyle};
use plotters_backend::{BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind};

use super::{Theme, marker};
use crate::scene::geometry::{between, clip_segment, distance, heading, moved};
use crate::scene::{Anchor, Area, Paint, Pixel, Role, Scene, Shape, Stroke};

/// plotters has integer coordinates, so a backend is given this many units for each pixel of the scene.
pub(crate) const SUBPIXELS: f32 = 10.0;

/// Fonts whose letters are as wide as `text_width` assumes, or narrower.
pub(super) const FONTS: &str = "Menlo, DejaVu Sans Mono, Liberation Mono, Consolas, monospace";

/// A marker whose radius is less than this many device pixels has no recognisable shape. It is painted as a square of
/// the same area, which is quicker.
const SPECK: f32 = 1.6;

type Drawn<B> = Result<(), DrawingErrorKind<<B as DrawingBackend>::ErrorType>>;

/// A backend to paint on. plotters knows no dashed lines, so a backend that does says so here.
pub(crate) trait Surface: DrawingBackend {
    /// Draws a path in dashes of length `dash` that repeat after `period`, and tells whether it could.
    fn draw_dashed(&mut self, _path: &[BackendCoord], _style: &ShapeStyle, _dash: i32, _period: i32) -> bool {
        false
    }
}

/// Draws the background and then the shapes, at [`SUBPIXELS`] backend units to a pixel.
///
/// `density` is the number of device pixels to a pixel of the scene. It is infinite for a vector file, which can be
/// magnified at will.
pub(crate) fn paint<B: Surface>(scene: &Scene, theme: Theme, density: f32, backend: &mut B) -> Drawn<B> {
    let mut painter = Painter { backend, theme, visible: scene.area().grown(8.0), speck: SPECK / density };
    painter.rounded_box(&scene.area(), 0.0, Some(Role::Background.into()), None)?;
    for shape in &scene.shapes {
        painter.shape(shape)?;
    }
    backend.present()
}

struct Painter<'a, B> {
    backend: &'a mut B,
    theme: Theme,
    /// The scene's area with a margin. Dashed lines are clipped to it.
    visible: Area,
    /// [`SPECK`] converted to pixels of the scene.
    speck: f32,
}

fn units(length: f32) -> i32 {
    (length * SUBPIXELS + 0.5).floor() as i32
}

fn coord((x, y): Pixel) -> BackendCoord {
    (units(x), units(y))
}

impl<B: Surface> Painter<'_, B> {
    fn shape(&mut self, shape: &Shape) -> Drawn<B> {
        match shape {
            Shape::Line { points, stroke } => self.line(points, stroke),
            Shape::Arrow { points, stroke, head } => self.arrow(points, stroke, *head),
            Shape::Polygon { points, fill } => self.polygon(points, *fill),
            Shape::Box { area, corner_radius, fill, stroke } => self.rounded_box(area, *corner_radius, *fill, *stroke),
            Shape::Marker { centre, radius, series, paint, filled } => {
                self.marker(*centre, *radius, *series, *paint, *filled)
            }
            Shape::Text { at, text, size, anchor, paint, bold } => self.text(*at, text, *size, *anchor, *paint, *bold),
        }
    }

    fn style(&self, paint: Paint, width: f32) -> ShapeStyle {
        let (red, green, blue) = self.theme.colour(paint.role);
        let opacity = f64::from((paint.opacity * 100.0).round()) / 100.0;
        ShapeStyle { color: RGBAColor(red, green, blue, opacity), filled: true, stroke_width: units(width) as u32 }
    }

    fn polygon(&mut self, points: &[Pixel], fill: Paint) -> Drawn<B> {
        self.backend.fill_polygon(points.iter().copied().map(coord), &self.style(fill, 0.0))
    }

    fn path(&mut self, points: &[Pixel], style: &ShapeStyle) -> Drawn<B> {
        self.backend.draw_path(points.iter().copied().map(coord), style)
    }

    fn line(&mut self, points: &[Pixel], stroke: &Stroke) -> Drawn<B> {
        let style = self.style(stroke.paint, stroke.width);
        if !stroke.dashed {
            return self.path(points, &style);
        }
        let (dash, period) = (2.5 + 1.5 * stroke.width, 4.5 + 2.5 * stroke.width);
        let path = Vec::from_iter(points.iter().copied().map(coord));
        if self.backend.draw_dashed(&path, &style, units(dash), units(period)) {
            return Ok(());
        }
        let mut travelled = 0.0;
        for pair in points.windows(2) {
            // Only what is in view is cut into dashes, so a line that zooming made very long costs no more.
            if let Some((from, to)) = clip_segment(pair[0], pair[1], &self.visible) {
                let (direction, length) = (heading(from, to), distance(from, to));
                let mut start = -((travelled + distance(pair[0], from)) % period);
                while start < length {
                    let ends = [start.max(0.0), (start + dash).min(length)];
                    if ends[0] < ends[1] {
                        self.path(&ends.map(|end| moved(from, direction, end)), &style)?;
                    }
                    start += period;
                }
            }
            travelled += distance(pair[0], pair[1]);
        }
        Ok(())
    }

    fn arrow(&mut self, points: &[Pixel], stroke: &Stroke, head: f32) -> Drawn<B> {
        let Some(&tip) = points.last() else { return Ok(()) };
        // The shaft stops inside the head, so that the tip stays sharp.
        let outside = points.iter().rposition(|&point| distance(point, tip) > head);
        let back = heading(tip, points[outside.unwrap_or(0)]);
        let neck = moved(tip, back, 0.8 * head);
        match outside {
            Some(0) => self.line(&[points[0], neck], stroke)?,
            Some(last) => self.line(&[&points[..=last], &[neck]].concat(), stroke)?,
            None => {}
        }
        let (base, across) = (moved(tip, back, head), (-back.1, back.0));
        self.polygon(&[tip, moved(base, across, 0.4 * head), moved(base, across, -0.4 * head)], stroke.paint)
    }

    fn rounded_box(&mut self, area: &Area, radius: f32, fill: Option<Paint>, stroke: Option<Stroke>) -> Drawn<B> {
        let radius = radius.min(area.width / 2.0).min(area.height / 2.0);
        match fill {
            Some(fill) if radius < 1.0 => {
                let (from, to) = (coord((area.x, area.y)), coord((area.right(), area.bottom())));
                self.backend.draw_rect(from, to, &self.style(fill, 0.0), true)?;
            }
            Some(fill) => self.polygon(&box_outline(area, radius), fill)?,
            None => {}
        }
        stroke.map_or(Ok(()), |stroke| self.line(&closed(box_outline(area, radius)), &stroke))
    }

    fn marker(&mut self, centre: Pixel, radius: f32, series: u16, paint: Paint, filled: bool) -> Drawn<B> {
        if filled && radius < self.speck {
            let side = radius * PI.sqrt();
            return self.rounded_box(&Area::around(centre, side, side), 0.0, Some(paint), None);
        }
        let width = if filled { 0.0 } else { (radius * 0.35).clamp(0.6, 1.6) };
        let (style, radius) = (self.style(paint, width), radius - width / 2.0);
        let Some(corners) = marker::corners(series) else {
            return self.backend.draw_circle(coord(centre), units(radius).max(1) as u32, &style, filled);
        };
        let corners = corners.iter().map(|&corner| moved(centre, corner, radius));
        if filled {
            self.backend.fill_polygon(corners.map(coord), &style)
        } else {
            self.path(&closed(corners.collect()), &style)
        }
    }

    fn text(&mut self, at: Pixel, text: &str, size: f32, anchor: Anchor, paint: Paint, bold: bool) -> Drawn<B> {
        let weight = if bold { FontStyle::Bold } else { FontStyle::Normal };
        let side = match anchor {
            Anchor::Start => HPos::Left,
            Anchor::Middle => HPos::Center,
            Anchor::End => HPos::Right,
        };
        let style = TextStyle {
            font: FontDesc::new(FontFamily::Name(FONTS), f64::from(units(size)), weight),
            color: self.style(paint, 0.0).color(),
            pos: Pos::new(side, VPos::Center),
        };
        // XML has no way to write most control characters.
        let is_unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        let mended = text.contains(is_unwritable).then(|| text.replace(is_unwritable, " "));
        self.backend.draw_text(mended.as_deref().unwrap_or(text), &style, coord(at))
    }
}

/// Turns a polygon into a closed path. The path starts and ends in the middle of the first side, because two ends that
/// met at a corner would leave a notch there.
fn closed(mut corners: Vec<Pixel>) -> Vec<Pixel> {
    let (first, second) = (corners[0], corners[1]);
    corners[0] = between(first, second, 0.5);
    corners.extend([first, corners[0]]);
    corners
}

/// Returns the outline of a box as a polygon, with four segments for each rounded corner.
fn box_outline(area: &Area, radius: f32) -> Vec<Pixel> {
    let steps = if radius < 1.0 { 0_u8 } else { 4 };
    let inner = area.grown(-radius);
    let centres =
        [(inner.right(), inner.bottom()), (inner.x, inner.bottom()), (inner.x, inner.y), (inner.right(), inner.y)];
    let arc = |(quarter, centre): (u8, Pixel)| {
        (0..=steps).map(move |step| {
            let (sin, cos) = ((f32::from(quarter) + f32::from(step) / 4.0) * FRAC_PI_2).sin_cos();
            if steps == 0 { centre } else { moved(centre, (cos, sin), radius) }
        })
    };
    (0..).zip(centres).flat_map(arc).collect()
}
