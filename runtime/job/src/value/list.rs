//! Arrays, stacks, queues and tuples.

use std::cell::{Ref, RefCell, RefMut};
use std::collections::VecDeque;
use std::rc::Rc;

use super::guard::{Reading, Writing};
use super::{Join, Key, Str, Value, outside};
use crate::run::budget::afford;
use crate::{Fault, Result, fail, hash};

/// A shared sequence. A stack's top and a queue's newest item are at the back.
#[derive(Clone, Default)]
pub struct List(pub(super) Rc<RefCell<Items>>);

/// Its drop makes no call for an item that holds nothing.
#[derive(Clone, Default)]
pub(super) struct Items(VecDeque<Value>);

impl Drop for Items {
    fn drop(&mut self) {
        std::mem::take(&mut self.0).into_iter().for_each(Value::discard);
    }
}

impl List {
    pub fn of(items: Vec<Value>) -> Value {
        Value::List(items.into())
    }

    /// The items. Let go of them before calling back into the program.
    #[inline]
    pub fn items(&self) -> Reading<'_, VecDeque<Value>> {
        Ref::map(self.0.borrow(), |items| &items.0).into()
    }

    #[inline]
    pub fn items_mut(&self) -> Writing<'_, VecDeque<Value>> {
        RefMut::map(self.0.borrow_mut(), |items| &mut items.0).into()
    }

    #[inline]
    pub fn count(&self) -> i64 {
        self.items().len() as i64
    }

    #[inline(always)]
    pub fn get(&self, index: i64) -> Result<Value> {
        self.read(index, |item| Ok(item.clone()))
    }

    #[inline(always)]
    pub fn int_at(&self, index: i64) -> Result<i64> {
        self.read(index, |item| if let Value::Int(number) = item { Ok(*number) } else { Err(Fault::undefined()) })
    }

    /// The string may be undefined.
    #[inline(always)]
    pub fn str_at(&self, index: i64) -> Result<Str> {
        self.read(index, |item| Ok(if let Value::Str(text) = item { text.clone() } else { Str::UNDEFINED }))
    }

    /// An item that is a container, which is quicker to copy and drop as such than as a [`Value`].
    #[inline(always)]
    pub fn container_at<T: Clone>(&self, index: i64, variant: fn(&Value) -> Result<&T>) -> Result<T> {
        self.read(index, |item| variant(item).cloned())
    }

    #[inline(always)]
    fn read<T>(&self, index: i64, copy: impl FnOnce(&Value) -> Result<T>) -> Result<T> {
        // SAFETY: Copying an item changes no list. A guard would double the cost.
        let Items(items) = unsafe { self.0.try_borrow_unguarded() }.map_err(|_| Fault::undefined())?;
        copy(items.get(index as usize).ok_or_else(|| outside(index, items.len()))?)
    }

    #[inline(always)]
    pub fn set(&self, index: i64, value: Value) -> Result<()> {
        item_mut(&mut self.items_mut(), index)?.assign(value);
        Ok(())
    }

    pub fn join(&self, index: i64, join: Join<'_>) -> Result<()> {
        item_mut(&mut self.items_mut(), index)?.join(join)
    }

    #[inline(always)]
    pub fn set_int(&self, index: i64, number: i64) -> Result<()> {
        if let Some(Value::Int(item)) = self.items_mut().get_mut(index as usize) {
            *item = number;
            return Ok(());
        }
        self.set_first_int(index, number)
    }

    #[cold]
    fn set_first_int(&self, index: i64, number: i64) -> Result<()> {
        self.set(index, Value::Int(number))
    }

    /// From a position, the next at which the item is the one sought, is undefined, or is the last.
    pub fn search(&self, start: i64, sought: Key<'_>) -> i64 {
        let items = self.items();
        let others = items.len().saturating_sub(1);
        let Some(start) = usize::try_from(start).ok().filter(|start| *start < others) else { return start };
        let found = items.range(start..others).position(|item| sought.is(item) || !item.is_defined());
        let passed = found.unwrap_or(others - start);
        afford(passed);
        (start + passed) as i64
    }

    /// By slices, which is quicker than a deque's iterator.
    pub(crate) fn copy_into(&self, copy: &mut Vec<Value>) {
        <[_; 2]>::from(self.items().as_slices()).into_iter().for_each(|part| copy.extend_from_slice(part));
    }

    pub fn slice(&self, start: i64, end: i64) -> Result<Value> {
        let len = self.count();
        if start < 0 || start > end || end > len {
            fail!("the slice {start}:{end} is outside an array of length {len}");
        }
        Ok(Value::List(self.items().range(start as usize..end as usize).cloned().collect()))
    }

    #[inline]
    pub(super) fn content_hash(&self) -> u64 {
        self.items().iter().take_while(|item| item.is_affordable()).map(Value::content_hash).fold(0, hash::mix)
    }

    pub(super) fn unshare(&mut self) {
        Rc::make_mut(&mut self.0);
    }
}

#[inline(always)]
fn item_mut(items: &mut VecDeque<Value>, index: i64) -> Result<&mut Value> {
    let len = items.len();
    items.get_mut(index as usize).ok_or_else(|| outside(index, len))
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        let (left, right) = (self.items(), other.items());
        let is_same = |(left, right): (&Value, &Value)| left.is_affordable() && left == right;
        Rc::ptr_eq(&self.0, &other.0) || left.len() == right.len() && left.iter().zip(right.iter()).all(is_same)
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> List {
        List(Rc::new(RefCell::new(Items(items.into()))))
    }
}

impl<T: Into<Value>> FromIterator<T> for List {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> List {
        items.into_iter().map(Into::into).collect::<Vec<_>>().into()
    }
}
