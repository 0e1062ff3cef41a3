//! The built-ins that analyse code: graphs, traversals and normal forms.

mod graphs;
mod normal_forms;
mod traversals;

use std::cell::Cell;

use boa_fuse_job::abi::{Datum, Entry, Failure, Settings, Sink, Text};
use boa_fuse_job::run::ProgramCode;
use boa_fuse_job::schema::{ASTRoot, Declaration, Namespace, NodeType};
use boa_fuse_job::services::{Answer, Reply, Request, Services};
use boa_fuse_job::{Node, Program, Result, forest};
use boa_fuse_language::{Language, Parser};

type Body = fn(&Program) -> Result<()>;

thread_local! {
    static BODY: Cell<Option<Body>> = const { Cell::new(None) };
    static FAILURE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs a body as a program that must succeed.
fn run(body: Body) {
    assert_eq!(failure(body), None);
}

/// Runs a body as a program on an empty project, and gives its failure.
fn failure(body: Body) -> Option<String> {
    static CODE: ProgramCode = ProgramCode {
        stages: &[|program| {
            // A failed assertion must not unwind through the C interface.
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| BODY.take().unwrap()(program)));
            FAILURE.set(result.map_or(Some("panic".into()), |result| result.err().map(|it| it.message().into())));
            Ok(())
        }],
        sites: &[],
        tracked: &[],
        globals: 0,
        statics: 0,
        carries_over: false,
        retains: false,
        shares_snapshots: false,
        seed: 0,
    };
    static JOB: &[&ProgramCode] = &[&CODE];
    static SERVICES: Services = Services { serve };

    let mut builder = forest::Builder::default();
    let project = builder.open();
    let project = builder.close(project, NodeType::Project, 0);
    let (entry, settings) = (Entry::new(&JOB), Settings { max_steps: 5_000_000, ..Settings::default() });
    let map = move |entry: &Entry| {
        BODY.set(Some(body));
        // SAFETY: The program retains no nodes.
        unsafe { entry.start(&[0], &settings, &SERVICES).map(&builder.forest(), &[project], &mut Discard) };
        assert!(BODY.take().is_none());
        FAILURE.take()
    };
    let thread = std::thread::Builder::new().stack_size(settings.stack_bytes());
    std::thread::scope(|scope| thread.spawn_scoped(scope, || map(&entry)).unwrap().join().unwrap())
}

/// A text is its own digest here, so that tests can see what is digested.
extern "C" fn serve(request: &Request<'_>, reply: &mut Reply<'_>) -> i64 {
    reply.send(if let Request::Digest { text, .. } = request {
        Answer::Text(*text)
    } else {
        Answer::Error(Text::new(""))
    });
    0
}

struct Discard;

impl Sink for Discard {
    fn emit(&mut self, _: u32, _: u32, _: &[Datum<'_>]) {}
    fn debug(&mut self, _: u32, _: &str) {}
    fn fail(&mut self, _: u32, _: &Failure<'_>) -> bool {
        false
    }
    fn end_project(&mut self) {}
}

fn method(program: &Program, body: &str) -> Node {
    let mut parser = Parser::default();
    let source = format!("class C {{ int m(int a, int b) {{ {body} }} }}");
    let root = parser.parse(Language::Java, source.as_bytes()).root.expect(body);
    let root = program.keep_columns(parser.finish()).node(root);
    let path = [ASTRoot::namespaces, Namespace::declarations, Declaration::methods];
    path.into_iter().fold(root, |node, role| node.node(role).unwrap())
}

fn expression(program: &Program, source: &str) -> Node {
    let mut parser = Parser::default();
    let root = parser.parse_java_expression(source).expect(source);
    program.keep_columns(parser.finish()).node(root)
}
