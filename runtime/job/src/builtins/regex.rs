//! Regular expressions, in Java's syntax. The host compiles and runs them.

use super::strings::position;
use crate::abi::Text;
use crate::run::budget::{reserve, room};
use crate::services::{self, Answer, Request, Span};
use crate::{List, Result, Str, Value};

/// Whether the pattern matches anywhere in the text.
///
/// Boa: `match(string, string): bool` (Costly)
pub fn is_match(pattern: &str, text: &str) -> Result<bool> {
    Ok(services::number(&Request::IsMatch { pattern: Text::new(pattern), text: Text::new(text) })? != 0)
}

/// The pattern's first match and then its groups, or nothing. A group that took no part is undefined.
///
/// Boa: `matchstrs(string, string): array of string` (Costly)
pub fn matchstrs(pattern: &str, text: &Str) -> Result<List> {
    let group = |span: &Span| reserve(0).map(|()| (*span != Span::NONE).then(|| text.slice(span.start..span.end)));
    groups(pattern, text, |groups| groups.iter().map(group).collect())
}

/// The start and end of the pattern's first match and then of its groups, or nothing. A group that took no part
/// has -1 for both.
///
/// Boa: `matchposns(string, string): array of int` (Costly)
pub fn matchposns(pattern: &str, text: &str) -> Result<List> {
    let ends =
        |span: &Span| [span.start, span.end].map(|offset| position(text, (*span != Span::NONE).then_some(offset)));
    groups(pattern, text, |groups| Ok(groups.iter().flat_map(ends).collect()))
}

/// The parts of the text between matches of the pattern, without empty ones at the end.
///
/// Boa: `split(string, string): array of string` (Costly)
/// Boa: `splitall(string, string): array of string` (Costly)
pub fn split(text: &Str, pattern: &str) -> Result<List> {
    splitn(text, pattern, 0)
}

/// Like `split`, into at most so many parts, and with the empty ones. A negative number sets no limit, and 0 is
/// the same as `split`.
///
/// Boa: `splitn(string, string, int): array of string` (Costly)
pub fn splitn(text: &Str, pattern: &str, most: i64) -> Result<List> {
    let limit = if most > 0 { most as usize } else { usize::MAX };
    // The host's memory is not counted, so it finds only as many as it takes to pass the program's limit.
    let limit = limit.min(room() / size_of::<Value>() + 1);
    spans(&Request::Matches { pattern: Text::new(pattern), text: Text::new(text), limit }, |separators| {
        reserve(separators.len() * size_of::<Value>())?;
        let (mut parts, mut start) = (Vec::with_capacity(separators.len() + 1), 0);
        // An empty match at the very start makes no part.
        for separator in separators.iter().filter(|separator| separator.end > 0).take(limit - 1) {
            parts.push(Value::Str(text.slice(start..separator.start)));
            start = separator.end;
        }
        parts.push(Value::Str(text.slice(start..text.len())));
        while most == 0 && !text.is_empty() && parts.pop_if(|part| part.text().is_ok_and(str::is_empty)).is_some() {}
        Ok(parts.into())
    })
}

fn groups(pattern: &str, text: &str, read: impl Fn(&[Span]) -> Result<List>) -> Result<List> {
    spans(&Request::Groups { pattern: Text::new(pattern), text: Text::new(text) }, read)
}

fn spans(request: &Request<'_>, read: impl Fn(&[Span]) -> Result<List>) -> Result<List> {
    services::ask(request, |answer| if let Answer::Spans(spans) = answer { Some(read(spans.get())) } else { None })?
}
