//! Playback as an animated SVG.

use super::figures;
use crate::analysis::playback::{Position, instances_in_words};
use crate::document::{Document, ViewName};
use crate::explain::words::number;
use crate::scene::draw::{Animation, Theme};
use crate::scene::{Anchor, Role, ellipsis};
use crate::session::{Failure, Result, Session};

/// A longer run is sampled.
const MOST_FRAMES: u64 = 256;
/// What a slow viewer still plays smoothly.
const MOST_BYTES: usize = 20 << 20;
const CAPTION_HEIGHT: f32 = 26.0;
const MARGIN: f32 = 12.0;
const FONT: f32 = 12.0;

/// The whole run in the domain view or the memory view, at the speed and in the mode that `document` has.
pub(crate) fn animated_svg(
    session: &mut Session,
    document: &Document,
    view: ViewName,
    mut size: (Option<f32>, Option<f32>),
    theme: Theme,
) -> Result<String> {
    if !matches!(view, ViewName::Domain | ViewName::Memory) {
        return Err(Failure::refused("only the domain view and the memory view can be animated"));
    }
    let (playback, bookkeeping) = (&document.view.playback, document.view.bookkeeping);
    let (scop, steps) = (session.scheduled()?, session.played_run(playback.parallel, bookkeeping)?.len());
    let stride = steps.div_ceil(MOST_FRAMES).max(1);
    let sampled = if stride > 1 { format!(" (1 in {} shown)", number(stride as f64)) } else { String::new() };
    let (mut animation, mut document) = (Animation::default(), Document { selection: None, ..document.clone() });
    let last_frame = steps.div_ceil(stride);
    for frame in 0..=last_frame {
        let step = steps.min(frame * stride);
        document.view.playback.step = Some(step);
        let mut scene = figures::scene(session, &document, view, size)?;
        size = (Some(scene.width), Some(scene.height));
        let caption = if step < steps {
            let moment = session.moment(Position { step, parallel: playback.parallel }, bookkeeping)?;
            let running = instances_in_words(&scop, &moment.current.raw)?;
            format!("step {} of {}{sampled}: {running}", number(step as f64 + 1.0), number(steps as f64))
        } else {
            "done".to_owned()
        };
        let (at, caption) =
            ((MARGIN, scene.height + CAPTION_HEIGHT / 2.0), ellipsis(&caption, FONT, scene.width - MARGIN));
        scene.height += CAPTION_HEIGHT;
        scene.text(at, caption, FONT, Anchor::Start, Role::Text);
        animation.add_frame(&scene, theme);
        if animation.bytes() > MOST_BYTES {
            return Err(Failure::refused("the animation would be larger than 20 MB; try smaller parameters"));
        }
        (session.progress)(frame as f32 / (last_frame + 1) as f32);
    }
    let milliseconds = 1000u32.checked_div(playback.speed).map_or(10_000 / (last_frame as usize + 1), |it| it as usize);
    Ok(animation.svg(milliseconds.max(1)))
}
