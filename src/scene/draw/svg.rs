//! A scene as a self-contained SVG document.

use plotters::backend::SVGBackend;

use super::{SUBPIXELS, Theme, paint};
use crate::scene::Scene;

/// plotters' SVG backend divides each font size by this; its other backends do not.
const FONT_SHRINKAGE: f64 = 1.24;

pub(crate) fn svg(scene: &Scene, theme: Theme) -> String {
    let (width, height) = (scene.width.ceil(), scene.height.ceil());
    let units = ((width * SUBPIXELS) as u32, (height * SUBPIXELS) as u32);
    let mut drawn = String::new();
    paint(scene, theme, f32::INFINITY, &mut SVGBackend::with_string(&mut drawn, units))
        .expect("writing to a string cannot fail");

    let mut document = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {} {}\" \
         role=\"img\" stroke-linejoin=\"round\" xml:space=\"preserve\">\n",
        units.0, units.1
    );
    // The backend puts each tag and each text on a line of its own. The document preserves white space, so the line
    // breaks around a text must go, or they would show as spaces.
    for line in drawn.lines().skip(1) {
        if line.starts_with("<text ") {
            document += &with_full_font_size(line);
        } else {
            document += line;
            document += if line.starts_with('<') { "\n" } else { "" };
        }
    }
    document
}

/// Undoes [`FONT_SHRINKAGE`] in a `<text>` tag.
fn with_full_font_size(tag: &str) -> String {
    let resized = || {
        let (before, rest) = tag.split_once("font-size=\"")?;
        let (size, after) = rest.split_once('"')?;
        Some(format!("{before}font-size=\"{}\"{after}", (size.parse::<f64>().ok()? * FONT_SHRINKAGE).round()))
    };
    resized().unwrap_or_else(|| tag.to_owned())
}
