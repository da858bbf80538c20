//! The browser's timeout as a Rust value.

use wasm_bindgen::prelude::*;

/// A timeout that is cancelled when this is dropped.
pub(super) struct Timer {
    handle: i32,
    _action: Closure<dyn Fn()>,
}

impl Timer {
    pub fn start(milliseconds: u32, action: impl Fn() + 'static) -> Option<Timer> {
        let action = Closure::<dyn Fn()>::new(action);
        let (window, function) = (web_sys::window()?, action.as_ref().unchecked_ref());
        let handle =
            window.set_timeout_with_callback_and_timeout_and_arguments_0(function, milliseconds as i32).ok()?;
        Some(Timer { handle, _action: action })
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        web_sys::window().iter().for_each(|window| window.clear_timeout_with_handle(self.handle));
    }
}
