use boa_fuse_engine::{Cell, Destination, Format, output_paths, run};
use boa_fuse_job::abi::Datum as D;
use parquet::file::reader::SerializedFileReader;
use parquet::record::Field;

use crate::support::Study;

const AWKWARD: &str = "a][b,\"c\"\n]";

fn study(format: Format) -> Study {
    let mut study = Study::new(1, 1);
    let outputs =
        ["rows collection [file:string] [time] [bool] value:float", "best top 2 string uses:int", "empty set int"];
    study.add("a", &outputs, |program| {
        program.emit(0, &[D::text(AWKWARD), D::int(1_500_000), D::int(1), D::float(0.1)]);
        program.emit(0, &[D::text("=1+1"), D::int(0), D::int(0), D::float(f64::NEG_INFINITY)]);
        program.emit(1, &[D::text("-5"), D::int(3)]);
        Ok(())
    });
    (study.options.format, study.options.sample_rows) = (format, 1);
    study
}

#[test]
fn csv_is_quoted_and_holds_no_formula() {
    let study = study(Format::Csv);
    let expected = output_paths(&study.path(""), "a", &study.programs[0].outputs, Format::Csv);
    assert_eq!(study.run().programs[0].result, Ok(expected));
    let rows = [
        "file,index2,index3,value\n",
        "'=1+1,1970-01-01T00:00:00.000000Z,false,-Infinity\n",
        "\"a][b,\"\"c\"\"\n]\",1970-01-01T00:00:01.500000Z,true,0.1\n",
    ];
    assert_eq!(study.read("a/rows.csv"), rows.concat());
    assert_eq!(study.read("a/best.csv"), "value,uses\n-5,3.0\n");
    assert_eq!(study.read("a/empty.csv"), "value\n");
}

#[test]
fn json_lines_are_exact() {
    let study = study(Format::Jsonl);
    study.run();
    let rows = [
        r#"{"file":"=1+1","index2":"1970-01-01T00:00:00.000000Z","index3":false,"value":"-Infinity"}"#,
        r#"{"file":"a][b,\"c\"\n]","index2":"1970-01-01T00:00:01.500000Z","index3":true,"value":0.1}"#,
    ];
    assert_eq!(study.read("a/rows.jsonl").lines().collect::<Vec<_>>(), rows);
}

#[test]
fn parquet_is_typed() {
    let study = study(Format::Parquet);
    study.run();
    let rows = |file| SerializedFileReader::try_from(study.path(file).as_path()).unwrap().into_iter();
    let (names, fields): (Vec<_>, Vec<_>) =
        rows("a/rows.parquet").last().unwrap().unwrap().into_columns().into_iter().unzip();
    assert_eq!(names, ["file", "index2", "index3", "value"]);
    assert_eq!(
        fields,
        [Field::Str(AWKWARD.into()), Field::TimestampMicros(1_500_000), Field::Bool(true), Field::Double(0.1)]
    );
    assert_eq!(rows("a/empty.parquet").count(), 0);
}

#[test]
fn a_sample_has_the_first_rows_and_counts_all() {
    let sample = study(Format::Text).run().programs.remove(0).samples.remove(2);
    assert_eq!((sample.output.name.as_str(), sample.total_rows), ("rows", 2));
    assert_eq!(
        sample.rows,
        [[Cell::Text("=1+1".into()), Cell::Time(0), Cell::Bool(false), Cell::Float(f64::NEG_INFINITY)]]
    );
}

#[test]
fn several_tables_need_a_folder() {
    let mut study = study(Format::Csv);
    study.options.destination = Destination::StandardOutput;
    let error = run(&study.library(), &study.plan(), &study.options, &()).unwrap_err();
    assert!(error.to_string().contains("there are 3"), "{error}");
}
