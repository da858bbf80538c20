/// Quicker than the system's allocator at the set library's many small rows.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    loopscope::cli::main()
}
