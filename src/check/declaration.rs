//! Declarations of variables and types.

use std::sync::Arc;

use super::scope::Meaning;
use super::{Checker, builtins};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Initial, Member, Op, Signature, Statement, Storage, Type, UserEnum};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name, TypeKind};

/// Types can double in size with each declaration, and comparing them takes time by their size.
const MAX_TYPE_PARTS: usize = 2000;

impl<'a> Checker<'a> {
    pub(super) fn declaration(
        &mut self,
        is_static: bool,
        name: Name<'a>,
        ty: Option<&ast::Type<'a>>,
        value: Option<&ast::Expr<'a>>,
    ) -> Option<Statement> {
        if let Some(ast::Type { kind: TypeKind::Output(output), span }) = ty {
            if let Some(value) = value {
                self.report(Diagnostic::error(value.span, "an output has no initial value"));
            }
            self.output(name, output, *span);
            return None;
        }
        let declared = ty.map(|ty| self.ty(ty));
        let declare = |checker: &mut Self, ty: Type| {
            let id = checker.variable(name, ty, false);
            if is_static {
                checker.program.variables[id.0].storage = Storage::Static;
            }
            id
        };
        let (id, value) = match value {
            // A function is in scope in its own body.
            Some(ast::Expr { kind: ExprKind::Function(ty, body), span }) => {
                let own = self.ty(ty);
                let id = declare(self, declared.clone().unwrap_or_else(|| own.clone()));
                let function = self.function(ty, own, body, *span);
                (id, self.initializer(function, declared.as_ref()))
            }
            Some(value) => {
                let value = self.value(value);
                let value = self.initializer(value, declared.as_ref());
                let ty = declared.unwrap_or_else(|| self.inferred(&value));
                (declare(self, ty), value)
            }
            None => {
                let ty = declared.unwrap_or(Type::Error);
                (declare(self, ty.clone()), Expr::leaf(Op::Default, ty, name.span))
            }
        };
        if let (Op::Function(function), Type::Traversal(_)) = (&value.op, &value.ty) {
            self.traversals.insert(id, *function);
        }
        self.program.variables[id.0].initial = match value.op {
            Op::Function(function) if matches!(value.ty, Type::Function(_)) => Initial::Function(function),
            Op::Visitor(site) => Initial::Visitor(site),
            // Whether another variable is assigned to is not known until the end.
            Op::Variable(_) => Initial::MaybeUndefined,
            _ if value.may_be_undefined(&self.program.variables) => Initial::MaybeUndefined,
            _ => Initial::Defined,
        };
        let declare = Statement::Declare(id, value);
        Some(if is_static { Statement::Once(id, vec![declare]) } else { declare })
    }

    /// A declared type casts its initial value, where a built-in of that type's name can.
    fn initializer(&mut self, value: Expr, declared: Option<&Type>) -> Expr {
        match declared {
            None => value,
            Some(ty) if ty.is_scalar() && !super::convert::fits(&value, ty, true) => {
                self.cast(value, ty).unwrap_or_else(|value| self.convert(value, ty))
            }
            Some(ty) => self.convert(value, ty),
        }
    }

    fn inferred(&mut self, value: &Expr) -> Type {
        let is_unknown =
            &mut |ty: &Type| matches!(ty, Type::Container(_, item) | Type::Map(item, _) if **item == Type::Void);
        if value.ty.contains(is_unknown) {
            let error = Diagnostic::error(value.span, "the type of an empty container cannot be inferred");
            return self.fail(error.help("declare it, as in `names: array of string = {};`")).ty;
        }
        self.bounded(value.ty.clone(), value.span)
    }

    pub(super) fn type_declaration(&mut self, name: Name<'a>, ty: &ast::Type<'a>) {
        let ty = match &ty.kind {
            TypeKind::Enum(members) => self.enumeration(name.text, members),
            _ => self.ty(ty),
        };
        self.bind(name, Meaning::Type(ty), false);
    }

    pub(super) fn ty(&mut self, ty: &ast::Type<'a>) -> Type {
        let resolved = match &ty.kind {
            TypeKind::Named(name) => return self.named_type(*name),
            TypeKind::Container(container, item) => Type::Container(*container, self.ty(item).into()),
            TypeKind::Map(key, value) => Type::Map(self.ty(key).into(), self.ty(value).into()),
            TypeKind::Tuple(members) => {
                self.distinct(members.iter().filter_map(|member| member.name));
                Type::Tuple(members.iter().map(|member| self.member(member.name, &member.ty)).collect())
            }
            TypeKind::Enum(members) => self.enumeration("enum", members),
            TypeKind::Function(signature) => Type::Function(self.signature(signature).into()),
            TypeKind::Output(_) => self.fail(Diagnostic::error(ty.span, "an output needs a declaration of its own")).ty,
        };
        self.bounded(resolved, ty.span)
    }

    pub(super) fn named_type(&mut self, Name { text, span }: Name<'a>) -> Type {
        self.find_type(text).unwrap_or_else(|| {
            let known = self.scopes.visible(|meaning| matches!(meaning, Meaning::Type(_)));
            let known = known
                .chain(Type::predefined().map(|(name, _)| name))
                .chain(builtins::opaque_types().map(|name| name as &str));
            let error = Diagnostic::error(span, format!("`{text}` is not a type")).suggest(text, known);
            self.fail(error).ty
        })
    }

    pub(super) fn signature(&mut self, signature: &ast::Signature<'a>) -> Signature {
        Signature {
            parameters: signature.parameters.iter().map(|(name, ty)| self.member(Some(*name), ty)).collect(),
            result: signature.result.as_ref().map_or(Type::Void, |ty| self.ty(ty)),
        }
    }

    fn member(&mut self, name: Option<Name<'a>>, ty: &ast::Type<'a>) -> Member {
        Member { name: name.map(|name| name.text.to_owned()), ty: self.ty(ty) }
    }

    fn enumeration(&mut self, name: &str, members: &[Name<'a>]) -> Type {
        self.distinct(members.iter().copied());
        let members = members.iter().map(|member| member.text.to_owned()).collect();
        let kinds = Arc::new(UserEnum { id: self.program.enums.len(), name: name.to_owned(), members });
        self.program.enums.push(kinds.clone());
        Type::UserEnum(kinds)
    }

    fn distinct(&mut self, names: impl Iterator<Item = Name<'a>>) {
        let mut seen = std::collections::HashMap::new();
        for Name { text, span } in names {
            if let Some(first) = seen.insert(text, span) {
                let error = Diagnostic::error(span, format!("`{text}` is already a member of this type"));
                self.report(error.related(first, "first declared here"));
            }
        }
    }

    pub(super) fn bounded(&mut self, ty: Type, span: Span) -> Type {
        let mut parts = 0..MAX_TYPE_PARTS;
        if ty.contains(&mut |_| parts.next().is_none()) {
            return self.fail(Diagnostic::error(span, format!("this type has more than {MAX_TYPE_PARTS} parts"))).ty;
        }
        ty
    }
}
