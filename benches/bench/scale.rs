//! The large cases of `docs/reliability.md`. Each makes its own input, and fails unless the answer is right.

mod inputs;
mod kills;

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use clap::ValueEnum;
pub use inputs::Input;
use wait4::Wait4;

/// Reads every level of the data. Its answer is one number.
const CENSUS: &str = "n: output sum of int; visit(input, visitor { before _ -> n << 1; });";

/// Run the large cases: more than fits in memory, much data, many kills and many programs
#[derive(clap::Args)]
pub struct Scale {
    /// The cases [default: all]
    cases: Vec<Case>,
    /// A boa-fuse dataset
    #[arg(long)]
    data: PathBuf,
    /// The repositories whose ingest is killed
    #[arg(long)]
    repositories: PathBuf,
    #[arg(long, default_value = env!("CARGO_BIN_EXE_boa-fuse"))]
    binary: PathBuf,
}

/// The small ones come first, since a child's peak memory starts at its parent's.
#[derive(Clone, Copy, ValueEnum)]
enum Case {
    Corpus,
    Projects,
    Programs,
    Rows,
    Keys,
    Kills,
}

/// A folder for inputs, results and a cache, which starts empty.
struct Bench {
    scale: Scale,
    folder: tempfile::TempDir,
}

impl Scale {
    pub fn run(self) -> Result<()> {
        let bench = Bench { scale: self, folder: tempfile::tempdir()? };
        println!("| Case | CPU (s) | Peak (MB) |\n| --- | --- | --- |");
        let cases = if bench.scale.cases.is_empty() { Case::value_variants() } else { &bench.scale.cases };
        cases.iter().try_for_each(|case| match case {
            Case::Rows => bench.rows(),
            Case::Keys => bench.keys(),
            Case::Corpus => bench.corpus(),
            Case::Projects => bench.projects(),
            Case::Programs => bench.programs(),
            Case::Kills => bench.kills(),
        })
    }
}

impl Bench {
    fn rows(&self) -> Result<()> {
        let program = "r: output collection of int; for (i := 0; i < 1000000; i++) r << i;";
        self.measure("100 million rows of a `collection`", program, &self.tiny_projects(100)?)?;
        let project: String = (0..1_000_000).map(|row| format!("r[] = {row}\n")).collect();
        self.expect(std::iter::repeat_n(project, 100))
    }

    fn keys(&self) -> Result<()> {
        const KEYS: std::ops::Range<u32> = 100_000_000..120_000_000;
        let data = self.tiny_projects(100)?;
        let measure = |what: &str, output: &str, emit: &str| {
            // Each key comes once, in a scattered order.
            let program = format!(
                "o: output {output}; first := int(input.id) * 200000;
                 for (i := first; i < first + 200000; i++) {{ key := {} + i * 1000003 % {}; {emit}; }}",
                KEYS.start,
                KEYS.len()
            );
            self.measure(&format!("20 million {what}"), &program, &data)
        };
        measure("keys of a `sum`", "sum[string] of int", "o[string(key)] << 1")?;
        self.expect(KEYS.map(|key| format!("o[{key}] = 1\n")))?;
        measure("values of a `set`", "set of string", "o << string(key)")?;
        self.expect(KEYS.map(|key| format!("o[] = {key}\n")))?;
        measure(
            "values of a `top(1)`",
            "top(1) of string weight int",
            "o << string(key) weight -abs(key - 100000007)",
        )?;
        self.expect(["o[] = 100000007, 0.0\n".to_owned()])?;
        measure("values of a `median`", "median of int", "o << key * 2")?;
        self.expect(["o[] = 219999999.0\n".to_owned()])
    }

    fn corpus(&self) -> Result<()> {
        self.measure("The dataset", CENSUS, &self.scale.data)?;
        let (once, tenfold) = (self.sum("e")?, self.path("tenfold"));
        inputs::repeat(&self.scale.data, 10, &tenfold)?;
        self.measure("The dataset ten times", CENSUS, &tenfold)?;
        self.expect([format!("n[] = {}\n", 10 * once)])
    }

    fn projects(&self) -> Result<()> {
        for count in [10_000, 100_000] {
            self.measure(&format!("{count} tiny projects"), CENSUS, &self.tiny_projects(count)?)?;
            self.expect([format!("n[] = {}\n", count * inputs::NODES_PER_PROJECT)])?;
        }
        Ok(())
    }

    fn programs(&self) -> Result<()> {
        let folder = self.path("programs");
        fs::create_dir_all(&folder)?;
        for number in 1..=500 {
            let program = format!("n: output sum of int; visit(input, visitor {{ before Method -> n << {number}; }});");
            fs::write(folder.join(format!("{number}.boa")), program)?;
        }
        self.build(CENSUS)?;
        for case in ["500 programs, with their build", "500 programs"] {
            report(case, self.run(&self.scale.data).arg(&folder))?;
        }
        let methods = self.sum("1")?;
        (1..=500).try_for_each(|number| {
            ensure!(self.sum(&number.to_string())? == number * methods, "program {number} has a wrong answer");
            Ok(())
        })
    }
}

impl Bench {
    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.scale.binary);
        command.env("BOA_FUSE_CACHE", self.path("cache")).stdout(Stdio::null());
        command
    }

    /// A run that still lacks its programs.
    fn run(&self, data: &Path) -> Command {
        let mut command = self.command();
        command.arg("--quiet").arg("--data").arg(data).arg("--out").arg(self.path("out"));
        command
    }

    fn build(&self, program: &str) -> Result<()> {
        succeed(self.command().args(["--quiet", "-e", program]))
    }

    fn measure(&self, case: &str, program: &str, data: &Path) -> Result<()> {
        self.build(program)?;
        report(case, self.run(data).args(["-e", program]))
    }

    /// Another process makes the dataset, so that this one stays small.
    fn tiny_projects(&self, count: u64) -> Result<PathBuf> {
        let folder = self.path(&format!("projects-{count}"));
        succeed(Command::new(std::env::current_exe()?).args(["input", &count.to_string()]).arg(&folder))?;
        Ok(folder)
    }

    fn sum(&self, program: &str) -> Result<u64> {
        let text = fs::read_to_string(self.path(&format!("out/{program}.txt")))?;
        Ok(text.trim_start_matches("n[] = ").trim_end().parse()?)
    }

    /// The result of the last `-e` must be these pieces, and nothing more.
    fn expect(&self, pieces: impl IntoIterator<Item = String>) -> Result<()> {
        let (mut result, mut found) = (BufReader::new(File::open(self.path("out/e.txt"))?), Vec::new());
        for piece in pieces {
            found.resize(piece.len(), 0);
            let is_there = result.read_exact(&mut found).is_ok() && found == piece.as_bytes();
            ensure!(is_there, "the result has {:.80} in place of {piece:.80}", String::from_utf8_lossy(&found));
        }
        ensure!(result.read(&mut [0])? == 0, "the result is too long");
        Ok(())
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    crate::measure::time(command).map(drop)
}

fn report(case: &str, command: &mut Command) -> Result<()> {
    let wait4::ResUse { status, rusage } = command.spawn()?.wait4()?;
    ensure!(status.success(), "{command:?} ended with {status}");
    println!("| {case} | {:.2} | {:.0} |", (rusage.utime + rusage.stime).as_secs_f64(), rusage.maxrss as f64 / 1e6);
    Ok(())
}
