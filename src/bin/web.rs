//! Runs in the page and in each worker. All else is called from JavaScript.

fn main() {
    #[cfg(target_arch = "wasm32")]
    loopscope::web::start();
}
