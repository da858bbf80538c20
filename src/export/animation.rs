//! Playback as an animated SVG.

use super::figures::{self, Size};
use crate::analysis::counts::instance_group;
use crate::analysis::runs::Position;
use crate::analysis::runs::moment;
use crate::analysis::runs::played_run;
use crate::analysis::scaling::at_picture_size;
use crate::analysis::schedule::scheduled_scop;
use crate::document::Document;
use crate::explain;
use crate::explain::words::number;
use crate::scene::draw::{Animation, Theme};
use crate::scene::{Anchor, Role, ellipsis};
use crate::session::{Refusal, Result, Session};
use crate::views::ViewName;

/// A run with more steps than this is sampled.
const MOST_FRAMES: u64 = 256;
/// A slow viewer still plays a file of this size smoothly.
const MOST_MEGABYTES: usize = 20;
const CAPTION_HEIGHT: f32 = 26.0;
const MARGIN: f32 = 12.0;
const FONT: f32 = 12.0;

/// Returns the whole run in the domain view or the memory view, at the speed and in the mode that `document` has.
pub(crate) fn animated_svg(
    session: &Session,
    document: &Document,
    view: ViewName,
    size: Size,
    theme: Theme,
) -> Result<String> {
    at_picture_size(session, |session| frames(session, document, view, size, theme))
}

fn frames(session: &Session, document: &Document, view: ViewName, mut size: Size, theme: Theme) -> Result<String> {
    if !matches!(view, ViewName::Domain | ViewName::Memory) {
        return Err(Refusal::NotAnimated.into());
    }
    let (playback, bookkeeping) = (&document.view.playback, document.view.bookkeeping);
    let (scop, steps) = (scheduled_scop(session)?, played_run(session, playback.parallel, bookkeeping)?.len());
    let stride = steps.div_ceil(MOST_FRAMES).max(1);
    let sampled = if stride > 1 { format!(" (1 in {} shown)", number(stride as f64)) } else { String::new() };
    let (mut animation, mut document) = (Animation::default(), Document { selection: None, ..document.clone() });
    let last_frame = steps.div_ceil(stride);
    for frame in 0..=last_frame {
        let step = steps.min(frame * stride);
        document.view.playback.step = Some(step);
        let mut scene = figures::scene(session, &document, view, size)?;
        // Later frames take the size of the first, so that the picture holds still.
        size = Size { width: Some(scene.width), height: Some(scene.height) };
        let caption = if step < steps {
            let moment = moment(session, Position { step, parallel: playback.parallel }, bookkeeping)?;
            let running = explain::instances::group(&instance_group(&scop, &moment.current)?);
            format!("tick {} of {}{sampled}: {running}", number(step as f64 + 1.0), number(steps as f64))
        } else {
            "done".to_owned()
        };
        let (at, caption) =
            ((MARGIN, scene.height + CAPTION_HEIGHT / 2.0), ellipsis(&caption, FONT, scene.width - MARGIN));
        scene.height += CAPTION_HEIGHT;
        scene.text(at, caption, FONT, Anchor::Start, Role::Text);
        animation.add_frame(&scene, theme);
        if animation.bytes() > MOST_MEGABYTES << 20 {
            return Err(Refusal::AnimationTooLarge { limit_in_megabytes: MOST_MEGABYTES }.into());
        }
        session.report_progress(frame as f32 / (last_frame + 1) as f32);
    }
    let milliseconds =
        1000u32.checked_div(playback.speed).map_or(10_000 / (last_frame as usize + 1), |length| length as usize);
    Ok(animation.svg(milliseconds.max(1)))
}
