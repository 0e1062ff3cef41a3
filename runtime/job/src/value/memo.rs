//! What a program's costly expressions gave for the strings and numbers that they have met in this project.

use std::cell::{Cell, RefCell};

use super::table::{Entry, Table};
use super::{Key, Str, Value};
use crate::Result;
use crate::run::budget;

/// What a program may remember. None of it counts against the program's limit, which must not depend on a rule.
const MOST_BYTES: i64 = 2 << 20;
/// Longer texts seldom repeat.
const LONGEST_KEY: usize = 160;

// An expression is remembered for as long as it has credit, which takes one hit in three. Otherwise it is tried now
// and then.
const MOST_CREDIT: i32 = 1 << 15;
/// Numbers such as dates repeat at once or never, while a text's words take a while.
const FIRST_CREDIT_FOR_NUMBERS: i32 = 1 << 9;
const HIT: i32 = 32;
const MISS: i32 = -16;
const BYPASS: i32 = 1;

#[derive(Default)]
pub struct Memos {
    /// By the expression's number in its program.
    memos: RefCell<Vec<Memo>>,
    bytes: Cell<i64>,
}

#[derive(Default)]
struct Memo {
    table: Table,
    credit: Option<i32>,
}

/// Works out an expression from its one input.
pub type Work<'a> = &'a dyn Fn(Value) -> Result<Value>;

impl Memos {
    pub fn recall(&self, number: usize, key: Key<'_>, work: Work<'_>) -> Result<Value> {
        let mut memos = self.memos.borrow_mut();
        if memos.len() <= number {
            memos.resize_with(number + 1, Memo::default);
        }
        let Memo { table, credit } = &mut memos[number];
        let credit =
            credit.get_or_insert(if matches!(key, Key::Text(_)) { MOST_CREDIT } else { FIRST_CREDIT_FOR_NUMBERS });
        if *credit < 0 || matches!(key, Key::Text(text) if text.len() > LONGEST_KEY) {
            *credit += if *credit < 0 { BYPASS } else { 0 };
            return work(if let Key::Text(text) = key { Value::Str(text.clone()) } else { key.to_value() });
        }
        let hash = key.hash();
        if let Some(entry) = table.find(hash, key).and_then(|position| table.at(position)) {
            *credit = MOST_CREDIT.min(*credit + HIT);
            return Ok(entry.value.clone());
        }
        *credit += MISS;
        let value = budget::on_credit(&self.bytes, || {
            // With a copy of the text, nothing that the program has paid for is kept alive.
            let key = match key {
                Key::Text(text) if !text.is_borrowed() => Value::Str(Str::from(text.as_str())),
                _ => key.to_value(),
            };
            work(key.clone()).inspect(|value| _ = table.push(Entry { hash, key, value: value.clone() }))
        });
        drop(memos);
        if self.bytes.get() > MOST_BYTES {
            self.clear();
        }
        value
    }

    pub fn clear(&self) {
        self.memos.borrow_mut().iter_mut().for_each(|memo| memo.table = Table::default());
        budget::repay(&self.bytes);
    }
}
