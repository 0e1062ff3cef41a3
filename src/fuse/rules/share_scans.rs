//! A visit that is the last thing its statement does is handed to the task, which walks for all programs at once.
//!
//! ```text
//! if (...) visit(input, v);                            =>   if (...) request({input}, v);
//! foreach (i: int; def(files[i])) visit(files[i], v);  =>   request(files, v);
//! foreach (i: int; def(files[i])) visit(files[i]);     =>   redirect(files);      in a `before` clause
//! stop;
//! ```
//!
//! The loops need an array and a visitor that stay the same throughout: variables that are never assigned to, and
//! a type of array whose items are assigned to nowhere. Programs that change no array of files also share the arrays
//! of the head snapshot.

use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType;

use crate::fuse::uses::Uses;
use crate::ir::{Block, Expr, Op, Program, Quantifier, Site, Statement, Storage, Type, Variable};

pub fn apply(program: &mut Program) -> usize {
    let uses = Uses::of(program);
    program.shares_snapshots = !uses.is_changed(&Type::array(Type::Node(NodeType::ChangedFile)));
    let Program { main, variables, sites, .. } = program;
    let mut rule = Rewrite { variables, uses, places: 0 };
    main.iter_mut().for_each(|statement| rule.request(statement));
    for Site { clauses, .. } in sites {
        // From a file, no walk leads back to one of these, so redirects cannot go round in a circle.
        let is_above_files =
            |ty: &NodeType| matches!(ty, NodeType::Project | NodeType::CodeRepository | NodeType::Revision);
        for clause in clauses.iter_mut().filter(|it| it.phase == Phase::Before && it.types.iter().all(is_above_files)) {
            rule.redirect(&mut clause.body);
        }
    }
    rule.places
}

struct Rewrite<'a> {
    variables: &'a [Variable],
    uses: Uses,
    places: usize,
}

impl Rewrite<'_> {
    fn request(&mut self, statement: &mut Statement) {
        let request = match &*statement {
            Statement::Visit(node, visitor) if !node.may_be_undefined(self.variables) => {
                Some((Expr::new(Op::Items, vec![node.clone()], Type::array(node.ty.clone()), node.span), visitor))
            }
            other => self.visit_of_each(other).map(|(roots, visitor)| (roots.clone(), visitor)),
        };
        if let Some((roots, visitor)) = request {
            *statement = Statement::Request(roots, visitor.clone());
            self.places += 1;
        }
        let tails = match statement {
            Statement::Block(block) => vec![block],
            Statement::If(_, then, otherwise) => vec![then, otherwise],
            Statement::Quantified(quantified) if quantified.quantifier != Quantifier::Foreach => {
                vec![&mut quantified.body]
            }
            _ => Vec::new(),
        };
        tails.into_iter().filter_map(|block| block.last_mut()).for_each(|tail| self.request(tail));
    }

    fn redirect(&mut self, block: &mut Block) {
        if let [.., each, Statement::Stop] = &block[..]
            && let Some((roots, Expr { op: Op::RunningVisitor(_), .. })) = self.visit_of_each(each)
            && roots.ty == Type::array(Type::Node(NodeType::ChangedFile))
        {
            let redirect = Statement::Redirect(roots.clone());
            block.splice(block.len() - 2.., [redirect]);
            self.places += 1;
        }
        for statement in block {
            match statement {
                Statement::Block(block) => self.redirect(block),
                Statement::If(_, then, otherwise) => {
                    [then, otherwise].into_iter().for_each(|block| self.redirect(block))
                }
                Statement::Quantified(quantified) => self.redirect(&mut quantified.body),
                _ => {}
            }
        }
    }

    /// The array and the visitor of `foreach (i: int; def(array[i])) visit(array[i], visitor)`.
    fn visit_of_each<'s>(&self, statement: &'s Statement) -> Option<(&'s Expr, &'s Expr)> {
        let Statement::Quantified(each) = statement else { return None };
        let ([array], [Statement::Visit(node, visitor)]) = (&each.ranges[..], &each.body[..]) else { return None };
        let is_steady = |expr: &Expr| expr.variable().is_some_and(|id| self.variables[id.0].reassigned.is_none());
        let is_item = |expr: &Expr| match (&expr.op, &expr.operands[..]) {
            (Op::Item, [base, index]) => base.variable() == array.variable() && index.variable() == Some(each.index),
            _ => false,
        };
        let is_each = each.quantifier == Quantifier::Foreach
            && matches!((&each.condition.op, &each.condition.operands[..]), (Op::IsDefined, [item]) if is_item(item))
            && is_item(node)
            && self.variables[each.index.0].storage == Storage::Local;
        let is_same_visitor = is_steady(visitor) || matches!(visitor.op, Op::Visitor(_) | Op::RunningVisitor(_));
        (is_each && is_steady(array) && is_same_visitor && !self.uses.is_changed(&array.ty)).then_some((array, visitor))
    }
}
