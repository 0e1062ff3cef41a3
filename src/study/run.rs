//! One pass over a study: take what is kept, run the rest together, and record it all.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use boa_fuse_dataset::Needs;
use boa_fuse_engine::{Destination, Output, output_paths};
use boa_fuse_job::abi::Settings;
use indexmap::IndexMap;

use super::data::{Fetched, Opened};
use super::derived::{Derived, clear_caches};
use super::document::Inside;
use super::files::{self, Digests};
use super::kept::Shelf;
use super::pass::{Notes, Pass};
use super::record::{ProgramRecord, Record};
use super::{Inputs, Program, Study};
use crate::cache::{self, Key};
use crate::console::Console;
use crate::driver::{Compiled, Driver, unexplained_failures};
use crate::ir::Op;
use crate::report::SAMPLE_ROWS;

/// Runs a study, and remembers what spares work the next time.
pub struct Runner {
    /// Whether to run programs even if their results are kept.
    is_fresh: bool,
    /// The record whose commits to mine.
    pub pinned: Option<Record>,
    digests: Digests,
    fetched: Fetched,
    /// Whether the warnings of kept results have been shown.
    has_warned: bool,
    /// Tells this build of boa-fuse from any other.
    tool: Key,
}

impl Runner {
    pub fn new(is_fresh: bool) -> Runner {
        // A version number stays the same while the engine or a parser is being worked on.
        let binary = std::env::current_exe().and_then(std::fs::metadata).and_then(|it| Ok((it.len(), it.modified()?)));
        Runner {
            is_fresh,
            pinned: None,
            digests: Digests::default(),
            has_warned: false,
            fetched: Fetched::default(),
            tool: Key::default().with(env!("BOA_FUSE_COMPILER")).with(format!("{:?}", binary.ok())),
        }
    }

    /// `report` is a further file that the caller means to write.
    pub fn run(
        &mut self,
        study: &Study,
        inputs: &Inputs,
        report: Option<&Path>,
        driver: &mut Driver<'_>,
    ) -> Result<Pass> {
        (driver.options.destination, driver.options.format) = (Destination::Folder(study.out.clone()), study.format);
        // A later pass may be asked for a report.
        driver.options.sample_rows = SAMPLE_ROWS;
        let programs = study.programs_with_data(driver.console);
        let results = programs.iter().flat_map(|program| program.files(study, driver));
        inputs.protect(study, results.chain([study.record_path()]).chain(report.map(Path::to_owned)))?;
        ensure!(!programs.is_empty(), "none of the study's programs has data");
        // Another run's results must not be taken for this one's.
        let _lock = cache::lock(&study.out)?;

        let mut told = HashSet::new();
        let compiled = programs.iter().filter_map(|program| Some((*program, program.compile(driver, &mut told)?)));
        let compiled: Vec<_> = compiled.collect();
        let datasets = self.open(study, &compiled, driver)?;
        driver.options.projects = Some(Opened::filter(datasets.values()));
        let mut pass = self.bring_up_to_date(study, compiled, &datasets, driver)?;
        self.has_warned = true;
        pass.record = self.conclude(study, &programs, &pass, driver);
        pass.failed = programs.len() - pass.record.programs.len();
        pass.record.datasets.extend(datasets.into_iter().map(|(name, opened)| (name.to_owned(), opened.record)));
        Ok(pass)
    }

    /// Writes the record, and removes the files that the one before it lists and that their programs write no more.
    pub fn record(&self, study: &Study, inputs: &Inputs, mut record: Record) -> Result<()> {
        let earlier = Record::read(&study.record_path()).unwrap_or_default();
        let is_written = |file: &str| record.programs.values().any(|program| program.files.contains_key(file));
        let programs = study.programs.iter().filter(|program| !study.datasets[&program.dataset].sources.is_empty());
        for (file, digest) in
            programs.filter_map(|program| earlier.programs.get(&program.name)).flat_map(|it| &it.files)
        {
            let Some(Inside(file)) = file.clone().try_into().ok().filter(|_| !is_written(file)) else { continue };
            let file = study.out.join(file);
            if self.digests.matches(&file, digest) && inputs.protect(study, [file.clone()].into_iter()).is_ok() {
                files::remove(&file)?;
            }
        }
        // A slip that leaves a dataset without a working program must not lose its commits.
        for (name, dataset) in earlier.datasets.into_iter().filter(|(name, _)| study.datasets.contains_key(name)) {
            record.datasets.entry(name).or_insert(dataset);
        }
        record.now = record.now.or(self.pinned.as_ref().and_then(|pinned| pinned.now));
        record.write(&study.record_path())
    }

    /// The datasets that programs read. One that cannot be read fails its programs, or all if it is pinned.
    fn open<'s>(
        &self,
        study: &'s Study,
        programs: &[(&Program, Compiled)],
        driver: &Driver<'_>,
    ) -> Result<IndexMap<&'s str, Opened>> {
        let mut datasets = IndexMap::new();
        for (name, origin) in &study.datasets {
            let readers = programs.iter().filter(|(program, _)| program.dataset == *name);
            let Some(needs) = readers.map(|(_, it)| it.prepared.needs).reduce(Needs::union) else { continue };
            let pins = self.pinned.as_ref().and_then(|record| Some(&record.datasets.get(name)?.projects));
            let opened = Opened::new(origin, needs, pins, driver, &self.shelf(driver), &self.fetched);
            match opened.map_err(|error| error.context(format!("dataset `{name}`"))) {
                Ok(opened) => _ = datasets.insert(name.as_str(), opened),
                Err(error) if pins.is_some() => return Err(error),
                Err(error) => driver.console.error(error),
            }
        }
        Ok(datasets)
    }

    fn bring_up_to_date(
        &self,
        study: &Study,
        programs: Vec<(&Program, Compiled)>,
        datasets: &IndexMap<&str, Opened>,
        driver: &Driver<'_>,
    ) -> Result<Pass> {
        let (mut pass, mut stale, mut keys) = (Pass::default(), Vec::new(), HashMap::new());
        for (program, mut compiled) in programs {
            let Some(dataset) = datasets.get(program.dataset.as_str()) else { continue };
            compiled.entry.data = Some(dataset.data.clone());
            let key = self.key(&compiled, dataset, driver);
            let files = output_paths(&study.out, &program.name, &outputs(&compiled), study.format);
            match if self.is_fresh { None } else { self.shelf(driver).restore::<Notes>(&key, &files)? } {
                Some(notes) => pass.keep(compiled, files, notes),
                None => {
                    keys.insert(&program.name, (key, files));
                    stale.push(compiled.entry);
                }
            }
        }
        // Missing metadata and skipped projects qualify a result however old it is, so they are told again.
        if !self.has_warned {
            driver.groups(&pass.kept);
            driver.conclude(&pass.kept, pass.kept_reports.iter());
        }

        pass.ran = driver.compile(stale);
        if pass.ran.is_empty() {
            return Ok(pass);
        }
        let Ok(outcome) = driver.run(&pass.ran).map_err(|error| driver.console.error(error)) else { return Ok(pass) };
        for job in &outcome.plan.jobs {
            // Another process may have brought the dataset up to date meanwhile.
            if datasets.values().any(|dataset| dataset.digest == job.dataset_digest) {
                let reports = outcome.report.programs.iter().filter(|report| report.result.is_ok());
                for report in reports.filter(|report| job.programs.iter().any(|program| program.id == report.id)) {
                    let (key, files) = &keys[&report.name];
                    self.shelf(driver).keep(key, files, Notes::of(report));
                }
            }
        }
        pass.was_repaired = unexplained_failures(&outcome.report).next().is_some()
            && datasets.values().filter(|dataset| dataset.repair()).count() > 0;
        pass.outcome = Some(outcome);
        Ok(pass)
    }

    fn shelf<'a>(&'a self, driver: &'a Driver<'_>) -> Shelf<'a> {
        Shelf { cache: &driver.cache, console: driver.console, digests: &self.digests }
    }

    fn key(&self, program: &Compiled, dataset: &Opened, driver: &Driver<'_>) -> Key {
        let options = &driver.options;
        let settings =
            Settings { now: if reads_clock(program) { options.settings.now } else { 0 }, ..options.settings };
        let manner = (options.format, options.skip_failed_projects, options.max_emitted_bytes);
        self.tool
            .clone()
            .with(&program.entry.source.text)
            .with(dataset.key.name())
            .with(format!("{settings:?} {manner:?}"))
    }

    /// Derives the files of the programs that succeeded, removes those of the others, and gives the record of both.
    fn conclude(&self, study: &Study, programs: &[&Program], pass: &Pass, driver: &Driver<'_>) -> Record {
        let done: HashMap<_, _> =
            pass.results().map(|(compiled, files)| (&compiled.entry.name, (compiled, files))).collect();
        let mut record = Record {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            format: study.format,
            seed: driver.options.settings.seed,
            now: done.values().any(|(compiled, _)| reads_clock(compiled)).then_some(driver.options.settings.now),
            skip_failed_projects: driver.options.skip_failed_projects,
            programs: BTreeMap::new(),
            datasets: BTreeMap::new(),
        };
        for program in programs {
            let finished =
                done.get(&program.name).map(|(compiled, files)| self.finish(study, program, compiled, files, driver));
            match finished.and_then(|finished| finished.map_err(|error| driver.console.error(error)).ok()) {
                Some(finished) => _ = record.programs.insert(program.name.clone(), finished),
                None => {
                    let removals = program.files(study, driver).map(|file| files::remove(&file));
                    removals.filter_map(Result::err).for_each(|error| driver.console.error(error));
                }
            }
            for (file, _, caches) in program.made(study) {
                clear_caches(&study.out, &file, caches).unwrap_or_else(|error| driver.console.error(error));
            }
        }
        record
    }

    fn finish(
        &self,
        study: &Study,
        program: &Program,
        compiled: &Compiled,
        results: &[PathBuf],
        driver: &Driver<'_>,
    ) -> Result<ProgramRecord> {
        let (mut all, outputs) = (results.to_vec(), outputs(compiled));
        for text in results {
            for (file, making, _) in program.made(study) {
                let recipe = serde_json::to_vec(&(making, &outputs))?;
                let (key, files) = (self.tool.clone().with(self.digests.of(text)?).with(recipe), [file]);
                if self.is_fresh || self.shelf(driver).restore::<()>(&key, &files)?.is_none() {
                    files::replace(&files[0], |file| making.write(text, &outputs, file))?;
                    self.shelf(driver).keep(&key, &files, ());
                }
                all.extend(files);
            }
        }
        for derived in &program.derived {
            if let Derived::ByScript { script, output } = derived {
                driver.console.warning(format_args!("{output} is not made, since boa-fuse does not run {script}"));
            }
        }
        let files = all
            .iter()
            .map(|file| Ok((file.strip_prefix(&study.out)?.to_string_lossy().into_owned(), self.digests.of(file)?)));
        Ok(ProgramRecord {
            dataset: program.dataset.clone(),
            digest: blake3::hash(compiled.entry.source.text.as_bytes()).to_string(),
            files: files.collect::<Result<_>>()?,
        })
    }
}

impl Study {
    /// The others are reported, and their results stay as they are.
    fn programs_with_data(&self, console: &Console) -> Vec<&Program> {
        let (with, without): (Vec<_>, Vec<_>) =
            self.programs.iter().partition(|program| !self.datasets[&program.dataset].sources.is_empty());
        for name in self.datasets.keys().filter(|name| without.iter().any(|program| program.dataset == **name)) {
            console.error(format_args!("say which data stands for the dataset `{name}`, with --data {name}=PATH"));
        }
        with
    }
}

fn outputs(program: &Compiled) -> Vec<Output> {
    program.prepared.program.outputs.iter().map(|output| output.declaration.clone()).collect()
}

fn reads_clock(program: &Compiled) -> bool {
    program
        .prepared
        .program
        .expressions()
        .any(|expr| matches!(expr.op, Op::Builtin(builtin) if builtin.function == "now"))
}
