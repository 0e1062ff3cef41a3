//! Sums of quotients of products: the form in which arithmetic is reduced, and its way back to an expression.

use std::collections::HashMap;
use std::mem::take;
use std::rc::Rc;

use super::number::Number::{self, Float, Int};
use super::terms::{Id, Terms};
use crate::schema::ExpressionKind::*;
use crate::{Result, Str};

/// At least one term. No term has a sum among its factors, and no two are alike.
pub type Sum = Vec<Term>;

/// `over * factors / (under * divisors)`.
#[derive(Clone)]
pub struct Term {
    pub over: Number,
    pub under: Number,
    pub factors: Vec<Factor>,
    pub divisors: Vec<Factor>,
}

#[derive(Clone)]
pub struct Factor {
    pub id: Id,
    key: Str,
    /// The terms, if this is a sum that has yet to be multiplied out.
    sum: Option<Rc<Sum>>,
}

impl Factor {
    /// Factors sort by their names and signs, so that `2 * b` comes between `a` and `c`, and then the shortest first.
    fn new(terms: &mut Terms<'_>, id: Id, sum: Option<Sum>) -> Result<Factor> {
        let text = terms.text(id)?;
        let names: String = text.chars().filter(|mark| mark.is_ascii_alphabetic() || "+-()".contains(*mark)).collect();
        let key = if names.is_empty() { text } else { format!("{names}\0{:10}{}", text.len(), &*text).into() };
        Ok(Factor { id, key, sum: sum.map(Rc::new) })
    }
}

fn sort<T>(items: &mut [T], factor: fn(&T) -> &Factor) {
    items.sort_by(|left, right| Str::order(&factor(left).key, &factor(right).key));
}

impl Term {
    pub fn number(over: Number) -> Term {
        Term { over, under: Int(1), factors: Vec::new(), divisors: Vec::new() }
    }

    pub fn atom(terms: &mut Terms<'_>, id: Id) -> Result<Term> {
        Ok(Term { factors: vec![Factor::new(terms, id, None)?], ..Term::number(Int(1)) })
    }

    /// A sum as a product, with what its terms have in common taken out so that it can cancel.
    pub fn of_sum(terms: &mut Terms<'_>, mut sum: Sum) -> Result<Term> {
        if sum.len() == 1 {
            return Ok(sum.swap_remove(0));
        }
        let mut factors = sum[0].factors.clone();
        factors.retain(|factor| {
            let is_common = sum.iter().all(|term| term.factors.iter().any(|other| other.id == factor.id));
            is_common && sum.iter_mut().all(|term| remove(&mut term.factors, factor))
        });
        let id = spell(terms, &sum)?;
        factors.push(Factor::new(terms, id, Some(sum))?);
        Ok(Term { factors, ..Term::number(Int(1)) })
    }

    pub fn negated(self) -> Term {
        Term { over: self.over.times(Int(-1)), ..self }
    }

    pub fn inverted(self) -> Term {
        let sign = Int(if self.over.is_negative() { -1 } else { 1 });
        let (over, under) = (self.under.times(sign), self.over.times(sign));
        Term { over, under, factors: self.divisors, divisors: self.factors }
    }

    pub fn times(mut self, other: &Term) -> Term {
        (self.over, self.under) = (self.over.times(other.over), self.under.times(other.under));
        self.factors.extend_from_slice(&other.factors);
        self.divisors.extend_from_slice(&other.divisors);
        self
    }

    pub fn is_number(&self) -> bool {
        self.factors.is_empty() && self.divisors.is_empty() && self.under == Int(1)
    }

    /// Cancels and sorts the factors. A quotient of numbers stays as it is unless it is whole.
    fn cancel(&mut self) {
        if self.over.is(0.0) && !self.under.is(0.0) {
            *self = Term::number(self.over);
        }
        self.factors.retain(|factor| !remove(&mut self.divisors, factor));
        if let Some(quotient) = self.over.divided(self.under) {
            (self.over, self.under) = (quotient, Int(1));
        }
        sort(&mut self.factors, |factor| factor);
        sort(&mut self.divisors, |factor| factor);
    }

    /// Multiplies out the sums above the line, and those below it.
    pub fn expand(mut self, terms: &mut Terms<'_>) -> Result<Sum> {
        terms.afford(0, self.factors.len().saturating_mul(self.divisors.len()))?;
        self.cancel();
        let sums: Vec<_> = self.factors.extract_if(.., |factor| factor.sum.is_some()).collect();
        let mut product = vec![self];
        for sum in sums.iter().filter_map(|factor| factor.sum.as_deref()) {
            let width = 16 * (1 + product[0].factors.len() + sum[0].factors.len());
            let size = product.len().saturating_mul(sum.len()).saturating_mul(width);
            terms.afford(size, size)?;
            let pairs = product.iter().flat_map(|left| sum.iter().map(|right| left.clone().times(right)));
            product = collect(pairs.collect());
        }
        for term in &mut product {
            let is_expanded = term.divisors.len() == 1 && term.under == Int(1);
            if !is_expanded && term.divisors.iter().any(|divisor| divisor.sum.is_some()) {
                let below = Term { factors: take(&mut term.divisors), ..Term::number(term.under) }.expand(terms)?;
                let id = spell(terms, &below)?;
                (term.under, term.divisors) = (Int(1), vec![Factor::new(terms, id, Some(below))?]);
            }
        }
        Ok(collect(product))
    }

    /// With `is_signed` false, the term's magnitude.
    fn spell(&self, terms: &mut Terms<'_>, is_signed: bool) -> Id {
        let mut above: Vec<_> = self.factors.iter().map(|factor| factor.id).collect();
        let mut below: Vec<_> = self.divisors.iter().map(|divisor| divisor.id).collect();
        if self.under != Int(1) {
            below.insert(0, terms.literal(&self.under.magnitude()));
        }
        let is_implied = match self.over {
            Int(number) => number.unsigned_abs() == 1,
            Float(number) => {
                number.abs() == 1.0 && below.is_empty() && above.iter().all(|id| terms.kind(*id) == VARACCESS)
            }
        };
        if above.is_empty() || !is_implied {
            above.insert(0, terms.literal(&self.over.magnitude()));
        }
        if is_signed && self.over.is_negative() {
            above[0] = terms.operation(OP_SUB, &above[..1]);
        }
        let above = terms.chain(OP_MULT, &above);
        if below.is_empty() {
            return above;
        }
        let below = terms.chain(OP_MULT, &below);
        terms.operation(OP_DIV, &[above, below])
    }
}

fn remove(factors: &mut Vec<Factor>, wanted: &Factor) -> bool {
    factors.iter().position(|factor| factor.id == wanted.id).map(|position| factors.remove(position)).is_some()
}

/// Adds up the terms that differ only in the number above the line.
pub fn collect(mut sum: Vec<Term>) -> Sum {
    loop {
        let (count, mut positions) = (sum.len(), HashMap::new());
        let mut groups: Vec<(Term, Vec<Number>)> = Vec::new();
        for mut term in sum {
            term.cancel();
            let ids = |factors: &[Factor]| factors.iter().map(|factor| factor.id).collect::<Vec<_>>();
            let likeness = (ids(&term.factors), ids(&term.divisors), term.under.float().to_bits());
            let position = *positions.entry(likeness).or_insert(groups.len());
            match groups.get_mut(position) {
                Some((_, others)) => others.push(term.over),
                None => groups.push((term, Vec::new())),
            }
        }
        let total = |(mut term, others): (Term, Vec<Number>)| {
            if !others.is_empty() {
                let total = Number::total(&[&[term.over], &others[..]].concat());
                term.over = if term.is_number() { total } else { total.narrowed() };
            }
            term
        };
        sum = groups.into_iter().map(total).collect();
        // A total may cancel, and then be like another term.
        if sum.len() == count {
            if count > 1 {
                sum.retain(|term| !(term.is_number() && term.over.is(0.0)));
            }
            return sum;
        }
    }
}

/// The number comes first, then what is added, and then what is subtracted.
pub fn spell(terms: &mut Terms<'_>, sum: &[Term]) -> Result<Id> {
    let sorted = sorted(terms, sum)?;
    let group = |term: &Term| if term.is_number() { 0 } else { 1 + u8::from(term.over.is_negative()) };
    let grouped: Vec<_> =
        (0..3).flat_map(|turn| sorted.iter().filter(move |term| group(term) == turn)).cloned().collect();
    Ok(spell_in_order(terms, &grouped))
}

/// In the order of their text, whatever their signs.
pub fn sorted(terms: &mut Terms<'_>, sum: &[Term]) -> Result<Sum> {
    if sum.len() == 1 {
        return Ok(sum.to_vec());
    }
    let mut keyed = Vec::new();
    for term in sum {
        let id = term.spell(terms, false);
        keyed.push((Factor::new(terms, id, None)?, term));
    }
    sort(&mut keyed, |(factor, _)| factor);
    Ok(keyed.into_iter().map(|(_, term)| term.clone()).collect())
}

/// Nests as the parser would: each run of one operator is one node.
pub fn spell_in_order(terms: &mut Terms<'_>, sum: &[Term]) -> Id {
    let Some((first, rest)) = sum.split_first() else { return terms.literal("0") };
    let mut id = first.spell(terms, true);
    for run in rest.chunk_by(|left, right| left.over.is_negative() == right.over.is_negative()) {
        let operands: Vec<_> = [id].into_iter().chain(run.iter().map(|term| term.spell(terms, false))).collect();
        id = terms.operation(if run[0].over.is_negative() { OP_SUB } else { OP_ADD }, &operands);
    }
    id
}
