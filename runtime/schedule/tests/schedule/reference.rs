//! Against the values of an independent implementation, in `instances/expected.tsv`.

use std::collections::HashMap;

use boa_fuse_schedule::{Algorithm, Bound, Instance, Method, Options, lower_bound, solve};
use clap::ValueEnum;

use crate::{assert_close, assert_feasible, at_most, data, instance};

const BOUNDS: [(Bound, &str); 3] =
    [(Bound::Paper, "lp_paper"), (Bound::Tight, "lp_tight"), (Bound::Release, "lp_release")];

/// Each instance that has a value in `column`, with its name and that value.
fn cases(column: &str) -> Vec<(String, Instance, f64)> {
    let table = std::fs::read_to_string(data("expected.tsv")).unwrap();
    let header = table.lines().next().unwrap();
    let case = |line: &str| {
        let row: HashMap<_, _> = header.split('\t').zip(line.split('\t')).collect();
        Some((format!("{} {column}", row["instance"]), instance(row["instance"]), row[column].parse().ok()?))
    };
    let cases: Vec<_> = table.lines().skip(1).filter_map(case).collect();
    assert!(!cases.is_empty());
    cases
}

#[test]
fn bounds_match() {
    for (bound, column) in BOUNDS {
        for (name, instance, expected) in cases(column) {
            assert_close(lower_bound(&instance, bound, Method::Rows).unwrap(), expected, &name);
        }
    }
}

#[test]
fn column_generation_stops_within_epsilon_and_never_above_the_optimum() {
    for (name, instance, optimum) in cases("lp_tight") {
        let bound = lower_bound(&instance, Bound::Tight, Method::Columns { epsilon: 0.5 }).unwrap();
        assert!(bound <= optimum * 1.000_001 && optimum <= bound * 1.5, "{name}: {bound}, against {optimum}");
    }
}

#[test]
fn column_generation_reaches_the_same_bounds() {
    for (bound, column) in BOUNDS {
        for (name, instance, expected) in cases(column).into_iter().filter(|(_, instance, _)| instance.jobs.len() <= 10)
        {
            assert_close(lower_bound(&instance, bound, Method::Columns { epsilon: 0.0 }).unwrap(), expected, &name);
        }
    }
}

#[test]
fn fifo_matches() {
    for (name, instance, expected) in cases("fifo") {
        assert_eq!(solve(&instance, Algorithm::Fifo, &Options::default()).unwrap().objective, expected, "{name}");
    }
}

/// The LP has many optima, and objectives move by up to 6% between them.
#[test]
fn the_papers_algorithms_come_close() {
    for column in ["mares", "h_mares", "mashers", "d_mashers", "h_mashers"] {
        let algorithm = Algorithm::from_str(&column.replace('_', "-"), false).unwrap();
        for (name, instance, guide) in cases(column) {
            let schedule = solve(&instance, algorithm, &Options::default()).unwrap();
            assert_feasible(&instance, &schedule);
            assert!((schedule.objective / guide - 1.0).abs() < 0.06, "{name}: {}", schedule.objective);
        }
    }
}

#[test]
fn the_guarantee_of_mashers_is_false_for_the_lp_as_printed() {
    let options = Options { bound: Some(Bound::Paper), ..Options::default() };
    let schedule = solve(&instance("three-fan-in"), Algorithm::Mashers, &options).unwrap();
    assert!(schedule.objective > 58.0 * schedule.lower_bound.unwrap());
}

#[test]
fn exact_proves_the_optima() {
    for (name, instance, optimum) in
        cases("optimum").into_iter().filter(|(name, ..)| name.starts_with("two") && !name.contains("p100"))
    {
        let schedule =
            solve(&instance, Algorithm::Exact, &Options { moves: Some(0), nodes: 50_000, ..Options::default() })
                .unwrap();
        assert_feasible(&instance, &schedule);
        assert_eq!((schedule.objective, schedule.proven), (optimum, Some(true)), "{name}");
    }
}

#[test]
fn exact_claims_no_proof_past_its_budget() {
    let instance = instance("two-p30-j10");
    let schedule =
        solve(&instance, Algorithm::Exact, &Options { moves: Some(0), nodes: 10, ..Options::default() }).unwrap();
    assert_feasible(&instance, &schedule);
    assert_eq!(schedule.proven, Some(false));
}

#[test]
fn search_comes_within_one_percent_of_the_optima() {
    for (name, instance, optimum) in cases("optimum") {
        // A small part of the default budget, to keep the test quick.
        let moves = Some(if name.contains("fan-in") { 10 } else { 3000 });
        let schedule = solve(&instance, Algorithm::Search, &Options { moves, ..Options::default() }).unwrap();
        assert!(at_most(schedule.objective, optimum * 1.01), "{name}: {}", schedule.objective);
    }
}

#[test]
fn search_depends_only_on_its_seed_and_moves() {
    let instance = instance("two-p30-j10");
    let search =
        |seed| solve(&instance, Algorithm::Search, &Options { seed, moves: Some(300), ..Options::default() }).unwrap();
    assert_eq!(search(1), search(1));
    assert_ne!(search(1), search(2));
}
