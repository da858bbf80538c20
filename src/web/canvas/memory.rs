//! Keeps a picture's camera in the document, so that links, saved pages and reloads show what the user saw.

use std::rc::Rc;

use web_sys::HtmlCanvasElement;

use crate::document::history::{Change, WorkId};
use crate::document::page::StoredCamera;
use crate::scene::Pixel;
use crate::scene::viewport::{Shot, Viewport};
use crate::views::ViewName;
use crate::web::app::Store;
use crate::web::timer::Timer;

/// A turning wheel has no last event, so its camera is stored after a pause of this many milliseconds.
const WHEEL_PAUSE: u32 = 120;

/// Where a canvas lies in the room that its panel has for it and for any cards.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub size: Pixel,
    pub room: Pixel,
    pub corner: Pixel,
}

impl Placement {
    /// Returns `None` while the canvas is hidden.
    pub fn of(canvas: &HtmlCanvasElement) -> Option<Placement> {
        let room = canvas.closest(".fill").ok()??;
        let size = (canvas.client_width() as f32, canvas.client_height() as f32);
        let (inner, outer) = (canvas.get_bounding_client_rect(), room.get_bounding_client_rect());
        // A slide deck may have scaled both rectangles.
        let unscaled = |length: f64| (length / inner.width()) as f32 * size.0;
        (size.0 > 0.0 && size.1 > 0.0 && inner.width() > 0.0).then(|| Placement {
            size,
            room: (room.client_width() as f32, room.client_height() as f32),
            corner: (unscaled(inner.left() - outer.left()), unscaled(inner.top() - outer.top())),
        })
    }
}

pub(super) struct CameraMemory {
    /// `None` until the canvas has been shown.
    pub placement: Option<Placement>,
    store: Rc<Store>,
    work: WorkId,
    view: ViewName,
    /// The camera that has last been stored, or passed over.
    known: Option<Shot>,
    pause: Option<Timer>,
}

impl CameraMemory {
    pub fn new(store: Rc<Store>, view: ViewName) -> CameraMemory {
        CameraMemory { placement: None, work: store.work(), store, view, known: None, pause: None }
    }

    pub fn stored(&self, subject: &str) -> Option<Shot> {
        let document = self.store.document();
        document.view.page.cameras.get(&self.view).filter(|stored| stored.subject == subject).map(|stored| stored.shot)
    }

    fn shot(&self, viewport: &Viewport) -> Option<Shot> {
        self.placement.and_then(|Placement { room, corner, .. }| viewport.shot(room, corner))
    }

    /// Notes a camera that is not the user's doing. Opening a document at another size must not change it.
    pub fn pass_over(&mut self, viewport: &Viewport) {
        self.known = self.shot(viewport);
    }

    pub fn store(&mut self, viewport: &Viewport, subject: &str, after_pause: bool) {
        let shot = self.shot(viewport);
        if std::mem::replace(&mut self.known, shot) == shot {
            return;
        }
        let (store, work, view) = (self.store.clone(), self.work, self.view);
        let stored = shot.map(|shot| StoredCamera { subject: subject.into(), shot });
        let write = move || {
            if store.work() == work {
                store.change(Change::Edit, |document| match stored.clone() {
                    Some(stored) => _ = document.view.page.cameras.insert(view, stored),
                    None => _ = document.view.page.cameras.remove(&view),
                });
            }
        };
        self.pause = None;
        if after_pause { self.pause = Timer::start(WHEEL_PAUSE, write) } else { write() }
    }
}
