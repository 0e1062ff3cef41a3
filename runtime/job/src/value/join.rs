//! `place = a + b` and `place = union(a, b)`. Where the place alone holds a part, that part grows, so building a string,
//! an array or a set takes linear time.

use std::rc::Rc;

use super::{List, Set, Str, Value};
use crate::Result;
use crate::run::budget::reserve;

/// The operands, worked out but not yet joined. Each counts as a holder.
pub enum Join<'a> {
    /// The first part, and the rest.
    Texts(Str, &'a [&'a str]),
    Lists(&'a [List]),
    Sets(&'a [Set; 2]),
}

impl Value {
    pub fn join(&mut self, join: Join<'_>) -> Result<()> {
        let joined = match (join, &mut *self) {
            (Join::Texts(first, rest), Value::Str(own)) if first.is_defined() && std::ptr::eq(&*first, &**own) => {
                drop(first);
                return own.append(rest);
            }
            (Join::Lists(parts), Value::List(own))
                if Rc::strong_count(&own.0) == 2
                    && let Some(position) = parts.iter().position(|part| Rc::ptr_eq(&part.0, &own.0)) =>
            {
                return own.surround(&parts[..position], &parts[position + 1..]);
            }
            (Join::Sets([first, other]), Value::Set(own))
                if Rc::strong_count(&own.0.0) == 2 && Rc::ptr_eq(&first.0.0, &own.0.0) =>
            {
                own.absorb(other);
                return Ok(());
            }
            (Join::Texts(first, rest), _) => Value::Str(Str::concat_after(first.joined(), rest)?),
            (Join::Lists(parts), _) => List::concat(parts)?,
            (Join::Sets([first, other]), _) => Value::Set(first.union(other)),
        };
        self.assign(joined);
        Ok(())
    }
}

impl List {
    pub fn concat(parts: &[List]) -> Result<Value> {
        let mut all = Vec::with_capacity(reserve_items(parts.iter())?);
        parts.iter().for_each(|part| part.copy_into(&mut all));
        Ok(List::of(all))
    }

    /// Adds the items of other lists at both ends.
    fn surround(&self, before: &[List], after: &[List]) -> Result<()> {
        let mut items = self.items_mut();
        items.reserve(reserve_items(before.iter().chain(after))?);
        before.iter().rev().for_each(|part| part.items().iter().rev().for_each(|item| items.push_front(item.clone())));
        after.iter().for_each(|part| items.extend(part.items().iter().cloned()));
        Ok(())
    }
}

/// Their number of items, if the program has room for copies.
fn reserve_items<'a>(parts: impl Iterator<Item = &'a List>) -> Result<usize> {
    let count: usize = parts.map(|part| part.items().len()).sum();
    reserve(count * size_of::<Value>()).map(|()| count)
}
