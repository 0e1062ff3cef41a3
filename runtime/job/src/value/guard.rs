//! The guards of a `RefCell`, for code that jobs inline.
//!
//! An incremental build inlines the drop of a struct only if it has an inline `Drop` of its own, and `Ref` has none.

use std::cell::{Ref, RefMut};
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

macro_rules! guards {
    ($($name:ident($guard:ident);)*) => {$(
        pub struct $name<'a, T>(ManuallyDrop<$guard<'a, T>>);

        impl<'a, T> From<$guard<'a, T>> for $name<'a, T> {
            #[inline(always)]
            fn from(guard: $guard<'a, T>) -> Self {
                $name(ManuallyDrop::new(guard))
            }
        }

        impl<T> Deref for $name<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                &self.0
            }
        }

        impl<T> Drop for $name<'_, T> {
            #[inline(always)]
            fn drop(&mut self) {
                // SAFETY: This is the guard's last use.
                unsafe { std::ptr::drop_in_place::<$guard<'_, T>>(&raw mut *self.0) }
            }
        }
    )*};
}

guards! {
    Reading(Ref);
    Writing(RefMut);
}

impl<T> DerefMut for Writing<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
