//! Kinds of source, names and metadata.

use boa_fuse_dataset::Writer;
use boa_fuse_ingest::{commit, ingest, ingest_one, list};
use boa_fuse_job::schema::{ForgeKind, Project};

use crate::support::{Lab, Repository, class, content, put};

#[test]
fn a_plain_folder_is_one_revision() {
    let lab = Lab::new();
    lab.write("src/A.java", class([1]));
    lab.write("notes.TXT", "");
    // The dataset lies inside the folder.
    assert_eq!(lab.ingest_from(lab.path("")).commits, 1);
    assert_eq!(lab.changes(), ["ADDED notes.TXT, ADDED src/A.java"]);
    assert_eq!(lab.head(), ["notes.TXT TEXT", "src/A.java SOURCE_JAVA_JLS2"]);
    assert_eq!(lab.ingest_from(lab.path("")).unchanged, 1);

    lab.write("src/B.java", "class {");
    assert_eq!(lab.ingest_from(lab.path("")).files_parsed, 1);
    assert_eq!(lab.head()[2], "src/B.java SOURCE_JAVA_ERROR");
}

#[test]
fn names_are_paths_from_the_source_and_never_clash() {
    let lab = Lab::new();
    for name in ["ann/utils", "bob/utils"] {
        lab.repository(name);
    }
    Repository::new(lab.path("repos/bare.git"), &["--bare"]);
    lab.write("repos/Stray.java", "");
    assert!(lab.ingest().notes[0].ends_with("without 1 source file outside them"));
    assert!(lab.projects(|_| ()).keys().eq(["ann/utils", "bare", "bob/utils"]));

    let sources =
        ["ann/utils", "bob/utils", "bob/../bob/utils", "bare.git"].map(|name| lab.path("repos").join(name).into());
    assert_eq!(ingest(&sources, &lab.path("out"), &lab.options).unwrap().unchanged, 3);
}

#[test]
fn a_source_that_holds_nothing_is_refused() {
    let lab = Lab::new();
    assert!(lab.refusal(lab.path("absent")).starts_with("cannot ingest"));
    assert!(lab.refusal(lab.path("")).ends_with("it holds no git repository and no file"));
    assert!(lab.refusal(lab.write("file", "")).ends_with("it is not a folder or a git repository"));
    assert!(!lab.path("out").exists());
}

#[test]
fn a_url_is_cloned_and_kept_current() {
    let lab = Lab::new();
    let upstream = lab.repository("upstream");
    assert_eq!(lab.ingest_from(upstream.url()).commits, 0);
    upstream.commit("root", &[put("a", "1")]);
    upstream.commit_on("side", &["main"], "side", &[put("b", "2")]);
    assert_eq!(lab.ingest_from(upstream.url()).commits, 2);
    assert_eq!(lab.head(), ["a OTHER"]);
    assert_eq!(lab.projects(|project| project.text(Project::project_url).to_owned())["upstream"], upstream.url());
    assert_eq!(lab.ingest_from(upstream.url()).unchanged, 1);

    upstream.git(&["symbolic-ref", "HEAD", "refs/heads/side"]);
    upstream.git(&["branch", "-D", "main"]);
    assert_eq!(lab.ingest_from(upstream.url()).commits_read, 0);
    assert_eq!(lab.head(), ["a OTHER", "b OTHER"]);
    assert!(lab.refusal(upstream.url() + "-absent").contains("git cannot fetch file://"));
}

#[test]
fn without_metadata_git_says_what_it_knows() {
    let lab = Lab::new();
    let repository = lab.repository("tool");
    repository.commit("root", &[put("A.java", class(0..9)), put("run.sh", "true"), put("README", "")]);
    for origin in ["https://ann:secret@github.com/ann/tool.git", "git@github.com:ann/tool.git"] {
        repository.git(&["config", "remote.origin.url", origin]);
        lab.ingest();
        lab.projects(|project| {
            assert!(!format!("{project:?}").contains("secret"));
            assert_eq!((project.text(Project::id), project.kind()), ("tool", ForgeKind::GITHUB));
            assert_eq!(project.text(Project::project_url), "https://github.com/ann/tool");
            assert_eq!(project.number(Project::created_date), 1_577_880_000_000_000);
            assert_eq!(project.text(Project::main_language), "Java");
            assert!(project.texts(Project::programming_languages).eq(["Java", "Shell"]));
        });
    }
    let lacks = lab.dataset().manifest().lacks.clone();
    assert!(lacks.contains("stars") && !lacks.contains("programming_languages"));
}

#[test]
fn metadata_is_matched_by_name_however_it_was_saved() {
    let mut lab = Lab::new();
    for name in ["ann/utils", "bob/utils", "Tool"] {
        lab.repository(name);
    }
    let json = r#"[{"id": 7, "name": "utils", "full_name": "bob/utils", "stargazers_count": 3, "homepage": null},
        {"id": 12, "name": "tool", "full_name": "cy/tool", "stargazers_count": 5, "language_list": {"XML": 1, "C": 2}}]"#;
    let json = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    for bytes in [json.encode_utf16().flat_map(u16::to_le_bytes).collect(), json.into_bytes()] {
        lab.options.selection.metadata = Some(lab.write("projects.json", bytes));
        assert!(lab.ingest().notes[0].ends_with("for 1 project, such as ann/utils"));
        let projects = lab.projects(|project| {
            let languages: Vec<_> = project.texts(Project::programming_languages).collect();
            format!("{} {} {languages:?}", project.text(Project::id), project.number(Project::stars))
        });
        assert!(projects.values().eq(["ann/utils 0 []", "7 3 []", r#"12 5 ["XML", "C"]"#]), "{projects:?}");
    }
    lab.write("projects.json", "[{\"name\": \"tool\",\n\"stargazers_count\": \"many\"}]");
    let refusal = lab.refusal(lab.path("repos"));
    assert!(refusal.contains("projects.json: [0].stargazers_count: ") && refusal.contains("line 2"), "{refusal}");
}

#[test]
fn a_repository_without_a_license_does_not_make_the_field_unknown() {
    let mut lab = Lab::new();
    lab.repository("tool");
    for (field, is_lacking) in [(r#", "license": null"#, false), ("", true)] {
        lab.options.selection.metadata = Some(lab.write("projects.json", format!(r#"{{"name": "tool"{field}}}"#)));
        lab.ingest();
        assert_eq!(lab.dataset().manifest().lacks.contains("licenses"), is_lacking);
    }
}

#[test]
fn the_halves_of_an_ingest_give_the_whole() {
    let lab = Lab::new();
    for name in ["a", "b", "c"] {
        lab.repository(name).commit(name, &[put("A.java", class([1]))]);
    }
    let writer = Writer::open(lab.path("out")).unwrap();
    let listing = list(&[lab.path("repos").into()], &lab.options.selection).unwrap();
    let records = listing.repositories.iter().rev().map(|repository| {
        let sent = serde_json::from_str(&serde_json::to_string(repository).unwrap()).unwrap();
        (repository, Ok(ingest_one(&sent, writer.path(), &lab.options).unwrap()))
    });
    let records = records.collect();
    assert_eq!(commit(writer, records, false).unwrap().projects, 3);
    assert_eq!((lab.dataset().segments().len(), lab.projects(content).len()), (1, 3));
    lab.assert_fresh();
    assert_eq!(lab.ingest().unchanged, 3);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_elsewhere_is_named() {
    let lab = Lab::new();
    Repository::new(lab.path("elsewhere/linked"), &[]);
    std::fs::create_dir(lab.path("repos")).unwrap();
    for (target, link) in [("elsewhere", "repos/more"), ("repos", "repos/loop")] {
        std::os::unix::fs::symlink(lab.path(target), lab.path(link)).unwrap();
    }
    assert!(lab.refusal(lab.path("repos")).contains("did not follow 1 link"));
    lab.repository("own");
    assert!(lab.ingest().notes[0].contains("repos/more; give it as a source"));
    assert_eq!(lab.ingest_from(lab.path("repos/more")).projects, 2);
}
