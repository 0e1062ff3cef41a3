//! Standard error: messages and progress bars. Results never come this way.

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::diagnostic::{Diagnostic, Severity};
use crate::source::Source;

/// Progress is a share of this many steps.
const STEPS: u64 = 1000;

pub struct Console {
    is_quiet: bool,
    has_colour: bool,
    /// There are none unless standard error is a terminal.
    bars: Option<MultiProgress>,
    has_failed: AtomicBool,
}

impl Console {
    /// A quiet console shows only errors, and what programs write to it.
    pub fn new(is_quiet: bool) -> Console {
        let is_terminal = std::io::stderr().is_terminal();
        Console {
            is_quiet,
            has_colour: is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            bars: (is_terminal && !is_quiet).then(MultiProgress::new),
            has_failed: AtomicBool::new(false),
        }
    }

    /// Whether an error has been shown since the last call.
    pub fn take_failure(&self) -> bool {
        self.has_failed.swap(false, Ordering::Relaxed)
    }

    pub fn error(&self, message: impl Display) {
        self.has_failed.store(true, Ordering::Relaxed);
        self.line(format_args!("error: {message:#}"));
    }

    pub fn warning(&self, message: impl Display) {
        self.status(format_args!("warning: {message}"));
    }

    pub fn status(&self, message: impl Display) {
        if !self.is_quiet {
            self.line(message);
        }
    }

    pub fn diagnostic(&self, diagnostic: &Diagnostic, source: &Source) {
        let is_error = diagnostic.severity == Severity::Error;
        self.has_failed.fetch_or(is_error, Ordering::Relaxed);
        if is_error || !self.is_quiet {
            self.line(format_args!("{}\n", diagnostic.render(source, self.has_colour)));
        }
    }

    pub fn line(&self, message: impl Display) {
        // There is nowhere left to report that standard error is closed.
        let write = || _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
        match &self.bars {
            Some(bars) => bars.suspend(write),
            None => write(),
        }
    }

    /// Shows that work goes on, until it is dropped.
    pub fn spinner(&self, label: &'static str) -> Progress {
        let progress = self.show(label, "{spinner} {msg} {elapsed}");
        progress.0.iter().for_each(|bar| bar.enable_steady_tick(Duration::from_millis(100)));
        progress
    }

    pub fn bar(&self, label: &'static str) -> Progress {
        self.show(label, "{msg} {wide_bar} {percent:>3}% {elapsed}")
    }

    fn show(&self, label: &'static str, template: &str) -> Progress {
        Progress(self.bars.as_ref().zip(ProgressStyle::with_template(template).ok()).map(|(bars, style)| {
            bars.add(
                ProgressBar::new(STEPS).with_style(style).with_message(label).with_finish(ProgressFinish::AndClear),
            )
        }))
    }
}

#[derive(Clone)]
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// From 0 to 1. Work that ends within a blink shows nothing.
    pub fn set(&self, share: f64) {
        if let Some(bar) = self.0.as_ref().filter(|bar| bar.elapsed() > Duration::from_millis(200)) {
            bar.set_position((share * STEPS as f64) as u64);
        }
    }
}
