//! `place = a + b`. Where the place alone holds a part, that part grows, so building a string or an array takes linear time.

use std::rc::Rc;

use super::{List, Str, Value};
use crate::Result;
use crate::run::budget::reserve;

/// The operands of `+`, worked out but not yet joined. Each counts as a holder.
pub enum Join<'a> {
    /// The first part, and the rest.
    Texts(Str, &'a [&'a str]),
    Lists(&'a [List]),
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
            (Join::Texts(first, rest), _) => Value::Str(Str::concat_after(first.joined(), rest)?),
            (Join::Lists(parts), _) => List::concat(parts)?,
        };
        self.assign(joined);
        Ok(())
    }
}

impl List {
    pub fn concat(parts: &[List]) -> Result<Value> {
        let all = List::default();
        all.surround(&[], parts)?;
        Ok(Value::List(all))
    }

    /// Adds the items of other lists at both ends.
    fn surround(&self, before: &[List], after: &[List]) -> Result<()> {
        let more: usize = before.iter().chain(after).map(|part| part.items().len()).sum();
        reserve(more * size_of::<Value>())?;
        let mut items = self.items_mut();
        items.reserve(more);
        before.iter().rev().for_each(|part| part.items().iter().rev().for_each(|item| items.push_front(item.clone())));
        after.iter().for_each(|part| items.extend(part.items().iter().cloned()));
        Ok(())
    }
}
