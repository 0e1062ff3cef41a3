//! Modules, imports, classes and functions.

use boa_fuse_job::schema::{
    Declaration, Kind, Method, Modifier, ModifierKind, Namespace, NodeType, Role, Statement, StatementKind, Type,
    TypeKind, Variable,
};
use tree_sitter::Node;

use super::Lowering;
use super::syntax::{exactly, field, has_token, parts, unwrapped};
use crate::front_end::{FrontEnd, Rejected, Result, require};

/// The fields into which a body is regrouped.
struct Groups {
    statements: Role,
    functions: Role,
    classes: Role,
}

const MODULE: Groups =
    Groups { statements: Namespace::statements, functions: Namespace::methods, classes: Namespace::declarations };
const CLASS: Groups = Groups {
    statements: Declaration::statements,
    functions: Declaration::methods,
    classes: Declaration::nested_declarations,
};
const BLOCK: Groups =
    Groups { statements: Statement::statements, functions: Statement::methods, classes: Statement::type_declarations };

impl Lowering<'_> {
    pub(super) fn module(&mut self, module: Node<'_>) -> Result<u32> {
        self.node(NodeType::Namespace, 0, |this| {
            // Programs expect a name. Boa gives the path, which would keep equal files from sharing a tree.
            this.builder.text(Namespace::name, "<module>");
            this.regroup(&parts(module), &MODULE, 0)?;
            this.imports.iter().for_each(|import| this.builder.text(Namespace::imports, import));
            Ok(())
        })
    }

    pub(super) fn lone_function(&mut self, module: Node<'_>) -> Result<u32> {
        let [definition] = exactly(module)?;
        let (function, decorators) = undecorated(definition);
        self.function(function, &decorators)
    }

    pub(super) fn block(&mut self, block: Node<'_>) -> Result<u32> {
        self.statement_node(StatementKind::BLOCK, |this| this.suite(block, &BLOCK))
    }

    fn suite(&mut self, block: Node<'_>, groups: &Groups) -> Result {
        let statements = parts(block);
        let column = statements.first().ok_or(Rejected)?.start_position().column;
        self.nested(|this| this.regroup(&statements, groups, column))
    }

    fn regroup(&mut self, statements: &[Node<'_>], groups: &Groups, column: usize) -> Result {
        for &statement in statements {
            self.latest = statement.start_byte();
            // The grammar lets an indent pass where no block starts.
            let follows_semicolon =
                || self.source[..statement.start_byte()].trim_end_matches([' ', '\t']).ends_with(';');
            require(statement.start_position().column == column || follows_semicolon())?;
            if let Some(function) = self.take_function(statement) {
                self.builder.edge(groups.functions, function);
                continue;
            }
            let (statement, decorators) = undecorated(statement);
            match statement.kind() {
                "function_definition" => self.add(groups.functions, |this| this.function(statement, &decorators)),
                "class_definition" => self.add(groups.classes, |this| this.class(statement, &decorators)),
                "import_statement" | "import_from_statement" | "future_import_statement" => self.import(statement),
                _ => self.add(groups.statements, |this| this.statement(statement)),
            }?;
        }
        Ok(())
    }

    /// Boa spells imports `a.b`, `a as b`, `from a b`, `from a b as c` and `a.*`.
    fn import(&mut self, statement: Node<'_>) -> Result {
        let mut names = parts(statement);
        let module = match statement.kind() {
            "import_from_statement" => Some(self.name(names.remove(0))),
            "future_import_statement" => Some("__future__".to_owned()),
            _ => None,
        };
        for name in names {
            let imported = match name.kind() {
                "aliased_import" => exactly::<2>(name)?.map(|part| self.name(part)).join(" as "),
                _ => self.name(name),
            };
            self.imports.push(match &module {
                Some(module) if imported == "*" => format!("{module}.*"),
                Some(module) => format!("from {module} {imported}"),
                None => imported,
            });
        }
        Ok(())
    }

    fn class(&mut self, class: Node<'_>, decorators: &[Node<'_>]) -> Result<u32> {
        self.node(NodeType::Declaration, TypeKind::CLASS, |this| {
            this.builder.text(Declaration::name, this.text(field(class, "name")?));
            this.decorators(Declaration::modifiers, decorators)?;
            this.type_parameters(Declaration::generic_parameters, class);
            for argument in class.child_by_field_name("superclasses").map(parts).unwrap_or_default() {
                match argument.kind() {
                    "keyword_argument" => this.add(Declaration::modifiers, |this| this.class_keyword(argument)),
                    _ => this.add(Declaration::parents, |this| this.parent(argument)),
                }?;
            }
            this.suite(field(class, "body")?, &CLASS)
        })
    }

    fn parent(&mut self, parent: Node<'_>) -> Result<u32> {
        if is_dotted_name(parent) {
            return Ok(self.type_node(&self.name(parent), TypeKind::CLASS));
        }
        self.node(NodeType::Type, TypeKind::CLASS, |this| {
            this.builder.text(Type::name, this.text(parent));
            this.add_expression(Type::computed_name, parent)
        })
    }

    fn class_keyword(&mut self, argument: Node<'_>) -> Result<u32> {
        let [name, value] = exactly(argument)?;
        self.node(NodeType::Modifier, ModifierKind::OTHER, |this| {
            this.builder.text(Modifier::other, this.text(name));
            this.add_expression(Modifier::annotation_values, value)
        })
    }

    fn function(&mut self, function: Node<'_>, decorators: &[Node<'_>]) -> Result<u32> {
        self.node(NodeType::Method, 0, |this| {
            this.builder.text(Method::name, this.text(field(function, "name")?));
            this.decorators(Method::modifiers, decorators)?;
            if has_token(function, "async") {
                let modifier = this.leaf(NodeType::Modifier, ModifierKind::OTHER, Modifier::other, "async");
                this.builder.edge(Method::modifiers, modifier);
            }
            this.type_parameters(Method::generic_parameters, function);
            this.parameters(Method::arguments, field(function, "parameters")?)?;
            this.annotation(Method::return_type, function.child_by_field_name("return_type"))?;
            this.add(Method::statements, |this| this.block(field(function, "body")?))
        })
    }

    /// A decorator that is more than a dotted name, or a call of one, has the name "" and itself as its value.
    fn decorators(&mut self, role: Role, decorators: &[Node<'_>]) -> Result {
        for decorator in decorators {
            let [expression] = exactly(*decorator)?;
            let callee = expression.child_by_field_name("function");
            let name = Some(callee.unwrap_or(expression)).filter(|name| is_dotted_name(*name));
            let modifier = self.node(NodeType::Modifier, ModifierKind::ANNOTATION, |this| {
                this.builder.text(Modifier::annotation_name, &name.map(|name| this.name(name)).unwrap_or_default());
                match (name, callee) {
                    (None, _) => this.add_expression(Modifier::annotation_values, expression),
                    (_, None) => Ok(()),
                    _ => this.arguments(Modifier::annotation_values, field(expression, "arguments")?),
                }
            })?;
            self.builder.edge(role, modifier);
        }
        Ok(())
    }

    fn type_parameters(&mut self, role: Role, definition: Node<'_>) {
        for parameter in definition.child_by_field_name("type_parameters").map(parts).unwrap_or_default() {
            self.add_type(role, self.text(parameter), TypeKind::GENERIC);
        }
    }

    pub(super) fn parameters(&mut self, role: Role, list: Node<'_>) -> Result {
        for parameter in parts(list) {
            let name = match parameter.kind() {
                "keyword_separator" | "positional_separator" => continue,
                "typed_parameter" | "default_parameter" | "typed_default_parameter" => {
                    parameter.named_child(0).ok_or(Rejected)?
                }
                _ => parameter,
            };
            // Python 2 unpacks a tuple into several parameters.
            self.note_python_2(name.kind() == "tuple_pattern");
            if name.kind() == "tuple_pattern" {
                self.nested(|this| this.parameters(role, name))?;
                continue;
            }
            let variable = self.node(NodeType::Variable, 0, |this| {
                this.builder.text(Variable::name, this.text(unwrapped(name)));
                this.annotation(Variable::variable_type, parameter.child_by_field_name("type"))?;
                this.add_expressions(Variable::initializer, parameter.child_by_field_name("value").as_slice())
            })?;
            self.builder.edge(role, variable);
        }
        Ok(())
    }

    pub(super) fn annotation(&mut self, role: Role, annotation: Option<Node<'_>>) -> Result {
        annotation.map_or(Ok(()), |annotation| self.add(role, |this| this.computed_type(annotation, TypeKind::OTHER)))
    }

    pub(super) fn computed_type(&mut self, expression: Node<'_>, kind: Kind) -> Result<u32> {
        self.node(NodeType::Type, kind, |this| this.add_expression(Type::computed_name, expression))
    }
}

/// A statement and its decorators.
fn undecorated(statement: Node<'_>) -> (Node<'_>, Vec<Node<'_>>) {
    let mut decorators = if statement.kind() == "decorated_definition" { parts(statement) } else { Vec::new() };
    (decorators.pop().unwrap_or(statement), decorators)
}

fn is_dotted_name(mut node: Node<'_>) -> bool {
    while let Some(object) = node.child_by_field_name("object") {
        node = object;
    }
    node.kind() == "identifier"
}
