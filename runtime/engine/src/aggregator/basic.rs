//! Sums, lists, ranks and graphs.

use core::fmt::NumBuffer;
use std::io;

use boa_fuse_job::builtins::float_text::plain;

use super::{Group, Rows};
use crate::combine::{Best, Count, Label, Total};
use crate::shuffle::bytes::take_bytes;

pub fn sum(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    if group.terms.adds_floats() {
        return group.next_sum()?.map_or(Ok(()), |sum| rows.row(&[plain(sum.float).as_bytes()]));
    }
    // A member is a project that was cut, and that counts only if it adds something.
    let mut total = None;
    while let Some(Total { sum, .. }) = group.next::<Total<i128>>()? {
        if group.member.is_empty() || sum as i64 != 0 {
            total = Some(total.unwrap_or(0i64).wrapping_add(sum as i64));
        }
    }
    total.map_or(Ok(()), |total| rows.row(&[total.format_into(&mut NumBuffer::new()).as_bytes()]))
}

pub fn mean(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    group.next_sum()?.map_or(Ok(()), |sum| rows.row(&[plain(sum.float / sum.count as f64).as_bytes()]))
}

pub fn collection(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    group.each_state(|mut items| {
        while !items.is_empty() {
            rows.row(&[take_bytes(&mut items)?])?;
        }
        Ok(())
    })
}

pub fn set(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    first_members(group, rows, group.terms.keep)
}

pub fn distinct(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    first_members(group, rows, usize::MAX)
}

fn first_members(group: &mut Group<'_>, rows: &mut dyn Rows, mut count: usize) -> io::Result<()> {
    while count > 0 && group.next::<Count>()?.is_some() {
        rows.row(&[&group.member])?;
        count -= 1;
    }
    Ok(())
}

pub fn unique(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let mut count = 0_u64;
    while group.next::<Count>()?.is_some() {
        count += 1;
    }
    rows.row(&[count.format_into(&mut NumBuffer::new()).as_bytes()])
}

pub fn best_totals(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let mut best = Best::default();
    while let Some(sum) = group.next_sum()? {
        best.offer(sum.float, &group.member, &group.terms);
    }
    ranked(best, group, rows)
}

pub fn best_emits(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    ranked(group.next()?.unwrap_or_default(), group, rows)
}

fn ranked(best: Best, group: &Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    best.into_ranked(group.terms.rank).try_for_each(|(value, weight)| rows.row(&[&value, plain(weight).as_bytes()]))
}

pub fn edges(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    while let Some(Label { text, .. }) = group.next()? {
        rows.row(&[&group.member[..], &text][..1 + usize::from(group.terms.weight.is_some())])?;
    }
    Ok(())
}
