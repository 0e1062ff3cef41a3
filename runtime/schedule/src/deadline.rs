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

    pub fn is_within(self, time: Duration) -> bool {
        self.remaining().is_some_and(|remaining| remaining <= time)
    }

    pub fn has_passed(self) -> bool {
        self.is_within(Duration::ZERO)
    }
}
