//! Programs stay Boa, the cache stays private, and inputs stay as they are.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::faults::{CENSUS, Lab, contents, names};
use crate::support::{Sandbox, fixture, fixture_repositories};

#[test]
fn strings_and_names_never_become_rust() {
    let strings = [
        r#""); compile_error!("out"); (""#,
        r##""#); compile_error!("out"); //"##,
        r#"*/ compile_error!("out"); /*"#,
        r#"\"; include!("/nowhere"); \"#,
        "{{items}} {{> partial}} {0} {p:?} $p &amp;",
        "\u{202e}reversed\u{2066} \u{2028} \0 \r",
    ];
    let names = [
        "fn", "impl", "self", "Self", "crate", "unsafe", "r", "p", "captures", "node", "std", "builtins", "Ok", "None",
        "apart", "Value", "PROGRAM", "SITES", "stage_0", "include", "at",
    ];
    let (mut program, mut expected) = (String::from("texts: output collection of string;\n"), String::new());
    for (name, text) in names.iter().zip(strings.iter().cycle()) {
        let literal = text.replace('\\', r"\\").replace('"', r#"\""#).replace('\r', r"\r");
        program += &format!(
            r#"# */ compile_error!("{name}");
            {name} := "{literal}";
            type Of_{name} = enum {{ {name} = "{literal}" }};
            {name}_ := function({name}: string): string {{ return {name}; }};
            switch ({name}) {{ case "{literal}": texts << {name}_({name}); break; default: break; }}
            "#
        );
        expected += &format!("texts[] = {text}\n");
    }
    let sandbox = Sandbox::new();
    let run = sandbox.write("p.boa", program).run(["p.boa", "--data", &fixture(), "--project=*/ember"]);
    assert_eq!(run.succeeds().stdout, expected);
}

#[test]
fn file_names_reach_neither_rust_nor_rustc() {
    let (lab, data) = (Lab::new(), fixture());
    let mut stems =
        ["-Clinker=evil", "@evil", "evil\ncompile_error!(); //", "evil\"; mod x; \\", "$(touch evil)", "{{evil}} */"]
            .map(|stem| stem.replace('/', "\u{2215}"));
    stems.iter().for_each(|stem| _ = lab.write(&format!("programs/{stem}.boa"), CENSUS));
    lab.run(&["programs", "--data", &data, "--out=out"]).succeeds();
    stems.sort();
    assert_eq!(names(&lab.path("out")), stems.map(|stem| stem + ".txt"));
    assert!(!lab.read("rustc.log").contains("evil") && !lab.path("evil").exists());
    for (name, bytes) in contents(&lab.path("cache/builds")).iter().filter(|(name, _)| name.ends_with(".rs")) {
        assert!(!name.contains("evil") && !String::from_utf8_lossy(bytes).contains("evil"), "{name}");
    }
}

#[test]
fn a_file_name_cannot_lead_results_out_of_their_folder() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    for file in ["...boa", "..boa"] {
        sandbox.write(file, CENSUS).run([file, "--data", &data, "--out=results/out", "--format=csv"]).succeeds();
    }
    let written = names(&sandbox.path("results"));
    assert!(written.len() == 2 && written.iter().all(|name| name.starts_with("out/")), "{written:?}");
}

#[test]
fn the_job_library_names_no_file_process_or_socket() {
    for (name, text) in boa_fuse_job::catalog::SOURCES {
        for module in ["fs", "process", "net", "env", "os", "io", "path", "{"] {
            assert!(!text.contains(&format!("std::{module}")), "{name} uses std::{module}");
        }
    }
}

#[test]
fn the_cache_is_private_and_one_that_others_can_write_is_refused() {
    let (lab, data) = (Lab::new(), fixture());
    lab.census(&data);
    for (folder, mode) in [("cache/jobs", 0o770), ("cache/jobs", 0o707), ("cache/datasets", 0o777), ("cache", 0o777)] {
        assert_eq!(fs::metadata(lab.path(folder)).unwrap().permissions().mode() & 0o777, 0o700);
        fs::set_permissions(lab.path(folder), Permissions::from_mode(mode)).unwrap();
        assert_eq!(lab.run(&["census.boa", "--data", &data]).fails(1, "other users can write").stdout, "");
        fs::set_permissions(lab.path(folder), Permissions::from_mode(0o700)).unwrap();
    }
}

#[test]
fn no_input_is_replaced() {
    let (sandbox, data) = (Sandbox::new(), fixture());
    sandbox.write("in/p.txt", CENSUS).write("in/q.boa", CENSUS).write("in/q.txt", "[]").write("in/bad.txt", "}");
    symlink("in", sandbox.path("link")).unwrap();
    let before = contents(&sandbox.path("in"));
    for out in ["--out=in", "--out=link", "--out=in/../in"] {
        sandbox.run(["in/p.txt", "--data", &data, out]).fails(1, "which is an input");
        sandbox.run(["in/q.boa", "--data", fixture_repositories(), "--metadata=in/q.txt", out]).fails(1, "an input");
        sandbox.run(["in/bad.txt", "--data", &data, out]).fails(1, "error");
    }
    sandbox.run(["in/q.boa", "--data", &data, "--trace=link/q.boa"]).fails(2, "is an input");
    assert_eq!(contents(&sandbox.path("in")), before);
}

#[test]
fn a_dataset_replaces_no_other_folder_or_file() {
    let sandbox = Sandbox::new();
    sandbox.write("work/thesis.tex", "years").write("work/src/A.java", "class A {}");
    let before = contents(&sandbox.path("work"));
    for source in [&fixture(), fixture_repositories(), "work"] {
        sandbox.run(["ingest", source, "--out=work"]).fails(1, "is not a boa-fuse dataset");
        sandbox.run(["ingest", source, "--out=work/thesis.tex"]).fails(1, "work/thesis.tex");
    }
    assert_eq!(contents(&sandbox.path("work")), before);
}
