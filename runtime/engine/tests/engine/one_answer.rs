//! The same bytes, however the programs run.

use boa_fuse_dataset::Needs;
use boa_fuse_engine::{Algorithm, Format, Job, stage};
use boa_fuse_job::abi::Datum as D;
use boa_fuse_job::hash::mix;
use boa_fuse_job::run::Stage;

use crate::support::{Study, project_number};

const OUTPUTS: [&str; 8] = [
    "rows collection [string] [int] string",
    "all collection string",
    "counts sum [string] [int] float",
    "names set [int] string",
    "best top 5 [int] string float",
    "least minimum 3 [int] string float",
    "figures statistics float",
    "edges graphviz [int] string float",
];

const SCATTER: Stage = |program| {
    for _ in 0..400 {
        let bits = program.random();
        let (key, name) = (format!("{:>3000}", bits % 900), format!("name {}", mix(1, bits) % 50));
        let (key, name, small) = (D::text(&key), D::text(&name), D::int((mix(2, bits) % 12) as i64));
        let number = D::float((bits >> 11) as f64 / 10_f64.powi((bits % 30) as i32));
        let emits: [&[D<'_>]; 8] = [
            &[key, small, name],
            &[key],
            &[name, small, number],
            &[small, name],
            &[small, name, number],
            &[small, name, number],
            &[number],
            &[small, name, number],
        ];
        emits.iter().zip(0..).for_each(|(data, output)| program.emit(output, data));
    }
    Ok(())
};

fn study(segments: usize) -> Study {
    let mut study = Study::new(7, segments);
    study.add("a", &OUTPUTS, SCATTER).needs = Needs::ALL;
    study.add("old/a", &["order collection int"], |program| {
        program.emit(0, &[D::int(project_number(program))]);
        Ok(())
    });
    study
}

fn results(study: &Study) -> [String; 2] {
    let results = ["a.txt", "old/a.txt"].map(|file| study.read(file));
    std::fs::remove_dir_all(study.path("")).unwrap();
    results
}

#[test]
fn for_any_workers_memory_and_plan() {
    let mut plain = study(1);
    plain.options.workers = 1;
    assert!(plain.run().tasks.iter().any(|task| task.planned.is_none()), "a large output is reduced in pieces");
    let expected = results(&plain);
    assert_eq!(expected[1], (0..7).map(|number| format!("order[] = {number}\n")).collect::<String>());
    assert!(!plain.options.scratch.exists());

    let changes: [fn(&mut Study); 5] = [
        |study| study.options.workers = 5,
        |study| (study.options.memory, study.options.scheduler) = (0, Algorithm::Mashers),
        |study| (study.options.memory, study.options.skip_failed_projects) = (8 << 20, true),
        |study| (study.options.memory, study.sequential) = (0, true),
        |study| study.claim_tree_nodes(|rank| if rank == 2 { 1 << 30 } else { 1 << 25 }),
    ];
    for (position, change) in changes.iter().enumerate() {
        let mut study = study(3);
        change(&mut study);
        study.run();
        assert!(results(&study) == expected, "change {position}");
        if study.options.memory == 0 {
            assert_eq!(std::fs::read_dir(&study.options.scratch).unwrap().count(), 0);
        }
    }
}

#[test]
fn stage_by_stage() {
    let mut study = study(3);
    study.add("failing", &[], |program| if project_number(program) > 1 { boa_fuse_job::fail!("no") } else { Ok(()) });
    let local = study.run();
    let expected = results(&study);

    let job: Job = serde_json::from_str(&serde_json::to_string(&study.plan().jobs[0]).unwrap()).unwrap();
    let map = |tasks| {
        let mut blobs = vec![Vec::new(); 3];
        stage::map(&study.library(), (&job, tasks), &study.options, &(), &mut blobs).unwrap();
        blobs
    };
    let mapped: Vec<_> = job.maps.chunks(2).rev().map(map).collect();
    let reduce = |partition: usize| {
        let mut part = Vec::new();
        stage::reduce(&job, mapped.iter().map(|blobs| &blobs[partition][..]), &study.options, &mut part).unwrap();
        part
    };
    let mut parts = [2, 0, 1].map(reduce);
    let reports =
        stage::join(std::slice::from_ref(&job), |_| Ok(parts.iter().map(Vec::as_slice)), &study.options).unwrap();
    assert!(results(&study) == expected);
    assert!(reports.iter().map(|report| &report.result).eq(local.programs.iter().map(|report| &report.result)));

    parts[0][100] ^= 1;
    let error =
        stage::join(std::slice::from_ref(&job), |_| Ok(parts.iter().map(Vec::as_slice)), &study.options).unwrap_err();
    assert_eq!(error.to_string(), "partial results are damaged");
}

#[test]
fn a_table_in_pieces_has_one_header() {
    let mut study = study(2);
    study.options.format = Format::Csv;
    study.run();
    let table = study.read("a/rows.csv");
    assert_eq!(table.lines().count(), 7 * 400 + 1);
    assert!(table.starts_with("index1,index2,value\n"));
}
