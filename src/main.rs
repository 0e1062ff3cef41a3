use std::io::Write;
use std::process::ExitCode;

/// Its large pages spare a run most of its page faults, which do not spread over the cores.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(boa_fuse::driver::STACK_BYTES);
    _ = thread.spawn(|| exit(boa_fuse::cli::main())).map(|thread| thread.join());
    ExitCode::FAILURE
}

/// Leaves out the allocator's clean-up, which hands its pages back in small pieces and so splits the large ones.
fn exit(status: u8) {
    _ = std::io::stdout().flush();
    // SAFETY: It has no precondition, and no other buffer holds output.
    unsafe { libc::_exit(status.into()) }
}
