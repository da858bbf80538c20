//! Runs in the page and in each worker. All else is called from JavaScript.

/// Smaller than the standard allocator, and quicker at the set library's many small rows.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    #[cfg(target_arch = "wasm32")]
    loopscope::web::start();
}
