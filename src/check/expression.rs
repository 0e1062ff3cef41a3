//! Literals, fields and indices.

use boa_fuse_job::schema::{FieldType, Kind};

use super::convert::fits;
use super::scope::Meaning;
use super::{Checker, builtins, poison};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Member, Op, Type};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name};

impl<'a> Checker<'a> {
    /// An expression that must give a value.
    pub(super) fn value(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let value = self.expression(expr);
        if value.ty == Type::Void {
            return self.fail(Diagnostic::error(expr.span, "this call has no result"));
        }
        value
    }

    pub(super) fn typed(&mut self, expr: &ast::Expr<'a>, expected: &Type) -> Expr {
        let value = self.value(expr);
        self.convert(value, expected)
    }

    pub(super) fn expression(&mut self, expr: &ast::Expr<'a>) -> Expr {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(number) => Expr::leaf(Op::Int(*number), Type::Int, span),
            ExprKind::Time(number) => Expr::leaf(Op::Int(*number), Type::Time, span),
            ExprKind::Float(number) => Expr::leaf(Op::Float(*number), Type::Float, span),
            ExprKind::String(text) => Expr::leaf(Op::String(text.clone()), Type::String, span),
            ExprKind::Name(name) => self.name(*name),
            ExprKind::Items(items) => self.items(items, span),
            ExprKind::Pairs(pairs) => self.pairs(pairs, span),
            ExprKind::Field(base, name) => self.field(base, *name, span),
            ExprKind::Index(base, index) => self.index(base, index, span),
            ExprKind::Slice(base, start, end) => {
                let operands = vec![self.value(base), self.typed(start, &Type::Int), self.typed(end, &Type::Int)];
                match operands[0].ty.clone() {
                    ty if ty.array_item().is_some() || ty == Type::Error => Expr::new(Op::Slice, operands, ty, span),
                    ty => self.fail(Diagnostic::error(base.span, format!("only an array can be sliced, not `{ty}`"))),
                }
            }
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand, span),
            ExprKind::Binary(operator, at, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                self.binary(*operator, *at, left, right)
            }
            ExprKind::Function(ty, body) => {
                let own = self.ty(ty);
                self.function(ty, own, body, span)
            }
            ExprKind::Traversal(signature, body) => self.traversal(signature, body, span),
            ExprKind::Fixp(signature, second, body) => self.fixp(signature, *second, body, span),
            ExprKind::Visitor(clauses) => self.visitor(clauses, span),
        }
    }

    /// Items of one type make an array and others a tuple, until something else is expected of them.
    fn items(&mut self, items: &[ast::Expr<'a>], span: Span) -> Expr {
        let items: Vec<_> = items.iter().map(|item| self.value(item)).collect();
        let ty = match items.first() {
            None => Type::array(Type::Void),
            Some(first) if items.iter().all(|item| item.ty == first.ty) => Type::array(first.ty.clone()),
            Some(_) => Type::Tuple(items.iter().map(|item| Member { name: None, ty: item.ty.clone() }).collect()),
        };
        Expr::new(Op::Items, items, ty, span)
    }

    fn pairs(&mut self, pairs: &[(ast::Expr<'a>, ast::Expr<'a>)], span: Span) -> Expr {
        let operands: Vec<_> = pairs.iter().flat_map(|(key, value)| [key, value]).map(|it| self.value(it)).collect();
        let widest = |start: usize| {
            let column = operands.iter().skip(start).step_by(2);
            column.reduce(
                |widest, next| {
                    if fits(next, &widest.ty, true) || !fits(widest, &next.ty, true) { widest } else { next }
                },
            )
        };
        let [key, value] = [0, 1].map(|start| widest(start).map_or(Type::Void, |widest| widest.ty.clone()).into());
        let ty = Type::Map(key, value);
        self.convert(Expr::new(Op::Pairs, operands, ty.clone(), span), &ty)
    }

    fn field(&mut self, base: &ast::Expr<'a>, name: Name<'a>, span: Span) -> Expr {
        if let ExprKind::Name(owner) = base.kind
            && !matches!(self.scopes.find(owner.text), Some(Meaning::Variable(..)))
            && let Some(ty) = self.find_type(owner.text).filter(Type::is_enum)
        {
            return self.kind(ty, name, span);
        }
        let base = self.value(base);
        let mut known: Vec<String> = Vec::new();
        match &base.ty {
            Type::Error => return poison(span),
            Type::Node(ty) => {
                let fields = ty.info().fields.iter().filter(|field| field.ty != FieldType::Tree);
                if let Some(field) = fields.clone().find(|field| field.name == name.text) {
                    return Expr::new(Op::Field(field), vec![base], Type::of_field(field), span);
                }
                known.extend(fields.map(|field| field.name.to_owned()));
            }
            Type::Tuple(members) => {
                let by_name = members.iter().position(|member| member.name.as_deref() == Some(name.text));
                let by_place = || (0..members.len()).find(|place| format!("f{place}") == name.text);
                if let Some(place) = by_name.or_else(by_place) {
                    let (ty, index) = (members[place].ty.clone(), Expr::leaf(Op::Int(place as i64), Type::Int, span));
                    return Expr::new(Op::Item, vec![base, index], ty, span);
                }
                known.extend(members.iter().filter_map(|member| member.name.clone()));
            }
            _ => {}
        }
        let owner = base.ty.to_string();
        if let Some(call) = builtins::resolve(&format!("{owner}.{}", name.text), &mut vec![base], span) {
            return call;
        }
        known.extend(builtins::names().filter_map(|it| Some(it.strip_prefix(&owner)?.strip_prefix('.')?.to_owned())));
        let error = Diagnostic::error(name.span, format!("`{owner}` has no field `{}`", name.text));
        let error = error.suggest(name.text, known.iter().map(String::as_str));
        self.fail(if known.is_empty() { error } else { error.note(format!("its fields are {}", known.join(", "))) })
    }

    fn kind(&mut self, ty: Type, name: Name<'a>, span: Span) -> Expr {
        let (kind, known): (_, Vec<&str>) = match &ty {
            Type::Enum(kinds) => (kinds.info().kind(self.renamed_kind(*kinds, name.text)), kinds.info().names.to_vec()),
            Type::UserEnum(kinds) => {
                let kind = kinds.members.iter().position(|member| member == name.text);
                (kind.map(|kind| kind as Kind), kinds.members.iter().map(String::as_str).collect())
            }
            _ => (None, Vec::new()),
        };
        match kind {
            Some(kind) => Expr::leaf(Op::Kind(kind), ty, span),
            None => {
                let error = Diagnostic::error(name.span, format!("`{ty}` has no member `{}`", name.text));
                self.fail(error.suggest(name.text, known))
            }
        }
    }

    fn index(&mut self, base: &ast::Expr<'a>, index: &ast::Expr<'a>, span: Span) -> Expr {
        let (base, index) = (self.value(base), self.value(index));
        let (op, key, item) = match (&base.ty, base.ty.array_item()) {
            (Type::Error, _) => return poison(span),
            (Type::Map(key, value), _) => (Op::Entry, Type::clone(key), Type::clone(value)),
            (_, Some(item)) => (Op::Item, Type::Int, item.clone()),
            (ty, _) => {
                let error = Diagnostic::error(base.span, format!("`{ty}` cannot be indexed"));
                return self.fail(match ty {
                    Type::String => error.help("take a part of a string with `substring`"),
                    Type::Container(..) => error.help("`values(...)` gives its items as an array"),
                    _ => error,
                });
            }
        };
        let index = self.convert(index, &key);
        Expr::new(op, vec![base, index], item, span)
    }
}
