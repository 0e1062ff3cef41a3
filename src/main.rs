use std::process::ExitCode;

/// Its large pages spare a run most of its page faults, which do not spread over the cores.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(boa_fuse::driver::STACK_BYTES).spawn(boa_fuse::cli::main);
    thread.ok().and_then(|thread| thread.join().ok()).unwrap_or(ExitCode::FAILURE)
}
