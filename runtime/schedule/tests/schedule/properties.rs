//! What holds for every instance, on random ones with empty phases, times of 0, fractions and many ties.

use boa_fuse_schedule::{Algorithm, Bound, Instance, Job, Method, Options, Placer, Task, lower_bound, online, solve};
use clap::ValueEnum;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_close, assert_feasible, at_most};

fn number() -> impl Strategy<Value = f64> {
    prop_oneof![1 => Just(0.0), 4 => (1..6).prop_map(f64::from), 3 => 0.01..30.0]
}

fn instances(most_jobs: usize, most_tasks: usize, with_transfers: bool) -> impl Strategy<Value = Instance> {
    (1..4_usize).prop_flat_map(move |processors| {
        let tasks =
            || vec((0..processors, number()).prop_map(|(processor, time)| Task { processor, time }), 0..=most_tasks);
        let times = vec(number(), most_tasks * most_tasks);
        let job =
            (number(), number(), tasks(), tasks(), times).prop_map(move |(weight, release, maps, reduces, times)| {
                let rows = times.chunks(most_tasks).take(maps.len()).map(|row| row[..reduces.len()].to_vec());
                let transfers = with_transfers.then(|| rows.collect());
                Job { name: "job".into(), weight, release, maps, reduces, transfers }
            });
        vec(job, 0..=most_jobs).prop_map(move |jobs| Instance { processors, jobs })
    })
}

fn any_instance() -> impl Strategy<Value = Instance> {
    prop_oneof![instances(6, 4, false), instances(6, 4, true)]
}

fn quick() -> Options {
    Options { moves: Some(30), nodes: 50, ..Options::default() }
}

fn algorithms(instance: &Instance) -> impl Iterator<Item = Algorithm> {
    let two_phase = instance.jobs.iter().all(|job| job.transfers.is_none());
    Algorithm::value_variants().iter().copied().filter(move |&algorithm| two_phase || algorithm != Algorithm::Exact)
}

/// The least objective over all sequences of the tasks left, each started as soon as it can be.
fn brute_force(jobs: &[Job], free: &[f64], maps_ends: &[f64], ends: &[f64]) -> f64 {
    let mut objectives = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let mapping = !job.maps.is_empty();
        for next in 0..if mapping { job.maps.len() } else { job.reduces.len() } {
            let (mut jobs, mut free, mut maps_ends, mut ends) =
                (jobs.to_vec(), free.to_vec(), maps_ends.to_vec(), ends.to_vec());
            let task = if mapping { jobs[index].maps.remove(next) } else { jobs[index].reduces.remove(next) };
            let mut end = if mapping { job.release } else { maps_ends[index] };
            if task.time > 0.0 {
                end = end.max(free[task.processor]) + task.time;
                free[task.processor] = end;
            }
            ends[index] = ends[index].max(end);
            if mapping {
                maps_ends[index] = ends[index];
            }
            objectives.push(brute_force(&jobs, &free, &maps_ends, &ends));
        }
    }
    objectives
        .into_iter()
        .reduce(f64::min)
        .unwrap_or_else(|| jobs.iter().zip(ends).map(|(job, end)| job.weight * end).sum())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn schedules_are_feasible_and_no_bound_exceeds_them(instance in any_instance()) {
        let [paper, tight, release] = [Bound::Paper, Bound::Tight, Bound::Release]
            .map(|bound| lower_bound(&instance, bound, Method::Rows).unwrap());
        prop_assert!(at_most(paper, tight) && at_most(tight, release));
        for algorithm in algorithms(&instance) {
            let schedule = solve(&instance, algorithm, &quick()).unwrap();
            assert_feasible(&instance, &schedule);
            prop_assert!(at_most(release, schedule.objective), "{algorithm}");
        }
    }

    #[test]
    fn mares_is_within_8_times_the_lp(instance in instances(6, 4, false)) {
        let schedule = solve(&instance, Algorithm::Mares, &quick()).unwrap();
        prop_assert!(at_most(schedule.objective, 8.0 * schedule.lower_bound.unwrap()));
    }

    #[test]
    fn mashers_is_within_58_times_the_tight_lp(instance in instances(6, 4, true)) {
        let schedule = solve(&instance, Algorithm::Mashers, &quick()).unwrap();
        prop_assert!(at_most(schedule.objective, 58.0 * schedule.lower_bound.unwrap()));
    }

    #[test]
    fn columns_agree_with_rows(instance in prop_oneof![instances(5, 3, false), instances(4, 2, true)]) {
        for bound in [Bound::Paper, Bound::Tight, Bound::Release] {
            let by_columns = lower_bound(&instance, bound, Method::Columns { epsilon: 0.0 }).unwrap();
            assert_close(by_columns, lower_bound(&instance, bound, Method::Rows).unwrap(), "columns");
        }
    }

    #[test]
    fn the_bound_follows_the_units(instance in any_instance(), unit in prop_oneof![Just(1e-9), Just(1e9)]) {
        let mut scaled = instance.clone();
        for job in &mut scaled.jobs {
            job.weight /= unit;
            let times = job.maps.iter_mut().chain(&mut job.reduces).map(|task| &mut task.time);
            times.chain(job.transfers.iter_mut().flatten().flatten()).for_each(|time| *time *= unit);
            job.release *= unit;
        }
        let bound = |instance| lower_bound(instance, Bound::Tight, Method::Rows).unwrap();
        assert_close(bound(&scaled), bound(&instance), "scaled");
    }

    #[test]
    fn search_is_never_worse_than_a_dispatch(instance in any_instance()) {
        let objective = |algorithm| solve(&instance, algorithm, &quick()).unwrap().objective;
        let searched = objective(Algorithm::Search);
        for algorithm in algorithms(&instance).filter(|&algorithm| algorithm != Algorithm::Exact) {
            prop_assert!(at_most(searched, objective(algorithm)), "{algorithm}");
        }
    }

    #[test]
    fn exact_agrees_with_brute_force(instance in prop_oneof![instances(3, 2, false), instances(2, 3, false)]) {
        prop_assume!(instance.jobs.iter().map(|job| job.maps.len() + job.reduces.len()).sum::<usize>() <= 9);
        let releases: Vec<f64> = instance.jobs.iter().map(|job| job.release).collect();
        let schedule = solve(&instance, Algorithm::Exact, &Options { moves: Some(0), ..Options::default() }).unwrap();
        prop_assert_eq!(schedule.proven, Some(true));
        assert_close(schedule.objective, brute_force(&instance.jobs, &[0.0; 3], &releases, &releases), "exact");
    }

    #[test]
    fn online_schedules_are_feasible(instance in prop_oneof![instances(4, 3, false), instances(4, 3, true)]) {
        for algorithm in algorithms(&instance) {
            assert_feasible(&instance, &online(&instance, algorithm, &quick()).unwrap());
        }
    }

    #[test]
    fn placement_balances_each_phase(phases in vec(vec(number(), 0..20), 1..4), processors in 1..6_usize) {
        let mut placer = Placer::new(processors);
        for times in phases {
            let tasks = placer.place(&times);
            prop_assert_eq!(&tasks.iter().map(|task| task.time).collect::<Vec<_>>(), &times);
            let mut loads = vec![0.0; processors];
            tasks.iter().for_each(|task| loads[task.processor] += task.time);
            loads.sort_by(f64::total_cmp);
            prop_assert!(at_most(loads[processors - 1], loads[0] + times.into_iter().fold(0.0, f64::max)));
        }
    }
}
