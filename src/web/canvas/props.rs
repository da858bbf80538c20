//! What a panel tells its canvas, and the events that it can listen to.

use std::rc::Rc;

use yew::prelude::*;

use crate::scene::target::Target;
use crate::scene::{Direction, Figure, Frame, Pixel};
use crate::views::ViewName;
use crate::web::shared::Shared;

/// A figure as a yew property. Figures are compared by pointer, so a new `Rc` makes the canvas repaint.
pub(crate) type Picture = Shared<dyn Figure>;

impl Picture {
    pub fn new(figure: Rc<impl Figure + 'static>) -> Picture {
        Shared(figure)
    }
}

/// What has just happened to a figure, for the camera to follow.
pub(crate) enum Attention {
    /// The program has changed.
    Edited,
    /// The same program is laid out anew, perhaps because of something done to this target.
    Regrouped(Option<Target>),
    Visited(Target),
}

/// What the user does to a figure whose parts can be dragged.
pub(crate) enum Hand {
    Over(Frame, Pixel),
    Press(Frame, Pixel),
    /// The pointer is this far from where it was pressed.
    Move(Pixel),
    Release,
    Cancel,
    /// An arrow key with Alt.
    Key {
        direction: Direction,
        with_shift: bool,
    },
}

/// It returns a CSS cursor if there is something to drag. After a press, that keeps the drag from panning.
pub(crate) type OnHand = Callback<Hand, Option<&'static str>>;

#[derive(Properties, PartialEq)]
pub(crate) struct Props {
    pub view: ViewName,
    /// The procedure that the picture shows, after which an exported file is named.
    #[prop_or_default]
    pub procedure: Option<AttrValue>,
    pub figure: Picture,
    #[prop_or_default]
    pub selected: Option<Target>,
    #[prop_or_default]
    pub on_select: Callback<Option<Target>>,
    /// If this is given, it receives clicks, and they no longer select.
    #[prop_or_default]
    pub on_click: Option<Callback<(Frame, Pixel)>>,
    #[prop_or_default]
    pub on_hover: Callback<Option<Target>>,
    /// Called whenever the size or the camera changes.
    #[prop_or_default]
    pub on_frame: Callback<Frame>,
    /// If this is given, it receives the motion of drags, and they no longer pan.
    #[prop_or_default]
    pub on_drag: Option<Callback<Pixel>>,
    #[prop_or_default]
    pub on_drag_end: Callback<()>,
    #[prop_or_default]
    pub on_hand: Option<OnHand>,
    /// Whenever this text changes, the user's zooming and panning are undone.
    #[prop_or_default]
    pub fit_key: AttrValue,
    /// Each new value is acted on once.
    #[prop_or_default]
    pub attention: Option<Shared<Attention>>,
}

impl Props {
    pub(super) fn figure(&self) -> &dyn Figure {
        &*self.figure.0
    }

    pub(super) fn tell(&self, hand: Hand) -> Option<&'static str> {
        self.on_hand.as_ref()?.emit(hand)
    }
}
