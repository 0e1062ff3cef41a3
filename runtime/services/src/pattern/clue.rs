//! Text that every match of a pattern holds. A program that makes patterns from its data, as in `"\\b" + name + "\\b"`,
//! asks each a few times and mostly in vain, so looking for the clue first saves compiling them.

use boa_fuse_job::bytes::find;

#[derive(Default)]
pub struct Clue {
    text: String,
    /// Of ASCII letters. The text is then in lower case.
    ignores_case: bool,
    /// Whether the pattern is this text and nothing else.
    is_all: bool,
}

impl Clue {
    /// Whether the pattern matches, if the clue settles that.
    pub fn verdict(&self, text: &str) -> Option<bool> {
        let found =
            if self.ignores_case { find(&text.to_ascii_lowercase(), &self.text) } else { find(text, &self.text) };
        (found.is_none() || self.is_all).then_some(found.is_some())
    }
}

/// Follows the outermost parts of a pattern, for the longest run of plain characters.
#[derive(Default)]
pub struct Tracker {
    longest: Clue,
    current: Clue,
    is_broken: bool,
    has_given_up: bool,
}

impl Tracker {
    pub fn character(&mut self, character: char, ignores_case: bool) {
        if ignores_case != self.current.ignores_case && !self.current.text.is_empty() {
            self.other();
        }
        self.current.ignores_case = ignores_case;
        self.current.text.push(if ignores_case { character.to_ascii_lowercase() } else { character });
    }

    /// A part that is not one plain character.
    pub fn other(&mut self) {
        self.is_broken = true;
        let run = std::mem::take(&mut self.current);
        if run.text.len() > self.longest.text.len() {
            self.longest = run;
        }
    }

    /// The pattern has alternatives, or a part that may fail to compile or to run, which a clue must not hide.
    pub fn give_up(&mut self) {
        self.has_given_up = true;
    }

    pub fn finish(mut self) -> Clue {
        let is_all = !self.is_broken;
        self.other();
        if self.has_given_up { Clue::default() } else { Clue { is_all, ..self.longest } }
    }
}
