//! Calling the user's `spark-submit`, and saying why if it fails.

use std::fs::{self, File};
use std::io::{BufReader, BufWriter, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use handlebars::Handlebars;
use serde::Serialize;
use serde_json::json;

use super::Cluster;
use super::task::{self, Work};
use crate::console::Console;
use crate::driver::Driver;
use crate::interrupt::{self, Scratch};

const WORK: &str = "boa-fuse-work.json";
const CONNECT_TIME: Duration = Duration::from_secs(10);
const POLL_TIME: Duration = Duration::from_millis(250);
/// Spark waits for executors for ever, so the user is told after this time.
const PATIENCE: Duration = Duration::from_secs(60);
/// How much of Spark's output stands in for a failure that nothing here can name.
const LAST_LINES: usize = 20;

pub struct Application<'a, T> {
    pub name: String,
    pub work: Work,
    pub library: Option<&'a Path>,
    /// The map tasks, in the order in which to start them.
    pub tasks: &'a [T],
    pub partitions: usize,
    /// Where executors leave large parts, unless the user named a folder for that.
    pub exchange: Option<&'a Path>,
}

/// A file for each partition.
pub struct Parts(Scratch);

impl Parts {
    pub fn open(&self, partition: usize) -> Result<BufReader<File>> {
        let path = self.0.path().join(partition.to_string());
        Ok(BufReader::new(File::open(&path).with_context(|| format!("cannot read Spark's result {}", path.display()))?))
    }
}

impl Cluster {
    pub(super) fn submit(
        &self,
        driver: &Driver<'_>,
        application: &Application<'_, impl Serialize>,
        progress: &dyn Fn(f64),
    ) -> Result<Parts> {
        self.reach_master()?;
        let log = self.log.as_ref().map(|path| File::create(path).with_context(|| cannot_write(path))).transpose()?;
        let exchange = match self.exchange.as_deref().or(application.exchange) {
            Some(parent) => {
                let made = fs::create_dir_all(parent).and_then(|()| Scratch::new(&parent.canonicalize()?));
                made.with_context(|| cannot_write(parent))?
            }
            None => driver.cache.scratch()?,
        };
        let folder = driver.cache.scratch()?;
        let script = application.write(folder.path(), exchange.path()).context("cannot prepare Spark's application")?;

        let home = std::env::var_os("SPARK_HOME").filter(|home| !home.is_empty());
        let program = home.map_or("spark-submit".into(), |home| Path::new(&home).join("bin/spark-submit"));
        let mut command = Command::new(&program);
        command.arg("--name").arg(format!("boa-fuse: {}", application.name));
        command.args(["--conf", "spark.log.level=WARN"]).args(&self.options);
        command.args(self.master.iter().flat_map(|master| ["--master", master]));
        // The driver reads and writes files of this machine.
        command.args(["--deploy-mode", "client"]).arg(script);
        let output = watch(&mut command, &folder.path().join("progress"), driver.console, progress);
        let output = output.with_context(|| {
            let advice = "install it (`pip install pyspark`), and put spark-submit on the PATH or set SPARK_HOME";
            format!("Spark is missing; {advice}.\ncannot run {}", program.display())
        })?;

        let printed = [&output.stderr[..], &output.stdout].concat();
        log.map_or(Ok(()), |mut log| log.write_all(&printed)).context("cannot write Spark's log")?;
        match fs::read_to_string(folder.path().join("failure")) {
            Ok(failure) => bail!(failure),
            Err(_) if output.status.success() => {
                let parts = Parts(exchange);
                (0..application.partitions).try_for_each(|partition| parts.open(partition).map(drop))?;
                Ok(parts)
            }
            Err(_) => Err(explain(&String::from_utf8_lossy(&printed), &output)),
        }
    }

    /// Spark itself takes a minute to give up on a standalone master.
    fn reach_master(&self) -> Result<()> {
        let Some(master) = &self.master else { return Ok(()) };
        let Some(hosts) = master.strip_prefix("spark://") else { return Ok(()) };
        let reach = |host: &str| {
            let addresses = host.to_socket_addrs()?;
            first_success(addresses.map(|address| Ok(TcpStream::connect_timeout(&address, CONNECT_TIME)?)))
        };
        first_success(hosts.split(',').map(reach)).with_context(|| format!("cannot reach the Spark master {master}"))
    }
}

impl<T: Serialize> Application<'_, T> {
    /// Writes the driver and its files into a folder, and gives the driver's path.
    fn write(&self, folder: &Path, exchange: &Path) -> Result<PathBuf> {
        fs::write(folder.join(WORK), serde_json::to_vec(&self.work)?)?;
        let mut tasks = BufWriter::new(File::create(folder.join("tasks"))?);
        self.tasks.iter().try_for_each(|task| task::write_line(task, &mut tasks))?;
        tasks.flush()?;

        let settings = Settings {
            binary: std::env::current_exe()?.canonicalize()?,
            work: folder.join(WORK),
            library: self.library,
            folder,
            exchange,
            partitions: self.partitions,
            submitter: std::process::id(),
        };
        let script = folder.join("driver.py");
        fs::write(&script, render(&serde_json::to_string(&settings)?)?)?;
        Ok(script)
    }
}

/// The driver's `Settings`.
#[derive(Serialize)]
struct Settings<'a> {
    binary: PathBuf,
    work: PathBuf,
    library: Option<&'a Path>,
    folder: &'a Path,
    exchange: &'a Path,
    partitions: usize,
    submitter: u32,
}

fn render(settings: &str) -> Result<String> {
    let mut templates = Handlebars::new();
    templates.set_strict_mode(true);
    // What stands between the quotes of a JSON string means the same between Python's.
    templates.register_escape_fn(|text| {
        let quoted = json!(text).to_string();
        quoted[1..quoted.len() - 1].to_owned()
    });
    Ok(templates.render_template(include_str!("driver.py.hbs"), &json!({ "settings": settings }))?)
}

/// Runs the command, and passes on the share of tasks done, which the driver writes once the first has begun.
fn watch(command: &mut Command, file: &Path, console: &Console, progress: &dyn Fn(f64)) -> Result<Output> {
    std::thread::scope(|scope| {
        let ((sender, ended), mut warning) = (mpsc::channel(), Some(Instant::now() + PATIENCE));
        scope.spawn(move || sender.send(interrupt::output(command)));
        loop {
            match ended.recv_timeout(POLL_TIME) {
                Err(RecvTimeoutError::Timeout) => {}
                output => return Ok(output??),
            }
            if let Ok(text) = fs::read_to_string(file) {
                text.parse().into_iter().for_each(progress);
            } else if warning.take_if(|time| *time < Instant::now()).is_some() {
                console.warning("Spark has started no task yet; it waits for executors with enough cores and memory");
            }
        }
    })
}

/// For a failure of Spark itself, which the driver could not report.
fn explain(printed: &str, output: &Output) -> anyhow::Error {
    let line_with = |signs: &[&str]| printed.lines().find(|line| signs.iter().any(|sign| line.contains(sign)));
    if let Some(line) = line_with(&["JAVA_HOME is not set", "bin/java: No such file", "UnsupportedClassVersionError"]) {
        let advice = "install a version that your Spark supports, and put java on the PATH or set JAVA_HOME";
        return anyhow!("Java is missing or too old; {advice}.\n{}", line.trim());
    }
    if line_with(&["All masters are unresponsive"]).is_some() {
        return anyhow!(
            "cannot reach the Spark master: it does not answer, or is not a master of this Spark's version"
        );
    }
    let lines: Vec<_> = printed.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('\t')).collect();
    let last = lines[lines.len().saturating_sub(LAST_LINES)..].join("\n");
    anyhow!("spark-submit failed ({}); --spark-log FILE keeps all its output, which ends:\n{last}", output.status)
}

/// Or else the last error.
fn first_success<T>(attempts: impl Iterator<Item = Result<T>>) -> Result<()> {
    let mut last = anyhow!("it has no address");
    for attempt in attempts {
        match attempt {
            Ok(_) => return Ok(()),
            Err(error) => last = error,
        }
    }
    Err(last)
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write to {}", path.display())
}
