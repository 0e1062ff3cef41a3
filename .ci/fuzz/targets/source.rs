//! Any text is either refused with an error, or becomes Rust that parses.

#![no_main]

use boa_fuse::driver::{STACK_BYTES, prepare};
use boa_fuse::fuse::Rules;
use boa_fuse::source::Source;

libfuzzer_sys::fuzz_target!(|text: &str| {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || compile(text));
        thread.expect("a thread starts");
    });
});

fn compile(text: &str) {
    let source = Source::new("fuzzed.boa", text);
    let (prepared, diagnostics) = prepare(&source, Rules::default());
    diagnostics.iter().for_each(|diagnostic| drop(diagnostic.render(&source, false)));
    match prepared {
        Some(prepared) => drop(boa_fuse::codegen::program(&prepared, &source).expect("the Rust parses")),
        None => assert!(!diagnostics.is_empty(), "a program is refused without a reason"),
    }
}
