use boa_fuse_job::abi::Datum as D;
use boa_fuse_job::run::Stage;

use crate::support::{Study, declare, project_number};

fn check(projects: usize, outputs: &[&str], stage: Stage, expected: &[&str]) {
    let mut study = Study::new(projects, projects.min(2));
    study.add("a", outputs, stage);
    study.run();
    assert_eq!(study.read("a.txt").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn sums_are_exact_and_only_a_plain_int_sum_ignores_zero() {
    let outputs =
        ["zero sum int", "keyed sum [bool] int", "real sum float", "wide sum int", "mean mean int", "never sum int"];
    let stage: Stage = |program| {
        [4, -4].iter().for_each(|&term| program.emit(0, &[D::int(term)]));
        program.emit(1, &[D::int(1), D::int(0)]);
        program.emit(2, &[D::float([1e30, 0.25, -1e30][project_number(program) as usize])]);
        program.emit(3, &[D::int((1 << 60) + 1)]);
        program.emit(4, &[D::int(i64::MAX)]);
        Ok(())
    };
    let expected =
        ["keyed[true] = 0", "mean[] = 9223372036854776000.0", "real[] = 0.25", "wide[] = 3458764513820540931"];
    check(3, &outputs, stage, &expected);
}

#[test]
fn lines_are_in_the_order_of_the_index_text_with_its_brackets() {
    let stage: Stage = |program| {
        for (first, second) in
            [("a", 10.0), ("a", 9.0), ("a.b", 1e7), ("a][1", 0.5), ("ab", f64::NAN), ("ab", -f64::NAN)]
        {
            program.emit(0, &[D::text(first), D::float(second), D::int(1)]);
        }
        Ok(())
    };
    let expected = ["n[a.b][1.0E7] = 1", "n[a][10.0] = 1", "n[a][9.0] = 1", "n[a][1][0.5] = 1", "n[ab][NaN] = 2"];
    check(1, &["n sum [string] [float] int"], stage, &expected);
}

#[test]
fn collections_follow_the_projects_and_sets_the_text() {
    let outputs = ["all collection int", "few set 2 int", "kinds unique 1 int", "once distinct 1 int"];
    let stage: Stage = |program| {
        (0..4).for_each(|output| {
            [11 - project_number(program), 9].iter().for_each(|&it| program.emit(output, &[D::int(it)]))
        });
        Ok(())
    };
    let all = ["all[] = 11", "all[] = 9", "all[] = 10", "all[] = 9", "all[] = 9", "all[] = 9"];
    let others = ["few[] = 10", "few[] = 11", "kinds[] = 3", "once[] = 10", "once[] = 11", "once[] = 9"];
    check(3, &outputs, stage, &[all, others].concat());
}

#[test]
fn top_adds_weights_up_and_maximum_does_not() {
    let outputs = ["a top 2 int int", "b bottom 2 int int", "c maximum 3 int int", "d minimum 1 int int"];
    let stage: Stage = |program| {
        for (value, weight) in [(7, 3), (9, 5), (7, 3), (10, 5), (1, 0)] {
            (0..4).for_each(|output| program.emit(output, &[D::int(value), D::int(weight)]));
        }
        Ok(())
    };
    let totals = ["a[] = 7, 6.0", "a[] = 10, 5.0", "b[] = 1, 0.0", "b[] = 10, 5.0"];
    check(1, &outputs, stage, &[totals, ["c[] = 10, 5.0", "c[] = 9, 5.0", "c[] = 7, 3.0", "d[] = 1, 0.0"]].concat());
}

#[test]
fn distributions() {
    let outputs = [
        "a median int",
        "b quantile 5 int",
        "c histogram -4 4 4 int",
        "d variance int",
        "e skewness int",
        "f median float",
        "g quantile 3 float",
    ];
    let stage: Stage = |program| {
        let value = [4, -4, 1, -1][project_number(program) as usize];
        (0..5).for_each(|output| program.emit(output, &[D::int(value)]));
        (5..7).for_each(|output| program.emit(output, &[D::float(value as f64 * 1e7 + 0.5)]));
        Ok(())
    };
    let expected = [
        "a[] = 0.0",
        "b[] = [-4, -1, 1, 4]",
        "c[] = [1, 1, 1, 0]",
        "d[] = 11.333333333333334",
        "e[] = 0.0",
        "f[] = 0.5",
        "g[] = [-9999999.5, 4.00000005E7]",
    ];
    check(4, &outputs, stage, &expected);
}

#[test]
fn statistics_agrees_with_the_single_figures() {
    let mut study = Study::new(5, 2);
    study.add("a", &["a statistics int", "b stdev int", "c kurtosis int", "d confidence int"], |program| {
        (0..4).for_each(|output| program.emit(output, &[D::int(project_number(program) + 1)]));
        Ok(())
    });
    study.run();
    let figures: Vec<f64> = study.read("a.txt").split([' ', ',', '\n']).filter_map(|word| word.parse().ok()).collect();
    let (stdev, margin) = (2.5_f64.sqrt(), 1.963_243_161_477_6);
    let expected = [15.0, 3.0, 3.0, stdev, 2.5, 1.088, 0.0, margin, stdev, 1.088, margin];
    assert_eq!(figures.len(), expected.len());
    assert!(figures.iter().zip(expected).all(|(figure, expected)| (figure - expected).abs() < 1e-10), "{figures:?}");
}

#[test]
fn graphs_have_no_output_name_and_the_last_label() {
    let stage: Stage = |program| {
        ["c", "\"b\""].iter().for_each(|target| program.emit(0, &[D::text("a"), D::text(target)]));
        program.emit(1, &[D::text("x"), D::text("y"), D::int(project_number(program))]);
        Ok(())
    };
    let outputs = ["g graph [string] string", "h graphviz [string] string int"];
    check(4, &outputs, stage, &[r#""a","b","c""#, r#""x" -> "y" [label="3"];"#]);
}

#[test]
fn precondition_merges_bounds_and_keeps_the_best_for_each_subject() {
    let stage: Stage = |program| {
        let guards = ["p:f:$ARG$0 > 0", "p:g:$ARG$0 == 0", "q:f:$ARG$0 >= 0", "p:f:$ARG$0 != 7", "q:f:$ARG$0 != 7"];
        let others = ["p:f:$RECEIVER$ != null", "q:f:$RECEIVER$ != null", "p:f:$ARG$1 < 3"];
        guards.iter().chain(&others).for_each(|guard| program.emit(0, &[D::text(&format!("2:{guard}"))]));
        Ok(())
    };
    check(
        1,
        &["p precondition 0.5 string"],
        stage,
        &["p[] = $ARG$0 >= 0: 1.0", "p[] = $RECEIVER$ != null: 0.6666666666666666"],
    );
}

#[test]
fn a_wrong_declaration_is_explained() {
    let cases = [
        ("a sum string", "`sum` takes values of type int or float, not string"),
        ("a sum 3 int", "`sum` takes no arguments"),
        ("a sum int int", "`sum` takes no weight"),
        ("a top int int", "wrong number of arguments for `top`; write `top(n)`"),
        ("a top 1 int bool", "`top` takes weights of type int or float, not bool"),
        ("a quantile 1 int", "`n` of `quantile` must be a whole number from 2 to 1000000, not 1"),
        ("a histogram 5 5 1 int", "`low` of `histogram` must be less than `high`"),
        ("a average int", "there is no aggregator `average`; choose sum, mean, "),
    ];
    for (declaration, expected) in cases {
        let message = declare(declaration).check().unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}
