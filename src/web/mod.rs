//! The page and its workers. `www/src` holds the TypeScript side: the custom element, the editor and the lanes.

mod api;
mod app;
mod asking;
mod cache;
mod canvas;
mod cfg;
mod code;
mod controls;
mod dependences;
mod domain;
mod draft;
mod examples;
mod frame;
mod host;
mod memory;
mod mounted;
mod panels;
mod patience;
mod playback;
mod schedule;
mod scroll;
mod shared;
mod source;
mod terms;
mod timer;
mod worker;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// A panic reaches JavaScript as a bare `unreachable`; only the hook sees its text.
pub fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&format!("loopscope {panic}"))));
}
