//! Which programs of a group to fuse. Fusing saves a load and a scan, but makes a short program wait for a long one.
//!
//! This is batch scheduling. For programs in a given order, the best cuts follow by dynamic programming, since each
//! batch delays itself and all later ones by its own time. The order is by Smith's rule, time over weight; as shared
//! time can be counted in several ways, each is tried.

use super::cost::{Estimate, Rates, Size};
use super::{Program, Reason};

type Member = (Estimate, Program);
/// Gives a member's class, and its place within that.
type Rule<'a> = &'a dyn Fn(&Member) -> (u8, f64);

/// Keeps the order of the programs within each batch.
pub fn choose(mut members: Vec<Member>, size: Size, is_weighted: bool, workers: usize) -> Vec<(Vec<Member>, Reason)> {
    let mut batches = Vec::new();
    while let Some(release) = members.iter().map(|member| member.1.release).reduce(f64::min) {
        let released: Vec<Member> = members.extract_if(.., |member| member.1.release == release).collect();
        if is_weighted && released.len() > 1 {
            batches.extend(by_weight(released, size, workers));
        } else {
            let is_all = batches.is_empty() && members.is_empty();
            batches.push((released, if is_all { Reason::WholeGroup } else { Reason::SameRelease }));
        }
    }
    batches
}

fn by_weight(members: Vec<Member>, size: Size, workers: usize) -> Vec<(Vec<Member>, Reason)> {
    let shared = |member: &Member| Rates::of([&member.0]).map(size) - member.0.own;
    let ratio = |seconds: f64, member: &Member| (seconds + member.0.reduce) / member.1.weight();
    let rules: [Rule<'_>; 3] = [
        &|member| (0, ratio(member.0.own + shared(member), member)),
        &|member| (0, ratio(member.0.own, member)),
        &|member| (member.1.needs.trees as u8, ratio(member.0.own, member)),
    ];
    let candidates = rules.map(|rule| {
        let keys: Vec<_> = members.iter().map(rule).collect();
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by(|&left, &right| keys[left].0.cmp(&keys[right].0).then(keys[left].1.total_cmp(&keys[right].1)));
        cut(&members, &order, size)
    });
    let (cost, batch_of) = candidates.into_iter().min_by(|left, right| left.0.total_cmp(&right.0)).unwrap_or_default();

    let estimates = || members.iter().map(|member| &member.0);
    let together = Rates::of(estimates()).map(size) + estimates().map(|estimate| estimate.reduce).sum::<f64>();
    let weight: f64 = members.iter().map(|member| member.1.weight()).sum();
    let reason = Reason::Weights { chosen: cost / workers as f64, all_fused: together * weight / workers as f64 };
    let mut batches = vec![(Vec::new(), reason); batch_of.iter().max().map_or(0, |last| last + 1)];
    members.into_iter().zip(batch_of).for_each(|(member, batch)| batches[batch].0.push(member));
    batches
}

/// The least weighted completion time on one worker, and each member's batch for it.
fn cut(members: &[Member], order: &[usize], size: Size) -> (f64, Vec<usize>) {
    // For the programs from each position on: their least cost, and where their first batch ends.
    let mut best = vec![(0.0, order.len()); order.len() + 1];
    let mut waiting = 0.0;
    for start in (0..order.len()).rev() {
        waiting += members[order[start]].1.weight();
        best[start].0 = f64::INFINITY;
        let (mut rates, mut reduces) = (Rates::default(), 0.0);
        for end in start + 1..=order.len() {
            let estimate = &members[order[end - 1]].0;
            (rates, reduces) = (rates.with(estimate), reduces + estimate.reduce);
            let cost = (super::cost::TASK + rates.map(size) + reduces) * waiting + best[end].0;
            if cost <= best[start].0 {
                best[start] = (cost, end);
            }
        }
    }
    let (mut batch_of, mut start, mut batch) = (vec![0; members.len()], 0, 0);
    while start < order.len() {
        order[start..best[start].1].iter().for_each(|&member| batch_of[member] = batch);
        (start, batch) = (best[start].1, batch + 1);
    }
    (best[0].0, batch_of)
}
