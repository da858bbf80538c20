//! Shows on a terminal how far a long computation has come.

use std::cell::Cell;
use std::io::{IsTerminal, Write, stderr};
use std::time::{Duration, Instant};

use crate::session::Session;

/// Work that is quicker than this shows nothing.
const PATIENCE: Duration = Duration::from_millis(500);
const CLEAR_LINE: &str = "\r\x1b[K";

pub(super) fn show_progress(session: &Session) {
    let (start, is_shown) = (Instant::now(), Cell::new(false));
    if !stderr().is_terminal() {
        return;
    }
    session.set_progress_listener(move |done| {
        if done < 1.0 && start.elapsed() > PATIENCE {
            is_shown.set(true);
            _ = write!(stderr(), "{CLEAR_LINE}working: {:.0} %", 100.0 * done);
        } else if is_shown.take() {
            _ = write!(stderr(), "{CLEAR_LINE}");
        }
    });
}
