//! What earlier runs measured. It only steers estimates, so a file that cannot be read or written is no error.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

const FILE: &str = "timings.json";
const MOST_ENTRIES: usize = 1024;

#[derive(Default, Serialize, Deserialize)]
pub struct Timings {
    runs: u64,
    programs: BTreeMap<String, Timing>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    pub correction: f64,
    pub reduce: f64,
    pub bytes: u64,
    run: u64,
}

impl Timings {
    pub fn read(folder: Option<&Path>) -> Timings {
        let read = || serde_json::from_slice(&std::fs::read(folder?.join(FILE)).ok()?).ok();
        read().unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<Timing> {
        let is_sane =
            |timing: &Timing| (1e-3..=1e6).contains(&timing.correction) && (1e-9..1e9).contains(&timing.reduce);
        self.programs.get(key).copied().filter(is_sane)
    }

    /// A busy machine only ever adds time, so a fall is believed at once and a rise by halves.
    pub fn set(&mut self, key: &str, mut correction: f64, mut reduce: f64, bytes: u64) {
        if let Some(known) = self.get(key) {
            correction = correction.min((correction * known.correction).sqrt());
            reduce = reduce.min((reduce * known.reduce).sqrt());
        }
        let timing = Timing { correction: correction.clamp(1e-3, 1e6), reduce, bytes, run: self.runs };
        self.programs.insert(key.to_owned(), timing);
    }

    /// Forgets the programs that have not run for longest.
    pub fn write(mut self, folder: &Path) -> io::Result<()> {
        let mut runs: Vec<u64> = self.programs.values().map(|timing| timing.run).collect();
        runs.sort_unstable();
        if let Some(&oldest) = runs.iter().nth_back(MOST_ENTRIES) {
            self.programs.retain(|_, timing| timing.run > oldest);
        }
        self.runs = self.runs.wrapping_add(1);
        let mut file = crate::output::Staged::create(folder.join(FILE))?;
        file.write_all(&serde_json::to_vec(&self)?)?;
        file.publish().map(drop)
    }
}
