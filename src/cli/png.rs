//! An SVG as pixels, in the system's fonts.

use resvg::{tiny_skia, usvg};

use super::output::Error;

/// Pixels for each unit of the picture, so that text stays sharp on slides.
const DENSITY: f32 = 2.0;
const MOST_PIXELS: f32 = 1e8;

pub(super) fn from_svg(svg: &str) -> Result<Vec<u8>, Error> {
    let refusal = |reason: &dyn std::fmt::Display| Error::Message(format!("cannot make a PNG: {reason}"));
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_system_fonts();
    let monospace = fonts.faces().filter(|face| face.monospaced).find_map(|face| face.families.first());
    let (family, _) = monospace.ok_or_else(|| refusal(&"no monospace font is installed"))?.clone();
    fonts.set_monospace_family(family);

    let resolvers = usvg::Resolvers { font: &usvg::FontdbResolver::new(|| fonts), ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers).map_err(|error| refusal(&error))?;
    let (width, height) = (tree.size().width() * DENSITY, tree.size().height() * DENSITY);
    let canvas = (width * height <= MOST_PIXELS).then(|| tiny_skia::Pixmap::new(width as u32, height as u32));
    let mut canvas = canvas.flatten().ok_or_else(|| refusal(&"the picture is too large; give --width and --height"))?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(DENSITY, DENSITY), &mut canvas.as_mut());
    canvas.encode_png().map_err(|error| refusal(&error))
}
