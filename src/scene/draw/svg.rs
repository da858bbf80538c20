//! A scene as a self-contained SVG document, with each element on a line of its own.
//!
//! plotters' own SVG backend has no dashed lines, and one element for each dash makes a large graph's file enormous.

use std::convert::Infallible;

use itertools::Itertools;
use plotters::style::ShapeStyle;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
};

use super::painter::{FONTS, SUBPIXELS, Surface, paint};
use super::theme::{Theme, css};
use crate::scene::Scene;

pub(crate) fn svg(scene: &Scene, theme: Theme) -> String {
    svg_at_density(scene, theme, f32::INFINITY)
}

pub(super) fn svg_at_density(scene: &Scene, theme: Theme, density: f32) -> String {
    let (width, height) = (scene.width.ceil(), scene.height.ceil());
    let size = ((width * SUBPIXELS) as u32, (height * SUBPIXELS) as u32);
    let document = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
         role=\"img\" fill=\"none\" stroke-linejoin=\"round\" font-family=\"{FONTS}\">\n",
        size.0, size.1
    );
    let mut backend = Svg { size, document };
    paint(scene, theme, density, &mut backend).expect("writing to a string cannot fail");
    backend.document + "</svg>\n"
}

struct Svg {
    size: (u32, u32),
    document: String,
}

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

fn colour(attribute: &str, BackendColor { rgb, alpha }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(" opacity=\"{alpha}\"") } else { String::new() };
    format!("{attribute}=\"{}\"{opacity}", css(rgb))
}

/// Each point is given from the one before, which takes fewer digits in a large picture.
fn path(points: impl IntoIterator<Item = BackendCoord>) -> String {
    let mut last = (0, 0);
    let steps = points.into_iter().map(|(x, y)| {
        let (from_x, from_y) = std::mem::replace(&mut last, (x, y));
        format!("{},{}", i64::from(x) - i64::from(from_x), i64::from(y) - i64::from(from_y))
    });
    format!("path d=\"m{}\"", steps.format(" "))
}

impl Svg {
    fn shape(&mut self, geometry: &str, style: &impl BackendStyle, filled: bool) -> Drawn {
        self.document += &match filled {
            true => format!("<{geometry} {}/>\n", colour("fill", style.color())),
            false => {
                format!("<{geometry} {} stroke-width=\"{}\"/>\n", colour("stroke", style.color()), style.stroke_width())
            }
        };
        Ok(())
    }
}

impl Surface for Svg {
    fn draw_dashed(&mut self, points: &[BackendCoord], style: &ShapeStyle, dash: i32, period: i32) -> bool {
        let geometry = format!("{} stroke-dasharray=\"{dash} {}\"", path(points.iter().copied()), period - dash);
        self.shape(&geometry, style, false).is_ok()
    }
}

impl DrawingBackend for Svg {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(&mut self, (x, y): BackendCoord, to: BackendCoord, style: &S, filled: bool) -> Drawn {
        let (width, height) = ((to.0 - x).max(0), (to.1 - y).max(0));
        self.shape(&format!("rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\""), style, filled)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, points: I, style: &S) -> Drawn {
        self.shape(&path(points), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.shape(&path(corners), style, true)
    }

    fn draw_circle<S: BackendStyle>(&mut self, (x, y): BackendCoord, radius: u32, style: &S, filled: bool) -> Drawn {
        self.shape(&format!("circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\""), style, filled)
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let anchor = match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => " text-anchor=\"middle\"",
            HPos::Right => " text-anchor=\"end\"",
        };
        let weight = if matches!(style.style(), FontStyle::Bold) { " font-weight=\"bold\"" } else { "" };
        // Browsers ignore this attribute on the root, and would collapse the spaces of indented code.
        let has_spaces = text.starts_with(' ') || text.ends_with(' ') || text.contains("  ");
        let spaces = if has_spaces { " xml:space=\"preserve\"" } else { "" };
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        self.document += &format!(
            "<text x=\"{x}\" y=\"{y}\" dy=\"0.5ex\" font-size=\"{}\" {}{anchor}{weight}{spaces}>{text}</text>\n",
            style.size(),
            colour("fill", style.color())
        );
        Ok(())
    }
}
