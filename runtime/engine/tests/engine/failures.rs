use std::sync::Mutex;

use boa_fuse_engine::{Failure, Observer, Program, ProgramReport, run};
use boa_fuse_job::Fault;
use boa_fuse_job::abi::Datum as D;
use boa_fuse_job::run::Stage;

use crate::support::{Study, project_number};

const COUNT: Stage = |program| {
    program.emit(0, &[D::int(1)]);
    Ok(())
};

/// Emits enough to spill, and then fails on the odd projects from 3.
const FAIL_LATE: Stage = |program| {
    let number = project_number(program);
    program.emit(0, &[D::int(1)]);
    (0..2000).for_each(|key| program.emit(1, &[D::int(number * 10_000 + key)]));
    if number >= 3 && number % 2 == 1 { Err(Fault::new("division by zero").at(4, 7)) } else { Ok(()) }
};

fn failure_on(project: &str) -> Failure {
    Failure { message: "division by zero".into(), position: Some((4, 7)), project: Some(project.into()), file: None }
}

#[test]
fn the_first_failure_is_reported_and_an_old_result_is_removed() {
    let mut study = Study::new(12, 5);
    study.add("bad", &["n sum int", "keys unique int"], FAIL_LATE);
    study.add("good", &["n sum int"], COUNT);
    std::fs::create_dir(study.path("")).unwrap();
    ["bad.txt", "good.txt"].iter().for_each(|file| std::fs::write(study.path(file), "n[] = 1000\n").unwrap());
    let report = study.run();
    assert_eq!(report.programs[0].result, Err(failure_on("3")));
    assert_eq!(report.programs[1].result, Ok(vec![study.path("good.txt")]));
    assert_eq!(study.files(), ["good.txt"]);
    assert_eq!(study.read("good.txt"), "n[] = 12\n");
}

#[test]
fn a_skipped_project_leaves_nothing_even_if_it_spilled() {
    for memory in [0, 1 << 30] {
        let mut study = Study::new(8, 3);
        study.add("bad", &["n sum int", "keys unique int"], FAIL_LATE);
        (study.options.skip_failed_projects, study.options.memory) = (true, memory);
        assert_eq!(study.run().programs[0].skipped, ["3", "5", "7"].map(failure_on));
        assert_eq!(study.read("bad.txt"), "keys[] = 10000\nn[] = 5\n");
    }
}

#[test]
fn a_program_that_emits_without_end_is_stopped() {
    let mut study = Study::new(2, 1);
    study.add("endless", &["all collection string"], |program| {
        loop {
            program.emit(0, &[D::text("again and again")]);
            program.step()?;
        }
    });
    study.add("good", &["n sum int"], COUNT);
    (study.options.memory, study.options.max_emitted_bytes, study.options.settings.max_steps) = (0, 100_000, 100_000);
    let failure = study.run().programs.remove(0).result.unwrap_err();
    assert!(failure.message.starts_with("the program emitted more than 100000 bytes"), "{failure:?}");
    assert_eq!(study.files(), ["good.txt"]);
}

#[test]
fn trouble_with_a_file_names_it() {
    let mut study = Study::new(2, 2);
    study.add("a", &["n sum int"], COUNT);
    let message = |study: &Study| study.run().programs.remove(0).result.unwrap_err().message;

    std::fs::create_dir_all(study.path("a.txt")).unwrap();
    assert!(message(&study).starts_with(&format!("cannot write {}", study.path("a.txt").display())));
    assert_eq!(study.files(), ["a.txt"]);

    study.options.memory = 0;
    std::fs::write(&study.options.scratch, "").unwrap();
    assert!(message(&study).starts_with(&format!("cannot write scratch data in {}", study.options.scratch.display())));

    study.options.memory = 1 << 30;
    let segment = &study.dataset.segments()[1].file;
    std::fs::write(study.dataset.path().join(segment), "").unwrap();
    assert!(message(&study).contains(segment));
}

#[derive(Default)]
struct Lines(Mutex<Vec<String>>);

impl Observer for Lines {
    fn debug(&self, program: &Program, text: &str) {
        self.0.lock().unwrap().push(format!("{} {text}", program.name));
    }

    fn ended(&self, report: &ProgramReport) {
        self.0.lock().unwrap().push(format!("{} ended", report.name));
    }
}

#[test]
fn side_effects_come_in_the_order_of_the_projects() {
    let (mut study, lines) = (Study::new(3, 2), Lines::default());
    study.sequential = true;
    study.add("a", &["notes log int string"], |program| {
        program.emit(0, &[D::int(project_number(program)), D::text("warn")]);
        Ok(())
    });
    run(&study.library(), &study.plan(), &study.options, &lines).unwrap();
    assert_eq!(*lines.0.lock().unwrap(), ["a warn: 0", "a warn: 1", "a warn: 2", "a ended"]);
    assert_eq!(study.read("a.txt"), "");
}
