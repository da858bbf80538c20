//! Where one scene differs from the last, so that a playback step or a hover repaints only a few spots.

use super::{Anchor, Area, Scene, Shape, text_width};

/// Beyond as many changed shapes, painting everything is as quick.
const MOST_CHANGES: usize = 48;

impl Shape {
    /// Holds every pixel that painting the shape may touch.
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

/// Areas outside which both scenes have the same shapes in the same order; `None` if they differ widely.
pub(crate) fn damage(old: &Scene, new: &Scene) -> Option<Vec<Area>> {
    if old.area() != new.area() {
        return None;
    }
    let (mut old, mut new, mut areas) = (&old.shapes[..], &new.shapes[..], Vec::new());
    while !(old.is_empty() && new.is_empty()) {
        // The fewest shapes to pass over until the two agree again, or both end.
        let (removed, added) = (0..=MOST_CHANGES - areas.len())
            .flat_map(|total| (0..=total).map(move |removed| (removed, total - removed)))
            .find(|&(removed, added)| {
                removed <= old.len() && added <= new.len() && old.get(removed) == new.get(added)
            })?;
        areas.extend(old[..removed].iter().chain(&new[..added]).map(Shape::reach));
        (old, new) = (&old[removed..], &new[added..]);
        let mut same = 0;
        while same < old.len().min(new.len()) && old[same] == new[same] {
            same += 1;
        }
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
        for _ in 0..300 {
            let old =
                Scene { shapes: (0..random.usize(1..60)).map(|_| marker(&mut random)).collect(), ..Scene::default() };
            let mut new = old.clone();
            assert_eq!(damage(&old, &new), Some(Vec::new()));
            new.shapes.remove(random.usize(..new.shapes.len()));
            for _ in 0..random.usize(..3) {
                new.shapes.insert(random.usize(..=new.shapes.len()), marker(&mut random));
            }
            let Some(areas) = damage(&old, &new) else { continue };
            for at in (0..60_u8).map(|x| (f32::from(x), 0.0)).filter(|&at| !areas.iter().any(|area| area.contains(at)))
            {
                let stack =
                    |scene: &Scene| Vec::from_iter(scene.shapes.iter().filter(|it| it.reach().contains(at)).cloned());
                assert_eq!(stack(&old), stack(&new));
            }
        }
    }
}
