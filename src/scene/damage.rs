//! Damage tracking: finding the areas in which a scene differs from the one before it, so that a playback step or a
//! hover repaints only those.
//!
//! The two lists of shapes are compared as a text diff compares lines. From `a b c d` to `a x c d`, the shapes `b` and
//! `x` differ, so the damage is the area that `b` covered and the area that `x` covers.

use super::{Anchor, Area, Scene, Shape, text_width};

/// If more shapes than this have changed, repainting the whole scene is just as quick.
const MOST_CHANGES: usize = 48;

impl Shape {
    /// Returns an area that contains every pixel that painting the shape may touch, including antialiasing.
    pub fn reach(&self) -> Area {
        const SMOOTHING: f32 = 1.5;
        let (area, margin) = match self {
            Shape::Line { points, stroke } => (Area::enclosing(points), stroke.width),
            Shape::Arrow { points, stroke, head } => (Area::enclosing(points), stroke.width + head),
            Shape::Polygon { points, .. } => (Area::enclosing(points), 0.0),
            Shape::Box { area, stroke, .. } => (*area, stroke.map_or(0.0, |stroke| stroke.width)),
            Shape::Marker { centre, radius, .. } => (Area::around(*centre, 0.0, 0.0), 1.4 * radius),
            Shape::Text { at, text, size, anchor, .. } => {
                // Letters from a fallback font may be up to twice as wide.
                let width = text_width(text, *size) * if text.is_ascii() { 1.05 } else { 2.0 };
                let before = match anchor {
                    Anchor::Start => 0.0,
                    Anchor::Middle => width / 2.0,
                    Anchor::End => width,
                };
                (Area::new(at.0 - before, at.1, width, 0.0), *size)
            }
        };
        area.grown(margin + SMOOTHING)
    }
}

/// Returns areas outside which both scenes have the same shapes in the same order. Returns `None` if the scenes differ
/// so much that everything should be repainted.
pub(crate) fn damage(old: &Scene, new: &Scene) -> Option<Vec<Area>> {
    if old.area() != new.area() {
        return None;
    }
    let (mut old, mut new, mut areas) = (&old.shapes[..], &new.shapes[..], Vec::new());
    while !(old.is_empty() && new.is_empty()) {
        // Find the fewest shapes to skip in the two lists until they agree again or both end.
        let (removed, added) = (0..=MOST_CHANGES - areas.len())
            .flat_map(|total| (0..=total).map(move |removed| (removed, total - removed)))
            .find(|&(removed, added)| {
                removed <= old.len() && added <= new.len() && old.get(removed) == new.get(added)
            })?;
        areas.extend(old[..removed].iter().chain(&new[..added]).map(Shape::reach));
        (old, new) = (&old[removed..], &new[added..]);
        let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        (old, new) = (&old[same..], &new[same..]);
    }
    Some(areas)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Role;

    #[test]
    fn outside_the_damage_both_scenes_show_the_same() {
        let mut random = fastrand::Rng::with_seed(3);
        let marker = |random: &mut fastrand::Rng| Shape::Marker {
            centre: (f32::from(random.u8(..12) * 5), 0.0),
            radius: 2.0,
            series: random.u16(..2),
            paint: Role::Text.into(),
            filled: true,
        };
        let (mut compared, mut covered) = (0, 0);
        for _ in 0..300 {
            let old =
                Scene { shapes: (0..random.usize(1..60)).map(|_| marker(&mut random)).collect(), ..Scene::default() };
            let mut new = old.clone();
            assert_eq!(damage(&old, &new), Some(Vec::new()));
            new.shapes.remove(random.usize(..new.shapes.len()));
            for _ in 0..random.usize(..3) {
                new.shapes.insert(random.usize(..=new.shapes.len()), marker(&mut random));
            }
            let areas = damage(&old, &new).expect("at most three shapes have changed");
            for at in (0..60_u8).map(|x| (f32::from(x), 0.0)).filter(|&at| !areas.iter().any(|area| area.contains(at)))
            {
                let stack = |scene: &Scene| {
                    Vec::from_iter(scene.shapes.iter().filter(|shape| shape.reach().contains(at)).cloned())
                };
                assert_eq!(stack(&old), stack(&new));
                compared += 1;
                covered += usize::from(!stack(&old).is_empty());
            }
        }
        // Of the 18,000 pixels, many must lie outside the damage and under a shape, or nothing has been shown.
        assert!(compared > 9_000 && covered > 6_000, "{compared} pixels compared, {covered} of them under a shape");
    }

    #[test]
    fn many_changes_or_a_new_size_need_a_full_repaint() {
        let scene = |shapes: usize| {
            let mut scene = Scene { width: 9.0, height: 9.0, ..Scene::default() };
            (0..shapes).for_each(|_| scene.rect(Area::new(1.0, 1.0, 2.0, 2.0), Role::Text.into()));
            scene
        };
        assert_eq!(damage(&scene(0), &scene(MOST_CHANGES)).map(|areas| areas.len()), Some(MOST_CHANGES));
        assert_eq!(damage(&scene(0), &scene(MOST_CHANGES + 1)), None);
        assert_eq!(damage(&scene(1), &Scene { width: 8.0, ..scene(1) }), None);
    }
}
