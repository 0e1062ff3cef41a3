//! Traversals: functions that run on each node of a graph and keep a value for it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use super::model::{Form, Graph, Handle, Id};
use crate::schema::{Kind, TraversalDirection, TraversalKind};
use crate::value::{Object, Slot};
use crate::{Function, Program, Result, Value, fail};

pub(super) struct Traversal {
    body: Function,
    /// By node id, whatever the graph, so that one graph of a method can use what was found on another.
    values: RefCell<Vec<Value>>,
}

impl Object for Traversal {}

/// Its values can be traversals in turn, millions deep, and a slot frees such a chain in a loop.
impl Drop for Traversal {
    fn drop(&mut self) {
        Slot::default().set(Value::List(self.values.take().into_iter().collect()));
    }
}

/// What `traversal(node: N): T { ... }` compiles to. `body` takes the node and the traversal itself.
pub fn traversal(body: Function) -> Value {
    Value::new_object(Traversal { body, values: RefCell::default() })
}

/// What a traversal last returned for the node, which is undefined if it has not.
///
/// Boa: `getvalue(CFGNode|CDGNode|DDGNode|PDGNode|TreeNode, traversal of T): T`
pub fn getvalue(program: &Program, node: &Value, traversal: &Value) -> Result<Value> {
    Ok(traversal.object::<Traversal>()?.value(program, node.vertex()?.id))
}

/// Forgets a traversal's values.
///
/// Boa: `clear(traversal of T)` (Mutates, Empties)
pub fn clear(program: &Program, traversal: &Value) -> Result<()> {
    program.touch();
    traversal.object::<Traversal>()?.values.borrow_mut().clear();
    Ok(())
}

/// Runs a traversal once on each node. An undefined graph has none.
///
/// Boa: `traverse(CFG|CDG|DDG|PDG|PDGSlicer|PDTree, TraversalDirection, TraversalKind, traversal of T)`
pub fn traverse(program: &Program, graph: &Value, direction: Kind, kind: Kind, traversal: &Value) -> Result<()> {
    let Some(walk) = Walk::new(program, graph, direction, traversal)? else { return Ok(()) };
    walk.pass(&walk.order(kind))
}

/// Runs a traversal until a `fixp`, given each node's value and the one before it, says that they have settled.
///
/// Boa: `traverse(CFG|CDG|DDG|PDG|PDGSlicer|PDTree, TraversalDirection, TraversalKind, traversal of T, fixp)`
pub fn traverse_to_fixed_point(
    program: &Program,
    graph: &Value,
    direction: Kind,
    kind: Kind,
    traversal: &Value,
    settled: &Function,
) -> Result<()> {
    use TraversalKind::*;
    let Some(walk) = Walk::new(program, graph, direction, traversal)? else { return Ok(()) };
    match kind {
        // Without a loop, every edge leads to a higher id, so one pass is enough.
        HYBRID if walk.graph.form == Form::Flow && !walk.graph.body.has_loop => walk.pass(&walk.order(ITERATIVE)),
        HYBRID => walk.work_off(walk.forward, settled),
        WORKLIST_POSTORDER | WORKLIST_REVERSEPOSTORDER => walk.work_off(kind == WORKLIST_REVERSEPOSTORDER, settled),
        _ => walk.repeat(&walk.order(kind), settled),
    }
}

impl Traversal {
    pub fn value(&self, program: &Program, id: Id) -> Value {
        program.touch();
        self.values.borrow().get(id as usize).cloned().unwrap_or_default()
    }
}

/// One call of `traverse`.
struct Walk<'a> {
    program: &'a Program,
    graph: Rc<Graph>,
    forward: bool,
    traversal: &'a Traversal,
    /// The traversal, as its body is given it.
    itself: &'a Value,
}

impl<'a> Walk<'a> {
    fn new(program: &'a Program, graph: &Value, direction: Kind, itself: &'a Value) -> Result<Option<Self>> {
        program.touch();
        let (forward, traversal) = (direction == TraversalDirection::FORWARD, itself.object()?);
        Ok(Handle::graph(graph).ok().map(|graph| Walk { program, graph, forward, traversal, itself }))
    }

    fn order(&self, kind: Kind) -> Vec<Id> {
        use TraversalKind::*;
        let (graph, is_flow) = (&*self.graph, self.graph.form == Form::Flow);
        let reversed = |mut ids: Vec<Id>| {
            ids.reverse();
            ids
        };
        match (kind, self.forward) {
            (DFS, true) => graph.search(graph.roots(), true, is_flow).preorder,
            // Only a control-flow graph has one last node, which all the others reach.
            (DFS, false) => graph.search(&graph.members, false, true).preorder,
            (POSTORDER, _) | (WORKLIST_POSTORDER, false) | (WORKLIST_REVERSEPOSTORDER, true) => self.postorder(),
            (WORKLIST_POSTORDER | WORKLIST_REVERSEPOSTORDER, _) => reversed(self.postorder()),
            (REVERSEPOSTORDER, _) => reversed(graph.search(graph.roots(), true, true).postorder),
            (ITERATIVE, false) => reversed(graph.members.clone()),
            _ => graph.members.clone(),
        }
    }

    fn postorder(&self) -> Vec<Id> {
        self.graph.search(self.graph.roots(), true, false).postorder
    }

    fn pass(&self, order: &[Id]) -> Result<()> {
        order.iter().try_for_each(|id| self.visit(*id).map(drop))
    }

    /// Makes passes until one of them changes nothing.
    fn repeat(&self, order: &[Id], settled: &Function) -> Result<()> {
        let value = |id: &Id| self.traversal.value(self.program, *id);
        loop {
            let before: Vec<_> = order.iter().map(|id| snapshot(&value(id))).collect();
            self.pass(order)?;
            let mut is_settled = true;
            for (id, before) in order.iter().zip(before) {
                is_settled = is_settled && self.is_settled(settled, value(id), before)?;
            }
            if is_settled {
                return Ok(());
            }
        }
    }

    /// Visits each node, and again whenever a value that flows into it has changed. The list starts in postorder,
    /// and is a stack or a queue.
    fn work_off(&self, is_stack: bool, settled: &Function) -> Result<()> {
        let mut pending = VecDeque::from(self.postorder());
        let mut is_pending = vec![false; self.graph.id_limit()];
        pending.iter().for_each(|id| is_pending[*id as usize] = true);
        let mut previous = vec![Value::Undefined; self.graph.id_limit()];
        while let Some(id) = if is_stack { pending.pop_back() } else { pending.pop_front() } {
            is_pending[id as usize] = false;
            let value = self.visit(id)?;
            let before = std::mem::replace(&mut previous[id as usize], snapshot(&value));
            if !self.is_settled(settled, value, before)? {
                let affected = self.graph.neighbours(id, self.forward);
                pending.extend(affected.filter(|next| !std::mem::replace(&mut is_pending[*next as usize], true)));
            }
        }
        Ok(())
    }

    /// Runs the body on a node, and gives the value that is now kept for it.
    fn visit(&self, id: Id) -> Result<Value> {
        let mut value = self.call(&self.traversal.body, [self.graph.vertex(id), self.itself.clone()])?;
        let mut values = self.traversal.values.borrow_mut();
        if value.is_defined() && values.len() <= id as usize {
            values.resize(self.graph.id_limit(), Value::Undefined);
        }
        if let Some(kept) = values.get_mut(id as usize) {
            // The body mostly returns a new value or the kept one, which then needs no copy.
            *kept = Value::Undefined;
            isolate(&mut value);
            *kept = value.clone();
        }
        Ok(value)
    }

    fn is_settled(&self, settled: &Function, value: Value, before: Value) -> Result<bool> {
        if !value.is_defined() || !before.is_defined() {
            return Ok(!value.is_defined());
        }
        if settled.value_type() != self.traversal.body.value_type() {
            fail!("the `fixp` takes values of another type than the traversal gives");
        }
        self.call(settled, [value, before])?.bool()
    }

    fn call(&self, function: &Function, mut arguments: [Value; 2]) -> Result<Value> {
        self.program.enter()?;
        let result = function.call(self.program, &mut arguments)?;
        self.program.leave();
        Ok(result)
    }
}

/// A copy that stays as it is when the program goes on to change a container, or the containers in a tuple.
fn snapshot(value: &Value) -> Value {
    let mut copy = value.clone();
    isolate(&mut copy);
    copy
}

/// Turns a value into a [`snapshot`] of itself.
fn isolate(value: &mut Value) {
    value.unshare();
    if let Value::List(list) = value {
        list.items_mut().iter_mut().for_each(Value::unshare);
    }
}
