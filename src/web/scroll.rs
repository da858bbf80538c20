//! Keeps a row of a list in view.

use web_sys::Element;
use yew::NodeRef;

/// Scrolls a list to its first row that matches `selector`, unless that is in view. `scrollIntoView` will not do, since it
/// also scrolls a page that embeds ours.
pub(super) fn scroll_to(list: &NodeRef, selector: &str) -> Option<()> {
    let list = list.cast::<Element>()?;
    let row = list.query_selector(selector).ok()??.get_bounding_client_rect();
    let view = list.get_bounding_client_rect();
    if row.top() < view.top() || row.bottom() > view.bottom() + 1.0 {
        let margin = (view.height() - row.height()).max(0.0) / 2.0;
        list.set_scroll_top(list.scroll_top() + (row.top() - view.top() - margin) as i32);
    }
    if row.left() < view.left() || row.right() > view.right() + 1.0 {
        list.set_scroll_left(list.scroll_left() + (row.left() - view.left() - view.width() / 4.0) as i32);
    }
    Some(())
}
