//! Functions, traversals and visitors: the bodies that can capture variables.

use std::collections::BTreeSet;

use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType;

use super::{Checker, builtins, poison};
use crate::diagnostic::Diagnostic;
use crate::ir::{
    Block, Clause, Expr, Function, FunctionId, Initial, Op, Site, SiteId, Statement, Storage, Type, VariableId,
};
use crate::source::Span;
use crate::syntax::ast::{self, Name, TypeKind};

pub struct Frame {
    pub role: Role,
    pub captures: BTreeSet<VariableId>,
}

#[derive(Clone)]
pub enum Role {
    /// With the type of its result.
    Function(Type),
    /// With the type of its result, and the parameter that holds the traversal itself.
    Traversal(Type, VariableId),
    /// With a variable that holds the visitor, for the functions inside.
    Clause(Phase, SiteId, VariableId),
}

impl<'a> Checker<'a> {
    /// `written` is the function's type as the program has it, and `ty` what that means.
    pub(super) fn function(
        &mut self,
        written: &ast::Type<'a>,
        ty: Type,
        body: &ast::Statement<'a>,
        span: Span,
    ) -> Expr {
        let Type::Function(signature) = &ty else {
            if ty != Type::Error {
                self.report(Diagnostic::error(
                    written.span,
                    format!("only a function type can have a body, not `{ty}`"),
                ));
            }
            return poison(span);
        };
        let names: Vec<_> = match &written.kind {
            TypeKind::Function(written) => written.parameters.iter().map(|(name, _)| *name).collect(),
            _ => {
                let texts = signature.parameters.iter().map(|it| self.spelling(it.name.as_deref().unwrap_or_default()));
                texts.map(|text| Name { text, span: written.span }).collect()
            }
        };
        let parameters = names.into_iter().zip(signature.parameters.iter().map(|it| it.ty.clone())).collect();
        let id = self.callable(Role::Function(signature.result.clone()), parameters, body, written.span);
        Expr::leaf(Op::Function(id), ty, span)
    }

    pub(super) fn traversal(&mut self, signature: &ast::Signature<'a>, body: &ast::Statement<'a>, span: Span) -> Expr {
        let (resolved, (name, written)) = (self.signature(signature), &signature.parameters[0]);
        let node = resolved.parameters[0].ty.clone();
        if node != Type::Error && !node.is_graph_node() {
            self.report(Diagnostic::error(written.span, "a traversal takes a graph's node, such as a `CFGNode`"));
        }
        let ty = Type::Traversal(resolved.result.clone().into());
        let itself = self.temporary("traversal", ty.clone(), span);
        let id = self.callable(Role::Traversal(resolved.result, itself), vec![(*name, node)], body, span);
        Expr::leaf(Op::Function(id), ty, span)
    }

    /// The nodes of all graphs have some fields in common, so a traversal of another graph's nodes may yet work.
    pub(super) fn check_traversed_graph(&mut self, call: &Expr) {
        let [graph, _, _, traversal, ..] = &call.operands[..] else { return };
        let function = match traversal.op {
            Op::Function(function) => Some(function),
            Op::Variable(id) if self.program[id].reassigned.is_none() => self.traversals.get(&id).copied(),
            _ => None,
        };
        let (Some(function), Some(given)) = (function, builtins::graph_node(graph)) else { return };
        let node = &self.program[self.program.functions[function.0].parameters[0]];
        if node.ty != given && node.ty.is_graph_node() {
            let title = format!("this traversal takes a `{}`, but a `{}` has `{given}`s", node.ty, graph.ty);
            let warning = Diagnostic::warning(traversal.span, title).related(node.span, "declared here");
            self.report(warning.note(format!("it fails if it reads a field that a `{given}` lacks")));
        }
    }

    pub(super) fn fixp(
        &mut self,
        signature: &ast::Signature<'a>,
        second: Name<'a>,
        body: &ast::Statement<'a>,
        span: Span,
    ) -> Expr {
        let resolved = self.signature(signature);
        if let Some(written) =
            signature.result.as_ref().filter(|_| !matches!(resolved.result, Type::Bool | Type::Error))
        {
            self.report(Diagnostic::error(written.span, "a `fixp` gives a `bool`"));
        }
        let (first, ty) = (signature.parameters[0].0, resolved.parameters[0].ty.clone());
        let id = self.callable(
            Role::Function(Type::Bool),
            vec![(first, ty.clone()), (second, ty.clone())],
            body,
            first.span,
        );
        Expr::leaf(Op::Function(id), Type::Fixp(ty.into()), span)
    }

    fn callable(
        &mut self,
        role: Role,
        parameters: Vec<(Name<'a>, Type)>,
        body: &ast::Statement<'a>,
        head: Span,
    ) -> FunctionId {
        let (mut parameters, body, captures) = self.framed(role.clone(), parameters, body);
        let (result, is_traversal) = match role {
            Role::Traversal(result, itself) => {
                parameters.push(itself);
                (result, true)
            }
            Role::Function(result) => (result, false),
            Role::Clause(..) => (Type::Void, false),
        };
        if !matches!(result, Type::Void | Type::Error) && body.iter().all(Statement::can_complete) {
            let error = Diagnostic::error(head, "this can end without a `return`");
            self.report(error.label(format!("it must return `{result}` on every path")));
        }
        let captures = captures.into_iter().collect();
        self.program.functions.push(Function { parameters, result, is_traversal, captures, body });
        FunctionId(self.program.functions.len() - 1)
    }

    fn framed(
        &mut self,
        role: Role,
        parameters: Vec<(Name<'a>, Type)>,
        body: &ast::Statement<'a>,
    ) -> (Vec<VariableId>, Block, BTreeSet<VariableId>) {
        self.frames.push(Frame { role, captures: BTreeSet::new() });
        let jumps = std::mem::take(&mut self.jumps);
        let (parameters, body) = self.scoped(|checker| {
            let parameters = parameters.into_iter().map(|(name, ty)| checker.variable(name, ty, true)).collect();
            (parameters, checker.body(body))
        });
        self.jumps = jumps;
        (parameters, body, self.frames.pop().map(|frame| frame.captures).unwrap_or_default())
    }

    pub(super) fn visitor(&mut self, written: &[ast::Clause<'a>], span: Span) -> Expr {
        let site = SiteId(self.program.sites.len());
        self.program.sites.push(Site { clauses: Vec::new(), captures: Vec::new(), span });
        let (mut clauses, mut captures) = (Vec::new(), BTreeSet::new());
        // By phase, where each type or the wildcard was given its clause.
        let mut taken: Vec<(Phase, Option<NodeType>, Span)> = Vec::new();
        for clause in written {
            let types: Vec<_> = clause.types.iter().map(|name| (self.visited_type(*name), name.span)).collect();
            let claims = types.iter().filter(|(ty, _)| ty.is_some()).copied();
            for (ty, span) in claims.chain(types.is_empty().then_some((None, clause.span))) {
                match taken.iter().find(|(phase, other, _)| (*phase, *other) == (clause.phase, ty)) {
                    Some((.., first)) => {
                        let title = format!(
                            "this visitor already has such a clause for `{}`",
                            ty.map_or("_", |ty| ty.info().name)
                        );
                        self.report(Diagnostic::error(span, title).related(*first, "the first is here"));
                    }
                    None => taken.push((clause.phase, ty, span)),
                }
            }
            let parameter = clause.name.map(|name| (name, types[0].0.map_or(Type::Error, Type::Node)));
            let itself = self.temporary("visitor", Type::Visitor, clause.span);
            let role = Role::Clause(clause.phase, site, itself);
            let (parameters, mut body, captured) = self.framed(role, parameter.into_iter().collect(), &clause.body);
            if self.program[itself].storage == Storage::Captured {
                body.insert(0, Statement::Declare(itself, Expr::leaf(Op::RunningVisitor(site), Type::Visitor, span)));
            }
            let node =
                parameters.first().copied().inspect(|id| self.program.variables[id.0].initial = Initial::Defined);
            let types = types.into_iter().filter_map(|(ty, _)| ty).collect();
            captures.extend(captured);
            clauses.push(Clause { phase: clause.phase, types, node, kinds: None, body });
        }
        for (clause, _) in clauses.iter_mut().zip(written).filter(|(_, written)| written.types.is_empty()) {
            let is_free =
                |ty: &NodeType| !taken.iter().any(|(phase, other, _)| (*phase, *other) == (clause.phase, Some(*ty)));
            clause.types = NodeType::ALL.iter().copied().filter(is_free).collect();
        }
        self.program.sites[site.0] = Site { clauses, captures: captures.into_iter().collect(), span };
        Expr::leaf(Op::Visitor(site), Type::Visitor, span)
    }

    fn visited_type(&mut self, name: Name<'a>) -> Option<NodeType> {
        match self.named_type(name) {
            Type::Node(ty) => return Some(ty),
            Type::Error => {}
            ty => {
                self.report(Diagnostic::error(name.span, format!("`{ty}` is not a type of node, so no walk meets it")))
            }
        }
        None
    }

    /// The visitor of `visit(node)`.
    pub(super) fn running_visitor(&mut self, span: Span) -> Expr {
        let clause = self.frames.iter().enumerate().rev().find_map(|(depth, frame)| match frame.role {
            Role::Clause(_, site, itself) => Some((depth + 1, site, itself)),
            _ => None,
        });
        match clause {
            Some((depth, site, _)) if depth == self.frames.len() => {
                Expr::leaf(Op::RunningVisitor(site), Type::Visitor, span)
            }
            Some((depth, _, itself)) => self.read(itself, depth, span),
            None => {
                let error = Diagnostic::error(span, "outside a visitor, `visit` needs one to be named");
                self.fail(error.help("write `visit(node, the_visitor)`"))
            }
        }
    }

    /// The traversal of `getvalue(node)`.
    pub(super) fn running_traversal(&mut self, span: Span) -> Expr {
        let traversal = self.frames.iter().enumerate().rev().find_map(|(depth, frame)| match frame.role {
            Role::Traversal(_, itself) => Some((depth + 1, itself)),
            _ => None,
        });
        match traversal {
            Some((depth, itself)) => self.read(itself, depth, span),
            None => self.fail(Diagnostic::error(span, "outside a traversal, `getvalue` needs one to be named")),
        }
    }

    /// The program's own copy of a parameter's name, for a body that takes its parameters from a named type.
    fn spelling(&self, name: &str) -> &'a str {
        self.text.find(name).map_or("", |start| &self.text[start..start + name.len()])
    }
}
