//! Turning the parser's list of expected rules into a message for people.

use pest::Parser;
use pest::error::{Error, ErrorVariant, InputLocation};

use super::{Grammar, MAX_NESTING, Rule, span};
use crate::diagnostic::Diagnostic;
use crate::source::Span;

pub fn too_deep(at: Span) -> Diagnostic {
    Diagnostic::error(
        Span { end: at.start, ..at },
        format!("the program is nested more than {MAX_NESTING} levels deep"),
    )
    .help("move some of it into functions or variables")
}

pub fn explain(text: &str, error: &Error<Rule>) -> Diagnostic {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let ErrorVariant::ParsingError { positives: rules, .. } = &error.variant else {
        // The only other error is pest's own guard of the stack.
        return too_deep(Span::new(at, at));
    };
    let tokens = |text| Grammar::parse(Rule::tokens, text).into_iter().flatten();
    let found = tokens(&text[at..]).next().map_or("", |token| token.as_str());
    let here = Span::new(at, at + found.len());
    let previous = tokens(&text[..at]).last();
    let expected = expected(rules);
    let is_mark = PUNCTUATION.iter().any(|(_, mark)| *mark == expected);

    if matches!(found, "\"" | "`" | "'") {
        return Diagnostic::error(here, "this text has no closing quote on its line");
    }
    if text[at..].starts_with(['/', '*']) && (text[..at].ends_with('/') || text[at + 1..].starts_with(['/', '*'])) {
        return Diagnostic::error(here, "Boa has no such comment").help("a comment starts with `#`");
    }
    let described = if found.is_empty() { "the end of the file".to_owned() } else { format!("`{found}`") };
    let title = format!("expected {expected}, found {described}");
    // What is missing at the end of a line belongs there, not before the next token.
    if let Some(end) = previous.as_ref().map(|token| span(token).end as usize)
        && (found.is_empty() || is_mark && text[end..at].contains('\n'))
    {
        return Diagnostic::error(Span::new(end, end), title).label(format!("expected {expected} here"));
    }
    let diagnostic = Diagnostic::error(here, title);
    let is_reserved = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_alphabetic()) && Grammar::parse(Rule::identifier, word).is_err()
    };
    if expected == "a type" && matches!(found, "array" | "stack" | "set" | "map") {
        let form = if found == "map" { "map[string]" } else { found };
        return Diagnostic::error(here, format!("`{found}` needs the type of its items"))
            .help(format!("write it as in `{form} of int`"));
    }
    match previous.map(|token| token.as_str()).filter(|_| matches!(found, ":" | "=" | "<")) {
        Some(word) if is_reserved(word) => diagnostic.note(format!("`{word}` is a keyword, and cannot be a name")),
        _ if found == "output" && text[..at].trim_end().ends_with('=') => {
            diagnostic.help("an output is declared without `=`, as in `total: output sum of int;`")
        }
        _ if is_reserved(found) && !is_mark => diagnostic.note(format!("`{found}` is a keyword, and cannot be a name")),
        _ => diagnostic,
    }
}

/// The likeliest of the things that could have come next.
fn expected(rules: &[Rule]) -> &'static str {
    let any = |wanted: &[Rule]| wanted.iter().any(|rule| rules.contains(rule));
    let mark = |marks: &[Rule]| marks.iter().filter(|rule| rules.contains(rule)).find_map(|rule| punctuation(*rule));
    if any(&[Rule::default_case, Rule::word_default]) {
        "`case` or `default`"
    } else if any(&[Rule::clause, Rule::phase]) {
        "`before`, `after` or `}`"
    } else if any(&[Rule::empty, Rule::EOI]) && !any(&[Rule::close_brace]) {
        "a statement"
    } else if any(&[Rule::empty]) {
        "a statement or `}`"
    } else if any(&[Rule::type_name, Rule::component]) && !any(&[Rule::wildcard]) {
        "a type"
    } else if any(&[Rule::expression, Rule::arguments, Rule::item, Rule::prefix]) && !any(&[Rule::infix]) {
        "an expression"
    } else if let Some(mark) = mark(&PUNCTUATION.map(|(rule, _)| rule)) {
        mark
    } else if any(&[Rule::block]) {
        "`{`"
    } else {
        "a name"
    }
}

const PUNCTUATION: [(Rule, &str); 10] = [
    (Rule::semicolon, "`;`"),
    (Rule::close_paren, "`)`"),
    (Rule::close_bracket, "`]`"),
    (Rule::close_brace, "`}`"),
    (Rule::arrow, "`->`"),
    (Rule::colon, "`:`"),
    (Rule::equals, "`=`"),
    (Rule::of, "`of`"),
    (Rule::open_paren, "`(`"),
    (Rule::open_brace, "`{`"),
];

pub fn punctuation(rule: Rule) -> Option<&'static str> {
    PUNCTUATION.iter().find(|(mark, _)| *mark == rule).map(|(_, spelling)| *spelling)
}
