//! Mines an API's preconditions from the conditions that guard its calls, after Nguyen, Dyer, Nguyen and Rajan,
//! "Mining Preconditions of APIs in Large-Scale Code Corpus". Conditions are compared by their text.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use boa_fuse_job::builtins::float_text::java;

use super::{Group, Rows};
use crate::combine::Count;

/// Pairs of a project and a method in it.
type Callers = BTreeSet<(String, String)>;

pub fn precondition(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let mut guards = read(group)?;
    infer_loose_bounds(&mut guards);
    merge_into_loose_bounds(&mut guards);
    let ranked = rank(&guards, group.arguments.first().copied().unwrap_or(0.5));
    // A condition is reported unless a better one speaks of all that it does.
    let mut covered: Vec<BTreeSet<&str>> = Vec::new();
    for (condition, confidence) in ranked {
        let subjects = subjects(condition);
        if !subjects.is_empty() && !covered.iter().any(|better| better.is_superset(&subjects)) {
            rows.row(&[condition.as_bytes(), java(confidence).as_bytes()])?;
            covered.push(subjects);
        }
    }
    Ok(())
}

fn read(group: &mut Group<'_>) -> io::Result<BTreeMap<String, Callers>> {
    let mut guards = BTreeMap::<String, Callers>::new();
    while group.next::<Count>()?.is_some() {
        let value = String::from_utf8_lossy(&group.member);
        let [_, project, caller, condition] = value.splitn(4, ':').collect::<Vec<_>>()[..] else {
            let message = format!("`precondition` takes `arguments:project:caller:condition`, not {value:?}");
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        };
        guards.entry(condition.trim().to_owned()).or_default().insert((project.to_owned(), caller.to_owned()));
    }
    Ok(guards)
}

/// Callers that test `a == b` and others that test `a < b` are evidence for `a <= b`.
fn infer_loose_bounds(guards: &mut BTreeMap<String, Callers>) {
    let mut inferred = Vec::new();
    for (condition, strict) in &*guards {
        if let Some((left, operator @ ("<" | ">"), right)) = comparison(condition)
            && let Some(equal) = guards.get(&format!("{left} == {right}"))
        {
            let fewest = strict.len().min(equal.len());
            let callers: Callers =
                [strict, equal].into_iter().filter(|set| set.len() == fewest).flatten().cloned().collect();
            inferred.push((format!("{left} {operator}= {right}"), callers));
        }
    }
    inferred.into_iter().for_each(|(condition, callers)| guards.entry(condition).or_default().extend(callers));
}

/// A condition gives way to one that it implies, if that has at least as many callers.
fn merge_into_loose_bounds(guards: &mut BTreeMap<String, Callers>) {
    for condition in guards.keys().cloned().collect::<Vec<_>>() {
        let Some((left, operator, right)) = comparison(&condition) else { continue };
        let implied = ["<=", ">="].into_iter().filter(|loose| operator == "==" || operator == &loose[..1]);
        let is_as_common = |loose: &String| guards.get(loose).is_some_and(|set| set.len() >= guards[&condition].len());
        if let Some(loose) = implied.map(|loose| format!("{left} {loose} {right}")).find(is_as_common) {
            let callers = guards.remove(&condition).unwrap_or_default();
            guards.entry(loose).or_default().extend(callers);
        }
    }
}

/// The conditions that reach `least` of the callers and of the projects, with the product of both shares, best first.
fn rank(guards: &BTreeMap<String, Callers>, least: f64) -> Vec<(&str, f64)> {
    let projects = |callers: &Callers| callers.iter().map(|caller| &caller.0).collect::<BTreeSet<_>>().len() as f64;
    let all: Callers = guards.values().flatten().cloned().collect();
    let all_projects = projects(&all);
    let confidences = guards.iter().filter_map(|(condition, callers)| {
        let (of_callers, of_projects) = (callers.len() as f64 / all.len() as f64, projects(callers) / all_projects);
        (of_callers.min(of_projects) >= least).then_some((condition.as_str(), of_callers * of_projects))
    });
    let mut ranked: Vec<_> = confidences.collect();
    ranked.sort_by(|left, right| right.1.total_cmp(&left.1));
    ranked
}

/// The receiver and the arguments that a condition names, as `$RECEIVER$` and `$ARG$0`.
fn subjects(condition: &str) -> BTreeSet<&str> {
    let words = condition.split(|character: char| character != '$' && !character.is_alphanumeric());
    words.filter(|word| *word == "$RECEIVER$" || word.starts_with("$ARG$")).collect()
}

/// Takes apart a printed condition whose outermost operator compares.
fn comparison(condition: &str) -> Option<(&str, &str, &str)> {
    let (mut depth, mut quote, mut found) = (0, None, None);
    let mut characters = condition.char_indices();
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != character),
            '"' | '\'' => quote = Some(character),
            '(' | '[' => depth += 1,
            ')' | ']' => depth -= 1,
            ' ' if depth == 0 => match condition[at + 1..].split_once(' ') {
                Some(("&&" | "||" | "?" | "&" | "|" | "^" | "!=", _)) => return None,
                Some((operator @ ("==" | "<" | ">" | "<=" | ">="), right)) => {
                    found = Some((&condition[..at], operator, right));
                }
                _ => {}
            },
            _ => {}
        }
    }
    found
}
