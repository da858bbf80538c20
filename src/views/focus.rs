//! The state that links the views.

use crate::analysis::runs::Position;
use crate::scene::target::Target;

/// What all views follow, apart from their own settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Focus {
    pub selection: Option<Target>,
    /// The cursor in the source made the selection. It then highlights, but hides nothing.
    pub is_from_cursor: bool,
    /// `None` while playback is off.
    pub playback: Option<Position>,
    /// Whether pet's kills and loop-counter updates are shown.
    pub bookkeeping: bool,
}
