//! A process of its own, since no file can be written after a clean-up.

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "engine/support.rs"]
mod support;

use boa_fuse_job::abi::Datum;

#[test]
fn a_clean_up_during_a_run_leaves_a_whole_result_or_none() {
    let mut study = support::Study::new(1, 1);
    study.add("a", &["all collection int"], |program| {
        (0..200_000).for_each(|number| program.emit(0, &[Datum::int(number)]));
        Ok(())
    });
    std::fs::create_dir(study.path("")).unwrap();
    std::thread::scope(|scope| {
        let running = scope.spawn(|| study.run());
        while study.files().is_empty() && !running.is_finished() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        boa_fuse_engine::clean_up();
        assert!(study.files().iter().all(|file| file == "a.txt" && study.read(file).ends_with("199999\n")));
    });
    assert!(study.run().programs[0].result.is_err());
}
