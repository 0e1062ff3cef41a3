//! Arrays, stacks, queues and tuples.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use super::{Value, position};
use crate::run::budget::reserve;
use crate::{Result, fail};

/// A shared sequence. A stack's top and a queue's newest item are at the back.
#[derive(Clone, Default, PartialEq)]
pub struct List(Rc<RefCell<VecDeque<Value>>>);

impl List {
    pub fn of(items: &[Value]) -> Value {
        Value::List(items.iter().cloned().collect())
    }

    /// The items. Let go of them before calling back into the program.
    #[inline]
    pub fn items(&self) -> Ref<'_, VecDeque<Value>> {
        self.0.borrow()
    }

    #[inline]
    pub fn items_mut(&self) -> RefMut<'_, VecDeque<Value>> {
        self.0.borrow_mut()
    }

    pub fn count(&self) -> i64 {
        self.items().len() as i64
    }

    pub fn get(&self, index: i64) -> Result<Value> {
        let items = self.items();
        Ok(items[position(index, items.len())?].clone())
    }

    pub fn set(&self, index: i64, value: Value) -> Result<()> {
        let mut items = self.items_mut();
        let position = position(index, items.len())?;
        items[position] = value;
        Ok(())
    }

    pub fn slice(&self, start: i64, end: i64) -> Result<Value> {
        let len = self.count();
        if start < 0 || start > end || end > len {
            fail!("the slice {start}:{end} is outside an array of length {len}");
        }
        Ok(Value::List(self.items().range(start as usize..end as usize).cloned().collect()))
    }

    pub(super) fn unshare(&mut self) {
        Rc::make_mut(&mut self.0);
    }

    pub fn concat(&self, other: &List) -> Result<Value> {
        reserve((self.count() + other.count()) as usize * size_of::<Value>())?;
        Ok(Value::List(self.items().iter().chain(other.items().iter()).cloned().collect()))
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> List {
        List(Rc::new(RefCell::new(items.into_iter().map(Into::into).collect())))
    }
}
