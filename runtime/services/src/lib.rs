//! What the host lends to compiled jobs, which have only the standard library: Java's regular expressions,
//! calendars, parsers and digests. The compiler uses the same code to check constants.

mod cache;
mod calendar;
mod pattern;
mod python;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, anyhow, bail};
use boa_fuse_job::abi::{RawForest, Slice, Text};
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{ASTRoot, Namespace, NodeType, Statement, StatementKind};
use boa_fuse_job::services::{Answer, Reply, Request, Services, Syntax};
use boa_fuse_language::{Language, Parser};
use memchr::memmem;
use sha2::Digest;

pub use pattern::{Table, tabulate as tabulate_regex};

/// The table that the engine passes to each job.
pub static SERVICES: Services = Services { serve };

/// The microseconds since 1970 that a text spells. The zone applies if the text names none.
pub fn parse_time(text: &str, zone: &str) -> Result<i64, String> {
    calendar::parse(text, zone).map_err(|error| error.to_string())
}

/// Says what is wrong with a regular expression, if anything is.
pub fn check_regex(pattern: &str) -> Result<(), String> {
    pattern::check(pattern).map_err(|error| error.to_string())
}

extern "C" fn serve(request: &Request<'_>, reply: &mut Reply<'_>) -> i64 {
    // A panic must not cross into the job, and should end only the program that asked.
    let served = catch_unwind(AssertUnwindSafe(|| answer(request, reply)));
    served.unwrap_or_else(|_| Err(anyhow!("a built-in met an internal error"))).unwrap_or_else(|error| {
        reply.send(Answer::Error(Text::new(&error.to_string())));
        0
    })
}

fn answer(request: &Request<'_>, reply: &mut Reply<'_>) -> Result<i64> {
    match *request {
        Request::Find { needle, text } => {
            return Ok(memmem::find(text.get().as_bytes(), needle.get().as_bytes()).map_or(-1, |at| at as i64));
        }
        Request::IsMatch { pattern, text } => return pattern::is_match(pattern.get(), text.get()).map(i64::from),
        Request::TimePart { time, part, zone } => return calendar::part(time, part, zone.get()),
        Request::AddTime { time, amount, unit, zone } => return calendar::add(time, amount, unit, zone.get()),
        Request::TruncateTime { time, unit, zone } => return calendar::truncate(time, unit, zone.get()),
        Request::ParseTime { text, zone } => return calendar::parse(text.get(), zone.get()),
        Request::Groups { pattern, text } => {
            reply.send(Answer::Spans(Slice::new(&pattern::groups(pattern.get(), text.get())?)))
        }
        Request::Matches { pattern, text, limit } => {
            reply.send(Answer::Spans(Slice::new(&pattern::matches(pattern.get(), text.get(), limit)?)));
        }
        Request::FormatTime { time, format, zone } => {
            reply.send(Answer::Text(Text::new(&calendar::format(time, format.get(), zone.get())?)));
        }
        Request::Parse { source, syntax } => {
            let mut parser = Parser::default();
            let (root, ty) = parse(&mut parser, source.get(), syntax);
            let forest = parser.forest();
            let root = root.map_or(Node::blank(ty), |root| forest.node(root));
            reply.send(Answer::Tree { forest: RawForest::new(root.forest), root: root.index });
        }
        Request::PrintPython { forest, root } => {
            reply.send(Answer::Text(Text::new(&python::source(forest.get().node(root)))))
        }
        Request::Digest { algorithm, text } => {
            reply.send(Answer::Text(Text::new(&digest(algorithm.get(), text.get())?)))
        }
    }
    Ok(0)
}

/// The root, if the source is valid, and its type.
fn parse(parser: &mut Parser, source: &str, syntax: Syntax) -> (Option<u32>, NodeType) {
    match syntax {
        Syntax::JavaFile => (parser.parse(Language::Java, source.as_bytes()).root, NodeType::ASTRoot),
        Syntax::JavaExpression => (parser.parse_java_expression(source), NodeType::Expression),
        Syntax::PythonFile => (parser.parse(Language::Python, source.as_bytes()).root, NodeType::ASTRoot),
        Syntax::PythonExpression => {
            let root = parser.parse(Language::Python, source.trim().as_bytes()).root;
            (root.and_then(|root| sole_expression(parser.forest().node(root))), NodeType::Expression)
        }
    }
}

fn sole_expression(root: Node<'_>) -> Option<u32> {
    let module = root.node(ASTRoot::namespaces).filter(|module| module.children().count() == 1)?;
    let statement =
        module.node(Namespace::statements).filter(|statement| statement.kind() == StatementKind::EXPRESSION)?;
    Some(statement.node(Statement::expressions)?.index)
}

fn digest(algorithm: &str, text: &str) -> Result<String> {
    let bytes = match algorithm.to_ascii_uppercase().replace('-', "").as_str() {
        "MD5" => md5::Md5::digest(text).to_vec(),
        "SHA" | "SHA1" => sha1::Sha1::digest(text).to_vec(),
        "SHA224" => sha2::Sha224::digest(text).to_vec(),
        "SHA256" => sha2::Sha256::digest(text).to_vec(),
        "SHA384" => sha2::Sha384::digest(text).to_vec(),
        "SHA512" => sha2::Sha512::digest(text).to_vec(),
        _ => bail!("{algorithm:?} is not a digest; use MD5, SHA-1, SHA-224, SHA-256, SHA-384 or SHA-512"),
    };
    Ok(bytes.iter().map(|byte| format!("{byte:02x}")).collect())
}
