//! Which levels of a dataset a program can read. Only those are ingested and loaded.
//!
//! The analysis goes by types: if any file of an old revision can be had, any file may be an old one.

use boa_fuse_dataset::{Level, Needs};
use boa_fuse_job::catalog::Trait;
use boa_fuse_job::run::Phase;
use boa_fuse_job::schema::NodeType::{self, ASTRoot, ChangedFile, CodeRepository, Project, Revision};

use crate::ir::{Expr, Op, Program, Site, Statement, Type};
use crate::source::Span;

/// The way down from a project to a syntax tree.
const PATH: [NodeType; 5] = [Project, CodeRepository, Revision, ChangedFile, ASTRoot];

#[derive(Default)]
struct Reads {
    revisions: bool,
    old_files: bool,
    parses: bool,
    trees: bool,
}

pub fn needs(program: &Program) -> Needs {
    let mut reads = Reads::default();
    program.expressions().for_each(|expr| reads.expression(expr));
    for statement in program.statements() {
        if let Statement::Visit(roots, visitor) | Statement::Request(roots, visitor) = statement {
            let sites = program.site_of(visitor).map_or(&program.sites[..], std::slice::from_ref);
            sites.iter().for_each(|site| reads.walk(site, &roots.ty));
        }
    }
    for site in &program.sites {
        for statement in site.clauses.iter().flat_map(|clause| &clause.body).flat_map(Statement::nested) {
            if let Statement::Redirect(roots) = statement {
                reads.walk(site, &roots.ty);
            }
        }
    }
    let level = |is_read| match (is_read, reads.old_files) {
        (false, _) => Level::None,
        (true, false) => Level::Head,
        (true, true) => Level::All,
    };
    Needs { revisions: reads.revisions, parsed: level(reads.parses || reads.trees), trees: level(reads.trees) }
}

impl Reads {
    fn expression(&mut self, expr: &Expr) {
        match expr.op {
            Op::Field(field) => match (&expr.operands[0].ty, field.name) {
                (Type::Node(CodeRepository), "revisions") => self.revisions = true,
                (Type::Node(Revision), "files") => self.old_files = true,
                (Type::Node(ChangedFile), "kind" | "ast" | "comments") => self.parses = true,
                _ => {}
            },
            Op::Builtin(builtin) => {
                let has = |wanted| expr.has_trait(wanted);
                let fixed = builtin.parameters.iter().filter(|ty| **ty != "&Program" && !ty.starts_with("&[")).count();
                self.revisions |= has(Trait::Revisions);
                self.old_files |= has(Trait::OldFiles);
                self.parses |= has(Trait::Parses) || has(Trait::FiltersKinds) && expr.operands.len() > fixed;
                self.trees |= has(Trait::Trees);
                if has(Trait::Prints) {
                    expr.operands.iter().for_each(|operand| self.print(&operand.ty));
                }
            }
            _ => {}
        }
    }

    /// The text of a node, even inside a container, shows all of its fields.
    fn print(&mut self, ty: &Type) {
        let holds = |types: &[NodeType]| ty.contains(&mut |part| matches!(part, Type::Node(ty) if types.contains(ty)));
        self.revisions |= holds(&PATH[..2]);
        self.old_files |= holds(&PATH[..3]);
        self.parses |= holds(&PATH[..4]);
    }

    /// Follows a walk from a root, or an array of roots, as far down as the site lets it go.
    fn walk(&mut self, site: &Site, root: &Type) {
        let Type::Node(root) = *root.array_item().unwrap_or(root) else { return };
        let wants = |ty: NodeType| site.clauses.iter().any(|clause| clause.types.contains(&ty));
        let always_stops = |ty| {
            let mut clauses =
                site.clauses.iter().filter(|clause| clause.phase == Phase::Before && clause.types.contains(&ty));
            clauses.any(|clause| !clause.body.iter().all(Statement::can_complete))
        };
        for &[parent, child] in PATH.array_windows().skip_while(|[parent, _]| *parent != root) {
            if always_stops(parent) || !wants(child) && !child.descendants().into_iter().any(wants) {
                return;
            }
            self.revisions |= child == Revision;
            self.old_files |= child == ChangedFile;
            self.trees |= child == ASTRoot;
        }
    }
}

/// The fields of `Project` that a program reads, each with the first place.
pub fn metadata_reads(program: &Program) -> Vec<(&'static str, Span)> {
    let mut reads: Vec<(&str, Span)> = Vec::new();
    for expr in
        program.expressions().filter(|expr| expr.operands.first().is_some_and(|it| it.ty == Type::Node(Project)))
    {
        let Some(name) = field_name(expr) else { continue };
        if reads.iter().all(|(known, _)| *known != name) {
            reads.push((name, expr.span));
        }
    }
    reads
}

fn field_name(expr: &Expr) -> Option<&'static str> {
    match expr.op {
        Op::Field(field) => Some(field.name),
        Op::Builtin(builtin) => {
            builtin.traits.iter().find_map(|it| if let Trait::Field(name) = it { Some(*name) } else { None })
        }
        _ => None,
    }
}
