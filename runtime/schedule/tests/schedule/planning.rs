//! The worker pool's entry points.

use std::time::Duration;

use boa_fuse_schedule::{Algorithm, Instance, JobSchedule, Options, Placer, Workload, online, plan, solve};

use crate::{assert_feasible, instance, maps_only};

#[test]
fn a_plan_with_time_enough_is_the_algorithms_schedule() {
    let instance = instance("three-p30-j5");
    let planned = plan(&instance, Algorithm::HMashers, Duration::MAX).unwrap();
    assert!(!planned.transfers_folded);
    assert_eq!(
        planned.schedule,
        solve(&instance, Algorithm::HMashers, &Options { bound: None, ..Options::default() }).unwrap()
    );
}

#[test]
fn a_plan_with_no_time_falls_back_and_says_so() {
    let instance = instance("three-p30-j5");
    let planned = plan(&instance, Algorithm::Search, Duration::ZERO).unwrap();
    assert_eq!((planned.schedule.algorithm, planned.transfers_folded), (Algorithm::PrimalDual, true));
    assert_feasible(&instance.with_transfers_folded(), &planned.schedule);
    assert_eq!(plan(&instance, Algorithm::Fifo, Duration::ZERO).unwrap().schedule.algorithm, Algorithm::Fifo);
}

#[test]
fn folding_charges_each_reduce_for_its_transfers() {
    let folded = instance("three-tiny").with_transfers_folded();
    assert_eq!(folded.jobs[0].reduces.iter().map(|task| task.time).collect::<Vec<_>>(), [23.0, 47.0, 17.0]);
}

#[test]
fn too_many_jobs_for_the_lp_are_refused_but_can_be_planned() {
    let instance = Workload { processors: 4, jobs: 501, maps: 1, reduces: 1, transfers: false }.generate(0);
    assert!(solve(&instance, Algorithm::HMares, &Options::default()).unwrap_err().to_string().contains("500 jobs"));
    assert_eq!(plan(&instance, Algorithm::HMares, Duration::MAX).unwrap().schedule.algorithm, Algorithm::PrimalDual);
}

#[test]
fn ordering_jobs_is_not_quadratic_in_the_processors() {
    let mut job = maps_only(1.0, 0.0, &[1.0; 100_000]);
    job.maps.iter_mut().zip(0..).for_each(|(map, processor)| map.processor = processor);
    let instance = Instance { processors: job.maps.len(), jobs: vec![job] };
    assert_eq!(plan(&instance, Algorithm::PrimalDual, Duration::MAX).unwrap().schedule.objective, 1.0);
}

#[test]
fn a_cost_that_is_not_a_number_is_refused() {
    let instance = Instance { processors: 1, jobs: vec![maps_only(1.0, 0.0, &[f64::NAN])] };
    let error = plan(&instance, Algorithm::Fifo, Duration::MAX).unwrap_err();
    assert_eq!(error.to_string(), "jobs[0].maps[0].time: expected 0 to 1e15, found NaN");
}

#[test]
fn an_urgent_arrival_overtakes_waiting_tasks_but_not_the_running_one() {
    let instance =
        Instance { processors: 1, jobs: vec![maps_only(100.0, 1.0, &[1.0]), maps_only(1.0, 0.0, &[10.0, 10.0])] };
    let completions = |jobs: Vec<JobSchedule>| jobs.iter().map(|job| job.completion).collect::<Vec<_>>();
    assert_eq!(completions(online(&instance, Algorithm::Exact, &Options::default()).unwrap().jobs), [11.0, 21.0]);
    // With foresight it pays to stay idle until the arrival.
    assert_eq!(completions(solve(&instance, Algorithm::Exact, &Options::default()).unwrap().jobs), [2.0, 22.0]);
}

#[test]
fn phases_of_one_task_go_to_different_processors() {
    let mut placer = Placer::new(3);
    assert_eq!([5.0, 3.0, 4.0, 1.0].map(|time| placer.place(&[time])[0].processor), [0, 1, 2, 1]);
}

#[test]
fn an_instance_survives_json() {
    for instance in [instance("two-tiny"), instance("three-tiny")] {
        assert_eq!(Instance::from_json(&serde_json::to_string(&instance).unwrap()).unwrap(), instance);
    }
}
