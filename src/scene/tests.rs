//! Checks that the tests of any view can make on its scenes.

use super::{Anchor, Area, Pixel, Role, Scene, Shape, text_width};

impl Scene {
    /// Fails if a position, a size or an opacity is NaN or infinite. Painting would hide that, since it rounds to
    /// integers.
    pub fn assert_finite(&self, context: &str) {
        let of_points = |points: &[Pixel]| Vec::from_iter(points.iter().flat_map(|&(x, y)| [x, y]));
        let of_area = |area: &Area| vec![area.x, area.y, area.width, area.height];
        for shape in &self.shapes {
            let (place, measures) = match shape {
                Shape::Line { points, stroke } => (of_points(points), vec![stroke.width, stroke.paint.opacity]),
                Shape::Arrow { points, stroke, head } => {
                    (of_points(points), vec![stroke.width, stroke.paint.opacity, *head])
                }
                Shape::Polygon { points, fill } => (of_points(points), vec![fill.opacity]),
                Shape::Box { area, corner_radius, fill, stroke } => {
                    let style = fill.map(|fill| fill.opacity).into_iter().chain(stroke.map(|stroke| stroke.width));
                    (of_area(area), style.chain([*corner_radius]).collect())
                }
                Shape::Marker { centre, radius, paint, .. } => (of_points(&[*centre]), vec![*radius, paint.opacity]),
                Shape::Text { at, size, paint, .. } => (of_points(&[*at]), vec![*size, paint.opacity]),
            };
            assert!(place.iter().chain(&measures).all(|number| number.is_finite()), "{shape:?} in {context}");
        }
        for hotspot in &self.hotspots {
            assert!(of_area(&hotspot.area).iter().all(|number| number.is_finite()), "{hotspot:?} in {context}");
        }
    }

    /// Fails if a text leaves the scene or overlaps another text.
    pub fn assert_legible(&self, context: &str) {
        let mut earlier: Vec<(&str, Area)> = Vec::new();
        for shape in &self.shapes {
            let Shape::Text { at, text, size, anchor, .. } = shape else { continue };
            let width = text_width(text, *size);
            let left = match anchor {
                Anchor::Start => at.0,
                Anchor::Middle => at.0 - width / 2.0,
                Anchor::End => at.0 - width,
            };
            let area = Area::new(left, at.1 - 0.45 * size, width, 0.9 * size);
            let inside = self.area().contains((area.x, area.y)) && self.area().contains((area.right(), area.bottom()));
            assert!(inside, "`{text}` is clipped in {context}");
            let other = earlier.iter().find(|(_, other)| other.overlaps(&area));
            assert!(other.is_none(), "`{text}` overlaps {other:?} in {context}");
            earlier.push((text, area));
        }
    }
}

#[test]
#[should_panic(expected = "NaN")]
fn a_position_that_is_not_a_number_is_caught() {
    let mut scene = Scene::default();
    scene.text((f32::NAN, 0.0), "i", 12.0, Anchor::Start, Role::Text);
    scene.assert_finite("a test");
}
