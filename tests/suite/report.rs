//! What the HTML report holds. `.ci/browser` checks how it behaves in a browser.

use std::os::unix::fs::symlink;

use crate::support::{Sandbox, fixture};

const SHAPES: &str = r#"
ranks: output top(3) of string weight int;
rows: output sum[int] of int;
years: output sum[year: int] of int;
ranks << "<b>bold</b> {{title}}" weight 2;
ranks << "plain" weight 1;
for (i := 0; i < 1200; i++) rows[i] << 1;
years[2001] << 1;
years[2003] << 2;
"#;
const BROKEN: &str = "n: output sum of int; n << \"<i>\";";

#[track_caller]
fn assert_holds(page: &str, texts: &[&str]) {
    texts.iter().for_each(|text| assert!(page.contains(text), "the report lacks {text:?}"));
}

#[test]
fn a_report_has_results_failures_fusion_and_times() {
    let sandbox = Sandbox::new();
    sandbox
        .write("programs/<shapes>.boa", SHAPES)
        .write("programs/broken.boa", BROKEN)
        .write("programs/divides.boa", "n: output sum of int;\nn << 1 / (len(input.name) * 0);")
        .write("programs/shares.boa", "n: output sum of int; static seen := 0; seen++; n << seen;");
    sandbox.run(["programs", "--data", &fixture(), "--out", "out", "--report", "r.html"]).fails(1, "`divides` failed");
    let page = sandbox.read("r.html");
    assert_holds(&page, &["Text\">&lt;b&gt;bold&lt;/b&gt; {{title}}</td>", "<h3>&lt;shapes&gt;"]);
    assert_holds(&page, &["margin-left:0.0%;width:50.0%", "<polyline points=\"0.0,50.0 100.0,0.0 \""]);
    assert_holds(&page, &["Only the first 1000 of 1200 rows", "<p class=\"scalar\">15</p>"]);
    assert_holds(&page, &["broken.boa:1:", "at programs/divides.boa:2:", "2 programs, fused", "no shared state"]);
    assert_holds(&page, &["planned, worker 0", "actual, worker ", "id=\"time\""]);
    assert_eq!(page.matches("<figure>").count(), 3, "ranks, years and times, but not the table that is cut");
    assert!(["<shapes>", "<b>bold", "<i>"].iter().all(|markup| !page.contains(markup)));
    assert_eq!(sandbox.read("out/<shapes>.txt").lines().count(), 1204);
}

#[test]
fn charts_suit_the_shape_of_an_output() {
    let program = r#"
        days: output sum[time] of int;
        signed: output sum[string] of int;
        spread: output histogram(0, 10, 2) of int;
        listed: output collection[string] of int;
        days[time(0)] << 1; days[time(86400000000)] << 2;
        signed["down"] << -1; signed["up"] << 3;
        spread << 1; spread << 7;
        listed["a"] << 1;
    "#;
    let sandbox = Sandbox::new();
    sandbox.run(["-e", program, "--data", &fixture(), "--report", "r.html"]).succeeds();
    let page = sandbox.read("r.html");
    assert_holds(&page, &[">1970-01-02</text>", "margin-left:25.0%;width:75.0%", ">5 to 10</span>"]);
    assert_eq!(page.matches("<figure>").count(), 4, "all but the collection, and the times");
}

#[test]
fn a_comparison_reports_its_times_on_the_chosen_projects() {
    let (sandbox, program) = (Sandbox::new(), "n: output sum of int; n << 1;");
    sandbox.run(["compare", "-e", program, "--data", &fixture(), "--sample", "2", "--report", "r.html"]).succeeds();
    assert_holds(&sandbox.read("r.html"), &["The outputs are equal", "Running: a speed-up of", "scalar\">2</p>"]);
}

#[test]
fn a_comparison_does_not_call_a_failure_an_equal_output() {
    let failing = "n: output sum of int; n << 1 / (len(input.name) * 0);";
    let outcome = Sandbox::new().run(["compare", "-e", failing, "-e", SHAPES, "--data", &fixture()]);
    let verdict = "The outputs of 1 program are equal. 1 program failed both ways.\n";
    assert!(outcome.fails(1, "`e` failed").stdout.ends_with(verdict));
}

#[test]
fn an_earlier_report_does_not_outlast_a_run_in_which_nothing_compiles() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.boa", BROKEN);
    for program in [&["-e", "oops"][..], &["broken.boa"]] {
        sandbox.run([program, &["--data", ".", "--report", "r.html"]].concat()).fails(1, "error");
    }
    let page = sandbox.read("r.html");
    assert!(page.contains("broken.boa:1:") && !page.contains("oops"));
    assert_eq!(std::fs::read_dir(sandbox.path("")).unwrap().count(), 2);
}

#[test]
fn a_report_never_replaces_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("a.boa", SHAPES).write("source/index.html", "mine");
    symlink("a.boa", sandbox.path("link.html")).unwrap();
    for command in [&[][..], &["compare"]] {
        let run = |report| sandbox.run([command, &["a.boa", "--data", "source", "--report", report]].concat());
        run("a.boa").fails(2, "must end in .html");
        run("link.html").fails(1, "is an input");
        run("source/index.html").fails(1, "is an input");
    }
    assert_eq!([sandbox.read("a.boa"), sandbox.read("source/index.html")], [SHAPES, "mine"]);
}
