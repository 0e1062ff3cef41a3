//! Python trees as source. What a tree does not record cannot be printed: the stars of unpacking, which bounds a
//! slice had, and the order of statements among definitions.

mod expressions;

use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::StatementKind::*;
use boa_fuse_job::schema::{
    ASTRoot, Declaration, Method, Modifier, ModifierKind, Namespace, NodeType, Role, Statement, Type, Variable,
};

use self::expressions::Level;

pub fn source(node: Node<'_>) -> String {
    let mut printer = Printer::default();
    printer.node(node, Level::Statement);
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    /// `level` is the loosest expression that can stand here without parentheses.
    fn node(&mut self, node: Node<'_>, level: Level) -> &mut Self {
        match node.ty() {
            NodeType::ASTRoot => self.each(node, &[ASTRoot::namespaces]),
            NodeType::Namespace => self.module(node),
            NodeType::Declaration => self.class(node),
            NodeType::Method => self.function(node),
            NodeType::Statement => self.statement(node),
            NodeType::Expression => self.expression(node, level),
            NodeType::Variable => self.variable(node),
            NodeType::Modifier => self.modifier(node),
            NodeType::Type if node.has(Type::computed_name) => self.field(node, "", Type::computed_name),
            NodeType::Type => self.put(node.text(Type::name)),
            _ => self,
        }
    }

    fn module(&mut self, node: Node<'_>) -> &mut Self {
        for import in node.texts(Namespace::imports) {
            let from = import.strip_prefix("from ").and_then(|rest| rest.split_once(' '));
            match from.or_else(|| Some((import.strip_suffix(".*")?, "*"))) {
                Some((module, name)) => self.put("from ").put(module).put(" import ").put(name).put("\n"),
                None => self.put("import ").put(import).put("\n"),
            };
        }
        self.each(node, &[Namespace::declarations, Namespace::methods, Namespace::statements])
    }

    fn class(&mut self, node: Node<'_>) -> &mut Self {
        self.decorators(node, Declaration::modifiers).line("class ").put(node.text(Declaration::name));
        self.sequence(node.nodes(Declaration::generic_parameters), ["[", ", ", "]"], Level::Lambda);
        let keywords = node.nodes(Declaration::modifiers).filter(|modifier| modifier.kind() == ModifierKind::OTHER);
        self.sequence(node.nodes(Declaration::parents).chain(keywords), ["(", ", ", ")"], Level::Lambda);
        self.suite(node, &[Declaration::statements, Declaration::nested_declarations, Declaration::methods])
    }

    fn function(&mut self, node: Node<'_>) -> &mut Self {
        let is_async = node.nodes(Method::modifiers).any(|modifier| modifier.text(Modifier::other) == "async");
        self.decorators(node, Method::modifiers).line(if is_async { "async def " } else { "def " });
        self.put(node.text(Method::name)).sequence(
            node.nodes(Method::generic_parameters),
            ["[", ", ", "]"],
            Level::Lambda,
        );
        self.put("(").field(node, "", Method::arguments).put(")").field(node, " -> ", Method::return_type);
        self.suite(node, &[Method::statements])
    }

    fn decorators(&mut self, node: Node<'_>, role: Role) -> &mut Self {
        for decorator in node.nodes(role).filter(|modifier| modifier.kind() == ModifierKind::ANNOTATION) {
            self.line("").modifier(decorator).put("\n");
        }
        self
    }

    fn modifier(&mut self, node: Node<'_>) -> &mut Self {
        match (node.kind(), node.text(Modifier::annotation_name)) {
            (ModifierKind::OTHER, _) => {
                self.put(node.text(Modifier::other)).field(node, "=", Modifier::annotation_values)
            }
            (_, "") => self.field(node, "@", Modifier::annotation_values),
            (_, name) => self.put("@").put(name).sequence(
                node.nodes(Modifier::annotation_values),
                ["(", ", ", ")"],
                Level::Argument,
            ),
        }
    }

    fn variable(&mut self, node: Node<'_>) -> &mut Self {
        self.put(node.text(Variable::name)).field(node, "", Variable::computed_name);
        self.field(node, ": ", Variable::variable_type).field(node, "=", Variable::initializer)
    }

    fn statement(&mut self, node: Node<'_>) -> &mut Self {
        use Statement::{conditions, expressions, statements, variable_declaration, variable_declarations};
        let asynchronous = if node.text(Statement::names) == "async" { "async " } else { "" };
        match node.kind() {
            RETURN => return self.simple("return", node),
            BREAK => return self.simple("break", node),
            CONTINUE => return self.simple("continue", node),
            DEL => return self.simple("del", node),
            GLOBAL => return self.simple(node.texts(Statement::names).next().unwrap_or("global"), node),
            EMPTY | PASS => return self.simple("pass", node),
            BLOCK => return self.each(node, &[Statement::type_declarations, Statement::methods, statements]),
            EXPRESSION => return self.line("").sequence(node.nodes(expressions), ["", "", "\n"], Level::Statement),
            ASSERT => return self.line("assert").field(node, " ", conditions).field(node, ", ", expressions).put("\n"),
            RAISE => {
                let between = if node.count(expressions) == 2 { " from " } else { ", " };
                return self
                    .line("raise")
                    .sequence(node.nodes(expressions), [" ", between, ""], Level::Lambda)
                    .put("\n");
            }
            SWITCH => return self.line("match").field(node, " ", expressions).suite(node, &[statements]),
            CASE => self.line("case").field(node, " ", expressions).field(node, " if ", conditions),
            IF => self.line("if").field(node, " ", conditions),
            WHILE => self.line("while").field(node, " ", conditions),
            FOREACH => self
                .line(asynchronous)
                .put("for")
                .field(node, " ", variable_declarations)
                .field(node, " in ", conditions),
            TRY => self.line("try"),
            FINALLY => self.line("finally"),
            CATCH => {
                let caught = node.nodes(variable_declaration).chain(node.nodes(variable_declarations));
                let types = caught.filter_map(|variable| variable.node(Variable::variable_type));
                self.line("except").put(node.text(Statement::names)).sequence(types, [" ", ", ", ""], Level::Lambda);
                self.field(node, " as ", expressions)
            }
            WITH => {
                self.line(asynchronous).put("with").field(node, " ", expressions);
                for (position, bound) in node.nodes(variable_declarations).enumerate() {
                    let before = if position > 0 || node.has(expressions) { ", " } else { " " };
                    self.field(bound, before, Variable::initializer).field(bound, " as ", Variable::computed_name);
                }
                &mut *self
            }
            _ => return self,
        };
        self.clauses(node)
    }

    fn simple(&mut self, keyword: &str, node: Node<'_>) -> &mut Self {
        self.line(keyword).sequence(node.nodes(Statement::expressions), [" ", ", ", ""], Level::List).put("\n")
    }

    /// The body after a header, and then the clauses that go on from it.
    fn clauses(&mut self, node: Node<'_>) -> &mut Self {
        let mut clauses: Vec<_> = node.nodes(Statement::statements).collect();
        // A tree has the `else` after the `finally`.
        clauses.sort_by_key(|clause| clause.kind() == FINALLY);
        for (position, clause) in clauses.into_iter().enumerate() {
            match clause.kind() {
                BLOCK if position == 0 => self.indented(|printer| printer.statement(clause)),
                BLOCK => self.line("else").indented(|printer| printer.statement(clause)),
                IF => self.line("elif").field(clause, " ", Statement::conditions).clauses(clause),
                _ => self.statement(clause),
            };
        }
        self
    }

    fn suite(&mut self, node: Node<'_>, roles: &[Role]) -> &mut Self {
        self.indented(|printer| printer.each(node, roles))
    }

    /// A body is empty where it held only imports.
    fn indented(&mut self, body: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        let start = self.put(":\n").text.len();
        self.depth += 1;
        body(self);
        if self.text.len() == start {
            self.line("pass\n");
        }
        self.depth -= 1;
        self
    }

    fn each(&mut self, node: Node<'_>, roles: &[Role]) -> &mut Self {
        self.sequence(roles.iter().flat_map(|role| node.nodes(*role)), [""; 3], Level::Statement)
    }

    /// The values of a field, if it has any, after a text and with commas between them.
    fn field(&mut self, node: Node<'_>, before: &str, role: Role) -> &mut Self {
        let is_list = node.ty() == NodeType::Statement && matches!(node.kind(), FOREACH | SWITCH | CASE);
        self.sequence(node.nodes(role), [before, ", ", ""], if is_list { Level::List } else { Level::Lambda })
    }

    fn sequence<'a>(
        &mut self,
        mut nodes: impl Iterator<Item = Node<'a>>,
        [before, between, after]: [&str; 3],
        level: Level,
    ) -> &mut Self {
        let Some(first) = nodes.next() else { return self };
        self.put(before).node(first, level);
        for node in nodes {
            self.put(between).node(node, level);
        }
        self.put(after)
    }

    fn line(&mut self, start: &str) -> &mut Self {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
        self.put(start)
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.text.push_str(text);
        self
    }
}
