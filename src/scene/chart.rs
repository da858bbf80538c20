//! Lets a figure draw with plotters' chart API (`ChartBuilder`, meshes and series) and still produce a [`Scene`].
//!
//! [`record`] hands out a plotters drawing area whose backend paints nothing, but appends a shape to the scene for each
//! drawing call. The chart then reaches the canvas, SVG and TikZ like any other picture.
//!
//! plotters passes colours to a backend as RGB values, whereas a scene needs [`Role`]s, so that it can be painted in
//! either theme. The [`Palette`] bridges the two: it gives out a stand-in colour for each role, and the backend looks
//! the role up again.

use std::cell::RefCell;
use std::convert::Infallible;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, DrawingAreaErrorKind, IntoDrawingArea};
use plotters::style::{FontDesc, FontFamily, FontStyle, RGBAColor, TextStyle};
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind};

use super::{Anchor, Area, Paint, Pixel, Role, Scene, Shape, Stroke, text_width};

pub(crate) type ChartArea<'a> = DrawingArea<Recorder<'a>, Shift>;
pub(crate) type ChartResult = Result<(), DrawingAreaErrorKind<Infallible>>;

/// Adds to `scene` whatever `draw` draws with plotters. One unit of the drawing area is one pixel of `area`.
pub(crate) fn record(scene: &mut Scene, area: Area, draw: impl FnOnce(&ChartArea, &Palette) -> ChartResult) {
    let palette = Palette::default();
    let recorder = Recorder { scene, area, palette: &palette };
    draw(&recorder.into_drawing_area(), &palette).expect("recording shapes cannot fail");
}

/// The roles that a chart uses. The stand-in colour of the n-th is `(n, 0, 255)`.
#[derive(Default)]
pub(crate) struct Palette {
    roles: RefCell<Vec<Role>>,
}

impl Palette {
    /// Returns the colour to give to plotters for `paint`.
    pub fn colour(&self, paint: impl Into<Paint>) -> RGBAColor {
        let (Paint { role, opacity }, mut roles) = (paint.into(), self.roles.borrow_mut());
        let index = roles.iter().position(|known| *known == role).unwrap_or_else(|| {
            roles.push(role);
            roles.len() - 1
        });
        RGBAColor(u8::try_from(index).expect("a chart has at most 256 colours"), 0, u8::MAX, opacity.into())
    }

    /// Returns the text style to give to plotters for a font size in pixels and a colour.
    pub fn font(&self, size: f32, role: Role) -> TextStyle<'static> {
        FontDesc::new(FontFamily::Monospace, size.into(), FontStyle::Normal).color(&self.colour(role))
    }

    /// The inverse of [`Palette::colour`]. plotters' own default colours, which are black, become the colour of text.
    fn paint(&self, colour: BackendColor) -> Paint {
        let role = match colour.rgb {
            (index, 0, u8::MAX) => self.roles.borrow().get(usize::from(index)).copied(),
            _ => None,
        };
        role.unwrap_or(Role::Text).faded(colour.alpha as f32)
    }
}

/// The plotters backend that turns drawing calls into shapes.
pub(crate) struct Recorder<'a> {
    scene: &'a mut Scene,
    area: Area,
    palette: &'a Palette,
}

type Recorded = Result<(), DrawingErrorKind<Infallible>>;

impl Recorder<'_> {
    /// plotters numbers whole pixels. A line of width 1 is sharp if it runs through their middles.
    fn middle_of(&self, (x, y): BackendCoord) -> Pixel {
        (self.area.x + x as f32 + 0.5, self.area.y + y as f32 + 0.5)
    }

    fn stroke(&self, style: &impl BackendStyle) -> Stroke {
        Stroke::solid(self.palette.paint(style.color()), style.stroke_width() as f32)
    }

    fn push(&mut self, shape: Shape) -> Recorded {
        self.scene.shapes.push(shape);
        Ok(())
    }
}

impl DrawingBackend for Recorder<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.area.width as u32, self.area.height as u32)
    }

    fn ensure_prepared(&mut self) -> Recorded {
        Ok(())
    }

    fn present(&mut self) -> Recorded {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Recorded {
        self.draw_rect(at, at, &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Recorded {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Recorded {
        if style.color().alpha == 0.0 {
            return Ok(());
        }
        let points = path.into_iter().map(|point| self.middle_of(point)).collect();
        self.push(Shape::Line { points, stroke: self.stroke(style) })
    }

    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, fill: bool) -> Recorded {
        let (outline, stroke) = (Area::enclosing(&[self.middle_of(from), self.middle_of(to)]), self.stroke(style));
        self.push(if fill {
            // The pixels at both corners belong to the rectangle.
            Shape::Box { area: outline.grown(0.5), corner_radius: 0.0, fill: Some(stroke.paint), stroke: None }
        } else {
            Shape::Box { area: outline, corner_radius: 0.0, fill: None, stroke: Some(stroke) }
        })
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Recorded {
        let points = path.into_iter().map(|point| self.middle_of(point)).collect();
        self.push(Shape::Polygon { points, fill: self.palette.paint(style.color()) })
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, filled: bool) -> Recorded {
        let (centre, paint) = (self.middle_of(centre), self.palette.paint(style.color()));
        self.push(Shape::Marker { centre, radius: radius as f32, series: 0, paint, filled })
    }

    /// A scene has no rotated text, so a rotation in `style` is ignored.
    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, at: BackendCoord) -> Recorded {
        let ((x, y), size) = (self.middle_of(at), style.size() as f32);
        let anchor = match style.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let y = match style.anchor().v_pos {
            VPos::Top => y + size / 2.0,
            VPos::Center => y,
            VPos::Bottom => y - size / 2.0,
        };
        let (paint, bold) = (self.palette.paint(style.color()), matches!(style.style(), FontStyle::Bold));
        self.push(Shape::Text { at: (x, y), text: text.to_owned(), size, anchor, paint, bold })
    }

    fn estimate_text_size<S: BackendTextStyle>(
        &self,
        text: &str,
        style: &S,
    ) -> Result<(u32, u32), DrawingErrorKind<Infallible>> {
        Ok((text_width(text, style.size() as f32).ceil() as u32, style.size().ceil() as u32))
    }
}

#[cfg(test)]
mod tests {
    use plotters::element::Rectangle;
    use plotters::style::{BLACK, Color};

    use super::*;

    #[test]
    fn shapes_keep_their_roles_and_land_in_the_given_area() {
        let mut scene = Scene::default();
        record(&mut scene, Area::new(100.0, 200.0, 50.0, 50.0), |area, palette| {
            area.draw_text("7", &palette.font(10.0, Role::MutedText), (4, 0))?;
            area.draw(&Rectangle::new([(0, 0), (9, 4)], palette.colour(Role::Series(3).faded(0.5)).filled()))?;
            area.draw_pixel((1, 1), &BLACK)
        });
        let mut expected = Scene::default();
        expected.text((104.5, 205.5), "7", 10.0, Anchor::Start, Role::MutedText);
        expected.rect(Area::new(100.0, 200.0, 10.0, 5.0), Role::Series(3).faded(0.5));
        expected.rect(Area::new(101.0, 201.0, 1.0, 1.0), Role::Text.into());
        assert_eq!(scene, expected);
    }
}
