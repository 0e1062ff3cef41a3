//! Variables that several functions can see, and functions as values.

use std::cell::RefCell;
use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::guard::{Reading, Writing};
use super::{Join, Kind, Node, Str, Value};
use crate::{Program, Result};

/// A global or captured variable. The typed readers give zero for a slot that holds nothing yet.
#[derive(Default)]
pub struct Slot(RefCell<Value>);

impl Slot {
    /// Let go of it before anything can assign to the variable.
    #[inline]
    pub fn peek(&self) -> Reading<'_, Value> {
        self.0.borrow().into()
    }

    #[inline]
    pub fn replace(&self, value: Value) -> Value {
        self.0.replace(value)
    }

    pub fn get(&self) -> Value {
        self.peek().clone()
    }

    pub fn set(&self, value: Value) {
        self.replace(value);
    }

    #[inline]
    pub fn int(&self) -> i64 {
        if let Value::Int(number) = &*self.peek() { *number } else { 0 }
    }

    #[inline]
    pub fn set_int(&self, number: i64) {
        Writing::from(self.0.borrow_mut()).assign(Value::Int(number));
    }

    #[inline]
    pub fn float(&self) -> f64 {
        if let Value::Float(number) = &*self.peek() { *number } else { 0.0 }
    }

    #[inline]
    pub fn bool(&self) -> bool {
        matches!(*self.peek(), Value::Bool(true))
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        if let Value::Enum(kind, _) = &*self.peek() { *kind } else { 0 }
    }

    #[inline]
    pub fn str(&self) -> Str {
        if let Value::Str(text) = &*self.peek() { text.clone() } else { Str::UNDEFINED }
    }

    pub fn node(&self) -> Node {
        if let Value::Node(node) = &*self.peek() { *node } else { Node::undefined() }
    }

    pub fn join(&self, join: Join<'_>) -> Result<()> {
        self.0.borrow_mut().join(join)
    }
}

/// A function can capture a function that captures another, millions deep, so such a chain is freed in a loop.
impl Drop for Slot {
    fn drop(&mut self) {
        thread_local! {
            /// What an enclosing call will free, if there is one. Without a destructor, the job can be unloaded.
            static WAITING: RefCell<ManuallyDrop<Option<Vec<Value>>>> = const { RefCell::new(ManuallyDrop::new(None)) };
        }
        use Value::{Function, List, Map, Object, Set};
        if !matches!(*self.peek(), List(_) | Map(_) | Set(_) | Function(_) | Object(_)) {
            return;
        }
        let value = self.replace(Value::Undefined);
        let mut next = WAITING.with_borrow_mut(|waiting| match waiting.as_mut() {
            Some(values) => {
                values.push(value);
                None
            }
            None => {
                **waiting = Some(Vec::new());
                Some(value)
            }
        });
        while let Some(value) = next {
            drop(value);
            next = WAITING.with_borrow_mut(|waiting| {
                let next = waiting.as_mut().and_then(Vec::pop);
                waiting.take_if(|_| next.is_none());
                next
            });
        }
    }
}

/// The variables of enclosing functions that a function or visitor uses.
pub type Captures = [Rc<Slot>];

pub type FunctionCode = fn(&Program, &Captures, &mut [Value]) -> Result<Value>;

#[derive(Clone)]
pub struct Function(Rc<(FunctionCode, Box<Captures>, usize)>);

impl Function {
    pub fn new(code: FunctionCode, captures: &Captures) -> Function {
        Function::over_values(0, code, captures)
    }

    /// A traversal's body or a `fixp`, with a number for the type of its values. A variable can hide that type from
    /// the checker.
    pub fn over_values(value_type: usize, code: FunctionCode, captures: &Captures) -> Function {
        Function(Rc::new((code, captures.into(), value_type)))
    }

    pub(crate) fn value_type(&self) -> usize {
        self.0.2
    }

    /// The function may take the arguments. One without a result gives an undefined value.
    pub fn call(&self, program: &Program, arguments: &mut [Value]) -> Result<Value> {
        let (code, captures, _) = &*self.0;
        code(program, captures, arguments)
    }

    pub(super) fn is(&self, other: &Function) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}
