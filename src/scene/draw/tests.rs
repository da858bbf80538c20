use super::svg::svg_at_density;
use super::{Theme, svg, tikz};
use crate::scene::{Anchor, Role, Scene, Shape, Stroke};

fn empty_scene() -> Scene {
    Scene { width: 200.0, height: 100.0, ..Scene::default() }
}

/// Relative luminance, as WCAG defines it.
fn luminance(theme: Theme, role: Role) -> f64 {
    let (red, green, blue) = theme.colour(role);
    let linear = |channel: u8| ((f64::from(channel) / 255.0 + 0.055) / 1.055).powf(2.4);
    0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)
}

fn contrast(theme: Theme, role: Role) -> f64 {
    let ratio = (luminance(theme, role) + 0.05) / (luminance(theme, Role::Background) + 0.05);
    ratio.max(1.0 / ratio)
}

#[test]
fn text_and_marks_stand_out_from_the_background() {
    for theme in [Theme::Light, Theme::Dark] {
        for role in [Role::Text, Role::MutedText, Role::Warning, Role::Error, Role::Selection] {
            assert!(contrast(theme, role) >= 4.5, "{role:?} on {theme:?}");
        }
        for role in (0..8).map(Role::Series).chain([Role::Outline]) {
            assert!(contrast(theme, role) >= 3.0, "{role:?} on {theme:?}");
        }
    }
}

#[test]
fn the_scale_reads_in_grey() {
    for theme in [Theme::Light, Theme::Dark] {
        let contrasts: Vec<f64> = (0..=255).step_by(15).map(|place| contrast(theme, Role::Scale(place))).collect();
        assert!(contrasts.is_sorted(), "{theme:?}: {contrasts:?}");
    }
}

#[test]
fn text_stays_text_and_keeps_its_size_and_spaces() {
    let mut scene = empty_scene();
    scene.text((10.0, 20.0), "  </svg><b>&\n\u{1}", 12.0, Anchor::Start, Role::Text);
    let document = svg(&scene, Theme::Light);
    assert!(document.contains(">  &lt;/svg&gt;&lt;b&gt;&amp;  </text>"), "{document}");
    assert!(document.contains("font-size=\"120\""), "{document}");
    assert!(document.contains("width=\"200\" height=\"100\" viewBox=\"0 0 2000 1000\""), "{document}");
}

#[test]
fn marks_lie_between_pixels() {
    let mut scene = empty_scene();
    let paint = Role::Series(0).into();
    scene.shapes.push(Shape::Marker { centre: (10.3, 20.6), radius: 2.5, series: 0, paint, filled: true });
    assert!(svg(&scene, Theme::Dark).contains("cx=\"103\" cy=\"206\" r=\"25\""));
}

#[test]
fn a_tiny_marker_keeps_its_shape_in_a_file_and_its_weight_on_a_screen() {
    let mut scene = empty_scene();
    let paint = Role::Series(0).into();
    scene.shapes.push(Shape::Marker { centre: (10.0, 20.0), radius: 1.0, series: 0, paint, filled: true });
    let on_screen = |density| svg_at_density(&scene, Theme::Light, density);
    assert!(svg(&scene, Theme::Light).contains("<circle") && on_screen(2.0).contains("<circle"));
    let square = on_screen(1.0);
    assert!(square.contains(r#"x="91" y="191" width="18" height="18""#) && !square.contains("<circle"), "{square}");
}

#[test]
fn a_dashed_line_costs_only_what_is_in_view() {
    let mut scene = empty_scene();
    scene.line(vec![(-1e6, 50.0), (1e6, 50.0)], Stroke::dashed(Role::Outline, 1.0));
    assert!((25..40).contains(&tikz(&scene, Theme::Light).matches("\\draw").count()));
    let document = svg(&scene, Theme::Light);
    assert!(document.matches("<path").count() == 1 && document.contains("stroke-dasharray=\"40 30\""), "{document}");
}
