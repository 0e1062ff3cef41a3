//! `--engine spark`, and the command that Spark's executors run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use super::Usage;
use super::options::protect_inputs;
use crate::driver::{Data, Driver};
use crate::spark::{Cluster, task};

/// Where the work is done.
#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub struct Placement {
    /// Where the tasks run
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
    /// Spark's master, such as spark://head:7077 or yarn [default: as Spark is configured]
    #[arg(long, value_name = "URL")]
    master: Option<String>,
    /// A property of Spark, such as spark.cores.max=64 (repeatable)
    #[arg(long, value_name = "KEY=VALUE", value_parser = property)]
    spark_conf: Vec<String>,
    /// Another word for spark-submit, such as --queue=research (repeatable)
    #[arg(long, value_name = "WORD", allow_hyphen_values = true)]
    spark_option: Vec<OsString>,
    /// A folder that every node can write large results to [default: that of --out]
    #[arg(long, value_name = "DIR")]
    spark_exchange: Option<PathBuf>,
    /// Keep all that Spark prints in this file
    #[arg(long, value_name = "FILE")]
    pub spark_log: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Engine {
    /// On this machine's cores
    #[default]
    Local,
    /// On a Spark cluster, through spark-submit
    Spark,
}

impl Placement {
    /// There is none for a local run.
    pub fn cluster(&self) -> Result<Option<Cluster>> {
        let properties = self.spark_conf.iter().flat_map(|property| ["--conf".into(), property.into()]);
        let cluster = Cluster {
            master: self.master.clone(),
            options: properties.chain(self.spark_option.iter().cloned()).collect(),
            exchange: self.spark_exchange.clone(),
            log: self.spark_log.clone(),
        };
        if self.engine == Engine::Local && cluster != Cluster::default() {
            bail!(Usage("--master and the --spark options need --engine spark".to_owned()));
        }
        Ok((self.engine == Engine::Spark).then_some(cluster))
    }
}

fn property(text: &str) -> Result<String, &'static str> {
    text.contains('=').then(|| text.to_owned()).ok_or("write the property's name, `=` and its value")
}

/// `boa-fuse ingest --engine spark`
pub fn ingest(cluster: &Cluster, driver: &Driver<'_>, data: &Data, out: &Path, prune: bool) -> Result<()> {
    if let Some(path) =
        data.paths().find(|path| boa_fuse_import::is_boa_dataset(path) || path.ends_with("projects.seq"))
    {
        bail!(Usage(format!("{} is a dataset of Boa's; convert it without --engine spark", path.display())));
    }
    protect_inputs(&cluster.log, data.selection.metadata.as_deref())?;
    let mut summary = cluster.ingest(driver, data, out, prune)?;
    summary.failures.drain(..).for_each(|failure| driver.console.error(failure));
    summary.warnings().for_each(|warning| driver.console.warning(warning));
    driver.console.status(summary);
    Ok(())
}

/// Do one task of a Spark application, in the current folder
#[derive(Args)]
#[command(hide = true)]
pub struct SparkTask {
    work: PathBuf,
    /// Reduce this partition, instead of mapping
    #[arg(long, value_name = "PARTITION")]
    reduce: Option<usize>,
}

impl SparkTask {
    pub fn run(self) -> Result<()> {
        self.reduce.map_or_else(|| task::map(&self.work), |partition| task::reduce(&self.work, partition))
    }
}
