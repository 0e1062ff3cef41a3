//! What `boa-fuse compare` measures.

use serde::{Deserialize, Serialize};

/// Each time is that of whole processes, in seconds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub programs: Vec<Alone>,
    pub one_by_one: Times,
    pub fused: Times,
    pub speed_up: SpeedUp,
    pub equal: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alone {
    pub name: String,
    #[serde(flatten)]
    pub times: Times,
    /// Whether it gave the same bytes when fused, or failed both ways.
    pub equal: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Times {
    pub building: f64,
    pub running: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpeedUp {
    pub building: f64,
    pub running: f64,
    pub total: f64,
}

impl Times {
    pub fn total(self) -> f64 {
        self.building + self.running
    }
}
