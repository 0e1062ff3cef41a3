//! Calling the user's `rustc`. No argument comes from a program or its name.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::interrupt;

/// The folder, beside a job's source, in which `rustc` keeps what it can reuse.
pub const MEMORY: &str = "incremental";

const OLDEST: &str = env!("CARGO_PKG_RUST_VERSION");

/// Programs nest deeply, and `rustc` recurses over them.
const STACK_BYTES: &str = "134217728";

pub struct Rustc {
    program: OsString,
    /// All that `rustc -vV` prints.
    pub version: String,
}

impl Rustc {
    /// The one in `RUSTC`, or on the path. It runs in `folder`, where no project's toolchain file can redirect it.
    pub fn find(folder: &Path) -> Result<Rustc> {
        let advice = || {
            format!(
                "boa-fuse builds jobs with rustc {OLDEST} or later, and a C compiler as its linker. Install Rust from https://rustup.rs, or set RUSTC"
            )
        };
        let program = std::env::var_os("RUSTC").unwrap_or_else(|| "rustc".into());
        let output = interrupt::output(Command::new(&program).arg("-vV").current_dir(folder));
        let output = output.with_context(|| format!("{}.\ncannot run {}", advice(), program.display()))?;
        ensure!(output.status.success(), "{}.\n{}", advice(), String::from_utf8_lossy(&output.stderr).trim());
        let version = String::from_utf8_lossy_owned(output.stdout);
        let release = version.lines().find_map(|line| line.strip_prefix("release: ")).unwrap_or_default();
        let numbers = |text: &str| text.split('.').take(2).map(|part| part.parse().unwrap_or(0)).collect::<Vec<u32>>();
        ensure!(numbers(release) >= numbers(OLDEST), "{}.\nthis rustc is {release}; try `rustup update`", advice());
        Ok(Rustc { program, version })
    }

    pub fn runtime(&self, sources: &Path, library: &Path) -> Result<()> {
        let mut command = self.command(sources, library);
        command.args(["lib.rs", "--crate-name=boa_fuse_job", "--crate-type=rlib", "-Copt-level=3"]);
        // In one unit, the allocator and the readers of nodes are inlined: 5% for a build that happens once.
        command.arg("-Ccodegen-units=1");
        run(&mut command, "the job library")
    }

    pub fn job(&self, sources: &Path, runtime: &Path, library: &Path) -> Result<()> {
        let (mut command, mut dependency) = (self.command(sources, library), OsString::from("--extern=boa_fuse_job="));
        dependency.push(runtime);
        command.args([
            "job.rs",
            "--crate-name=job",
            "--crate-type=cdylib",
            // Level 1 tests each `Result` twice, and builds no sooner for the code that it leaves.
            "-Copt-level=2",
            "-Clto=off",
            "-Cstrip=debuginfo",
        ]);
        command.arg(dependency).arg(format!("-Cincremental={MEMORY}"));
        run(&mut command, &format!("the job in {}", sources.display()))
    }

    fn command(&self, sources: &Path, output: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(sources).env("RUST_MIN_STACK", STACK_BYTES).arg("-o").arg(output);
        command.args(["--edition=2024", "--cap-lints=allow", "-Cpanic=abort", "-Cembed-bitcode=no"]);
        command
    }
}

fn run(command: &mut Command, what: &str) -> Result<()> {
    let output = interrupt::output(command).context("cannot run rustc")?;
    let messages = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(()),
        false if messages.contains("linker `") => {
            bail!("rustc needs a C compiler as its linker; install gcc or clang\n{messages}")
        }
        false if messages.contains("error[E") => bail!("rustc refused {what}, which is a bug in boa-fuse\n{messages}"),
        false => bail!("rustc could not build {what} ({})\n{messages}", output.status),
    }
}
