use std::time::{Duration, Instant};

/// When to give up. Without one, every algorithm is deterministic.
#[derive(Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub const NEVER: Self = Self(None);

    pub fn after(budget: Duration) -> Self {
        Self(Instant::now().checked_add(budget))
    }

    pub fn remaining(self) -> Option<Duration> {
        self.0.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn brought_forward(self, time: Duration) -> Self {
        self.remaining().map_or(self, |remaining| Self::after(remaining.saturating_sub(time)))
    }

    pub fn has_passed(self) -> bool {
        self.remaining() == Some(Duration::ZERO)
    }
}
