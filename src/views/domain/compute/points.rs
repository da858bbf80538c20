//! The query for the marks, which never waits for dependences.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::picture::picture;
use super::states::{add_playback, add_selection, add_times};
use crate::analysis::domain_notes::{Note, Overlay};
use crate::analysis::program::reading;
use crate::analysis::runs::Position;
use crate::budget::{self, PICTURE};
use crate::read::Format;
use crate::scene::target::Target;
use crate::scop::AccessKnowledge;
use crate::session::{Lane, Query, Result, Session};
use crate::views::Focus;
use crate::views::domain::choices::Choices;
use crate::views::domain::data::{Domain, Identity, States, Window};
use crate::views::domain::settings::{DomainSettings, Framing};

/// Asks for the marks, with their outlines, tiles and states.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Points {
    framing: Framing,
    windows: Vec<Option<Window>>,
    playback: Option<Position>,
    colour_by_time: bool,
    selection: Option<Target>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct PointsAnswer {
    pub domain: Rc<Domain>,
    pub states: Rc<States>,
    pub choices: Choices,
    /// It is worth asking for `Relations`, because the input has arrows to draw or a reason to give for their absence.
    pub has_relations: bool,
    pub identity: Identity,
}

impl Points {
    pub fn new(settings: &DomainSettings, focus: &Focus) -> Points {
        // Other selections are left out of the query, so that making one does not ask the worker again.
        let changes_states = |target: &&Target| match target {
            Target::Node { .. } => focus.is_from_cursor,
            _ => matches!(target, Target::Instance { .. } | Target::Element { .. }),
        };
        Points {
            framing: Framing::new(settings, focus),
            windows: Vec::new(),
            playback: focus.playback,
            colour_by_time: settings.colour_by_time,
            selection: focus.selection.as_ref().filter(changes_states).cloned(),
        }
    }

    /// Restricts each plot that is too large to show whole to the part that is in view, which gives it finer bins.
    pub fn within(self, windows: &[Option<Window>]) -> Points {
        Points { windows: windows.to_vec(), ..self }
    }
}

impl Query for Points {
    type Answer = PointsAnswer;
    const LANE: Lane = Lane::Picture;

    fn answer(&self, session: &Session) -> Result<PointsAnswer> {
        let picture = picture(session, &self.framing, &self.windows)?;
        let (mut states, bookkeeping) = (States::default(), self.framing.bookkeeping);
        let mut attempt = |overlay: Overlay, add: &dyn Fn(&mut States) -> Result<()>| {
            if let Err(failure) = budget::within(PICTURE, || add(&mut states)) {
                states.notes.push(Note::Failed(overlay, failure));
            }
        };
        if let Some(position) = self.playback {
            attempt(Overlay::Playback, &|states| add_playback(session, &picture, position, bookkeeping, states));
        }
        if self.colour_by_time {
            attempt(Overlay::ColoursByTime, &|states| add_times(session, &picture, bookkeeping, states));
        }
        if let Some(selection) = &self.selection {
            attempt(Overlay::Selection, &|states| add_selection(session, &picture, selection, states));
        }
        let plan = &picture.plan;
        Ok(PointsAnswer {
            domain: picture.domain.clone(),
            states: Rc::new(states),
            choices: plan.choices.clone(),
            has_relations: reading(session).format == Format::IslMap || plan.scop.accesses != AccessKnowledge::Absent,
            identity: plan.identity.clone(),
        })
    }
}
