//! Which walks a job's programs can share, for `explain`. The task itself compares the actual roots as it runs.

use boa_fuse_job::schema::NodeType;

use crate::ir::{Expr, Op, Program, Statement, Type};
use crate::source::Source;

#[derive(serde::Serialize)]
pub struct SharedScan {
    pub roots: String,
    pub programs: Vec<String>,
}

pub fn shared_scans<'a>(programs: impl Iterator<Item = (&'a str, &'a Program, &'a Source)>) -> Vec<SharedScan> {
    let mut scans: Vec<SharedScan> = Vec::new();
    for (name, program, source) in programs {
        for statement in program.statements() {
            let (Statement::Request(roots, _) | Statement::Redirect(roots)) = statement else { continue };
            let roots = describe(roots, program, source);
            match scans.iter_mut().find(|scan| scan.roots == roots) {
                Some(scan) if scan.programs.last().is_some_and(|last| last == name) => {}
                Some(scan) => scan.programs.push(name.to_owned()),
                None => scans.push(SharedScan { roots, programs: vec![name.to_owned()] }),
            }
        }
    }
    scans
}

fn describe(roots: &Expr, program: &Program, source: &Source) -> String {
    let declared = program.statements().find_map(|statement| match statement {
        Statement::Declare(id, value) if roots.variable() == Some(*id) => Some(value),
        _ => None,
    });
    let roots = declared.unwrap_or(roots);
    let text = |expr: &Expr| source.text[expr.span.range()].to_owned();
    match (&roots.op, &roots.operands[..]) {
        _ if roots.ty == Type::array(Type::Node(NodeType::Project)) => "each project".to_owned(),
        (Op::Builtin(builtin), [_, rest @ ..]) if builtin.signature.starts_with("getsnapshot(") => {
            format!(
                "getsnapshot({})",
                ["repository".to_owned()].into_iter().chain(rest.iter().map(text)).collect::<Vec<_>>().join(", ")
            )
        }
        _ => text(roots),
    }
}
