//! What `boa-fuse compare` measures.

use serde::Serialize;

use crate::plural::count;

/// Each time is that of whole processes, in seconds.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub programs: Vec<Alone>,
    pub one_by_one: Times,
    pub fused: Times,
    pub speed_up: SpeedUp,
    pub equal: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Alone {
    pub name: String,
    #[serde(flatten)]
    pub times: Times,
    /// Whether it gave the same bytes when fused, or failed both ways.
    pub equal: bool,
    /// Whether it gave no result alone.
    pub failed: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Times {
    pub building: f64,
    pub running: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct SpeedUp {
    pub building: f64,
    pub running: f64,
    pub total: f64,
}

impl Comparison {
    pub fn new(programs: Vec<Alone>, fused: Times) -> Comparison {
        let sum = |part: fn(&Times) -> f64| programs.iter().map(|program| part(&program.times)).sum();
        let one_by_one = Times { building: sum(|times| times.building), running: sum(|times| times.running) };
        let speed_up = SpeedUp {
            building: one_by_one.building / fused.building,
            running: one_by_one.running / fused.running,
            total: one_by_one.total() / fused.total(),
        };
        Comparison { equal: programs.iter().all(|program| program.equal), programs, one_by_one, fused, speed_up }
    }
}

impl Times {
    pub fn total(self) -> f64 {
        self.building + self.running
    }
}

impl std::fmt::Display for Comparison {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let width = self.programs.iter().map(|program| program.name.chars().count() + 2).fold(10, usize::max);
        writeln!(out, "{:width$}  {:>10}  {:>10}  {:>10}", "seconds", "building", "running", "total")?;
        let rows = self.programs.iter().map(|program| (format!("  {}", program.name), program.times));
        for (name, times) in rows.chain([("one by one".to_owned(), self.one_by_one), ("fused".to_owned(), self.fused)])
        {
            writeln!(out, "{name:width$}  {:10.3}  {:10.3}  {:10.3}", times.building, times.running, times.total())?;
        }
        let SpeedUp { building, running, total } = self.speed_up;
        writeln!(out, "{:width$}  {building:9.2}x  {running:9.2}x  {total:9.2}x", "speed-up")?;
        let failed = self.programs.iter().filter(|program| program.failed && program.equal).count();
        let compared = count(self.programs.len() - failed, "program");
        write!(out, "\nThe outputs of {compared} are {}.", if self.equal { "equal" } else { "NOT equal" })?;
        if failed > 0 {
            write!(out, " {} failed both ways.", count(failed, "program"))?;
        }
        Ok(())
    }
}
