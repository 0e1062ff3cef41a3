//! Declarations of outputs, and emits to them.

use boa_fuse_engine::{AGGREGATORS, Aggregator, Column, Scalar, Weight};

use super::convert::fit;
use super::scope::Meaning;
use super::{Checker, builtins, poison};
use crate::diagnostic::Diagnostic;
use crate::ir::{Expr, Op, Output, Quantified, Quantifier, Statement, Type};
use crate::plural::count;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind, Name};

/// The types that an output was declared with.
#[derive(Clone)]
pub struct Shape {
    indices: Vec<Type>,
    value: Type,
    weight: Option<Type>,
    /// Whether the values are ranked by weight, so that an emit may leave it out.
    is_ranked: bool,
}

impl<'a> Checker<'a> {
    pub(super) fn output(&mut self, name: Name<'a>, written: &ast::Output<'a>, span: Span) {
        let arguments = written.arguments.iter().map(|argument| self.number(argument)).collect::<Vec<_>>();
        let (index_types, indices) = written.indices.iter().map(|index| self.column(index)).unzip();
        let (value_type, mut value) = self.column(&written.value);
        value.ty = value_type.array_item().map_or(value.ty, scalar);
        let (mut weight_type, mut weight) = written.weight.as_ref().map(|weight| self.column(weight)).unzip();
        let aggregator = Aggregator::named(written.aggregator.text);
        let is_ranked = aggregator.is_some_and(|aggregator| matches!(aggregator.weight, Weight::Required(_)));
        if is_ranked && weight.is_none() {
            (weight_type, weight) = (Some(Type::Float), Some(Column { name: None, ty: Scalar::Float }));
        }
        let is_sound =
            arguments.iter().all(Option::is_some) && value_type != Type::Error && weight_type != Some(Type::Error);
        let declaration = boa_fuse_engine::Output {
            name: name.text.to_owned(),
            aggregator: written.aggregator.text.to_owned(),
            arguments: arguments.into_iter().flatten().collect(),
            indices,
            value,
            weight,
        };
        match declaration.check() {
            Err(_) if aggregator.is_none() => {
                let (Name { text, span }, known) = (written.aggregator, AGGREGATORS.iter().map(|it| it.name));
                let error =
                    Diagnostic::error(span, format!("there is no aggregator `{text}`")).suggest(text, known.clone());
                self.report(error.note(format!("the aggregators are {}", known.collect::<Vec<_>>().join(", "))));
            }
            Err(why) if is_sound => self.report(Diagnostic::error(span, why)),
            _ => {}
        }
        if let Some(span) = written.format {
            self.report(Diagnostic::warning(span, "an output's `format` has no effect, as in Boa"));
        }
        let is_twin = |output: &&Output| output.declaration.name == name.text;
        if let Some(twin) = self.program.outputs.iter().find(is_twin).filter(|_| self.scopes.find(name.text).is_none())
        {
            let error = Diagnostic::error(name.span, format!("there is already an output `{}`", name.text));
            self.report(error.related(twin.span, "first declared here"));
        }
        self.bind(name, Meaning::Output(self.outputs.len()), false);
        self.outputs.push(Shape { indices: index_types, value: value_type, weight: weight_type, is_ranked });
        let side_effect = aggregator.is_some_and(|aggregator| aggregator.side_effect);
        self.program.outputs.push(Output { declaration, side_effect, span: name.span });
    }

    fn number(&mut self, argument: &ast::Expr<'a>) -> Option<f64> {
        match self.value(argument) {
            Expr { op: Op::Int(number), .. } => return Some(number as f64),
            Expr { op: Op::Float(number), .. } => return Some(number),
            Expr { ty: Type::Error, .. } => {}
            _ => self.report(Diagnostic::error(argument.span, "an aggregator's argument must be a literal number")),
        }
        None
    }

    fn column(&mut self, component: &ast::Component<'a>) -> (Type, Column) {
        let ty = self.ty(&component.ty);
        if ty.contains(&mut |ty| ty.is_closure() || matches!(ty, Type::Opaque(_))) {
            self.report(Diagnostic::error(component.ty.span, format!("`{ty}` cannot be written to an output")));
        }
        let column = Column { name: component.name.map(|name| name.text.to_owned()), ty: scalar(&ty) };
        (ty, column)
    }

    pub(super) fn emit(
        &mut self,
        target: &ast::Expr<'a>,
        value: &ast::Expr<'a>,
        weight: Option<&ast::Expr<'a>>,
        span: Span,
    ) -> Option<Statement> {
        let (root, indices) = unindexed(target);
        let mut data: Vec<_> = indices.into_iter().chain([value]).map(|expr| self.value(expr)).collect();
        let weight = weight.map(|weight| self.value(weight));
        let id = self.emitted_to(root)?;
        let (shape, declared) = (self.outputs[id].clone(), self.program.outputs[id].span);
        let mismatch = |span, title: String| Diagnostic::error(span, title).related(declared, "declared here");
        if data.len() != shape.indices.len() + 1 {
            let wanted = count(shape.indices.len(), "index");
            self.report(mismatch(target.span, format!("this output takes {wanted}, not {}", data.len() - 1)));
            return None;
        }
        match (weight, &shape.weight) {
            (Some(weight), Some(_)) => data.push(weight),
            (None, Some(ty)) if shape.is_ranked => data.push(fit(Expr::leaf(Op::Int(1), Type::Int, span), ty)),
            (None, Some(ty)) => self.report(mismatch(span, format!("this output needs a weight of type `{ty}`"))),
            (Some(weight), None) => self.report(mismatch(weight.span, "this output takes no weight".to_owned())),
            (None, None) => {}
        }
        let types = shape.indices.iter().chain([&shape.value]).chain(&shape.weight);
        let data: Vec<_> = data.into_iter().zip(types).map(|(datum, ty)| self.convert(datum, ty)).collect();
        Some(match shape.value.array_item() {
            Some(item) => self.emit_items(id, data, item),
            None => self.emit_texts(id, data),
        })
    }

    /// As in Boa, each item of an array is a value of its own.
    fn emit_items(&mut self, id: usize, mut data: Vec<Expr>, item: &Type) -> Statement {
        let mut block: Vec<_> = data.iter_mut().map(|datum| self.evaluate_once(datum)).collect();
        let value = &mut data[self.outputs[id].indices.len()];
        let (array, span) = (value.clone(), value.span);
        let index = self.temporary("position", Type::Int, span);
        *value = Expr::new(
            Op::Item,
            vec![array.clone(), Expr::leaf(Op::Variable(index), Type::Int, span)],
            item.clone(),
            span,
        );
        block.push(Statement::Quantified(Quantified {
            quantifier: Quantifier::Foreach,
            index,
            ranges: vec![array],
            item: None,
            bind: Vec::new(),
            condition: Expr::leaf(Op::Bool(true), Type::Bool, span),
            body: vec![self.emit_texts(id, data)],
        }));
        Statement::Block(block)
    }

    /// Nodes, tuples and containers travel as their text.
    fn emit_texts(&self, id: usize, data: Vec<Expr>) -> Statement {
        let text = |datum: Expr| {
            self.cast(datum, &Type::String).unwrap_or_else(|tuple| {
                let (span, pattern) = (tuple.span, Expr::leaf(Op::String("%s".to_owned()), Type::String, tuple.span));
                builtins::resolve("format", &mut vec![pattern, tuple], span).unwrap_or(poison(span))
            })
        };
        Statement::Emit(
            id,
            data.into_iter().map(|datum| if datum.ty.is_scalar() { datum } else { text(datum) }).collect(),
        )
    }

    fn emitted_to(&mut self, root: &ast::Expr<'a>) -> Option<usize> {
        let ExprKind::Name(Name { text, span }) = root.kind else {
            self.report(Diagnostic::error(root.span, "only an output can be sent values"));
            return None;
        };
        let error = match self.scopes.find(text) {
            Some(Meaning::Output(id)) => return Some(*id),
            Some(_) => Diagnostic::error(span, format!("`{text}` is not an output")),
            None => Diagnostic::error(span, format!("there is no output `{text}`"))
                .suggest(text, self.scopes.visible(|meaning| matches!(meaning, Meaning::Output(_)))),
        };
        self.report(error);
        None
    }
}

fn scalar(ty: &Type) -> Scalar {
    match ty {
        Type::Int => Scalar::Int,
        Type::Float => Scalar::Float,
        Type::Bool => Scalar::Bool,
        Type::Time => Scalar::Time,
        _ => Scalar::Text,
    }
}

/// `a[i][j]` as `a` and its indices.
pub fn unindexed<'e, 'a>(mut expr: &'e ast::Expr<'a>) -> (&'e ast::Expr<'a>, Vec<&'e ast::Expr<'a>>) {
    let mut indices = Vec::new();
    while let ExprKind::Index(base, index) = &expr.kind {
        indices.push(&**index);
        expr = base;
    }
    indices.reverse();
    (expr, indices)
}
