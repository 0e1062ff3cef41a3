//! Orders the map, shuffle and reduce tasks of many jobs to minimise the sum of weight × completion time, after Chen,
//! Kodialam and Lakshman, "Joint Scheduling of Processing and Shuffle Phases in MapReduce Systems".
//!
//! ```text
//! costs ── Placer ──▶ Instance ──▶ task graph ──▶ LP ──▶ order ──▶ dispatcher ──▶ (search) ──▶ Schedule
//! ```
//!
//! [`solve`] runs an [`Algorithm`] to its end. [`plan`] does so within a time budget, and [`online()`] does it again
//! whenever a job arrives or ends. The crate knows nothing of what the tasks compute, and times are in any one unit.
//!
//! ```
//! use boa_fuse_schedule::{Algorithm, Instance, Job, Placer, plan};
//! use std::time::Duration;
//!
//! let mut placer = Placer::new(2);
//! let mut job = |name: &str, maps: &[f64]| Job {
//!     name: name.into(),
//!     weight: 1.0,
//!     release: 0.0,
//!     maps: placer.place(maps),
//!     reduces: placer.place(&[1.0, 1.0]),
//!     transfers: None,
//! };
//! let instance = Instance { processors: 2, jobs: vec![job("slow", &[9.0, 9.0]), job("fast", &[2.0, 2.0])] };
//! let planned = plan(&instance, Algorithm::HMashers, Duration::from_millis(5))?;
//! assert_eq!(planned.schedule.jobs[1].completion, 3.0);
//! # anyhow::Ok(())
//! ```

mod algorithm;
pub mod command;
mod deadline;
mod dispatch;
mod drawing;
mod exact;
mod experiments;
pub mod gantt;
mod graph;
mod instance;
mod lp;
mod online;
mod order;
mod pack;
mod partition;
mod placement;
mod plan;
mod schedule;
mod search;
mod table;
mod workload;

pub use algorithm::{Algorithm, Options, solve};
pub use instance::{Instance, Job, Step, Task, TaskRef};
pub use lp::{Bound, Method, lower_bound};
pub use online::online;
pub use placement::Placer;
pub use plan::{Plan, plan};
pub use schedule::{JobSchedule, Schedule, Span};
pub use workload::Workload;
