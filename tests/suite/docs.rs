//! The manual's programs run, its commands succeed, its links lead somewhere, and its reference follows the tables.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use boa_fuse::ir::Type;
use boa_fuse_engine::{AGGREGATORS, Weight};
use boa_fuse_job::catalog::BUILTINS;
use boa_fuse_job::schema::{Class, EnumType, FieldType, NodeType};

use crate::support::{BINARY, Outcome, Sandbox, checkout, files, fixture, fixture_repositories, shared_cache};

/// The marks of code blocks. `.ci/manual` runs `sh ci` and `python`, and `text` is for what is not run.
const MARKS: [&str; 5] = ["boa", "sh", "sh ci", "python", "text"];
/// The blocks that a test runs for their page alone.
const OWN_TESTS: [(&str, &str); 4] =
    [("tutorial.md", "sh"), ("studies.md", "sh"), ("studies.md", "toml"), ("scheduling.md", "json")];

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files(&checkout("docs"), "md").into_iter().chain([checkout("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

pub fn page(name: &str) -> String {
    fs::read_to_string(checkout("docs").join(name)).unwrap()
}

fn marked_blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

pub fn blocks<'a>(page: &'a str, mark: &str) -> Vec<&'a str> {
    marked_blocks(page).filter(|block| block.0 == mark).map(|(_, text)| text).collect()
}

fn has_own_test(path: &Path, mark: &str) -> bool {
    OWN_TESTS.iter().any(|own| path.ends_with(own.0) && own.1 == mark)
}

/// Runs commands in the sandbox, with the cache in its folder `cache`, until one fails.
pub fn shell(sandbox: &Sandbox, script: &str) -> Outcome {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.current_dir(sandbox.path("")).env("PATH", path).env("BOA_FUSE_CACHE", sandbox.path("cache"));
    Outcome::of(shell.args(["-exc", script]))
}

#[test]
fn no_command_stands_where_nothing_runs_it() {
    for (path, page) in pages() {
        assert_eq!(unrun(&path, &page), None, "in {}", path.display());
    }
    for page in [
        "```\nls\n```",
        "```bash\nls\n```",
        "```toml\nout = 'a'\n```",
        "```text\n$ boa-fuse a.boa\n```",
        "```sh\ncargo bench\n```",
        "~~~sh\nls\n~~~",
        "Run:\n\n    boa-fuse a.boa\n",
        "Run `cargo bench` first.",
    ] {
        assert!(unrun(Path::new("new.md"), page).is_some(), "{page}");
    }
}

/// The first block, line or quoted command that neither a test nor `.ci/manual` runs.
fn unrun<'a>(path: &Path, page: &'a str) -> Option<&'a str> {
    let starts = |line: &str, words: &[&str]| {
        line.trim_start().split_once(' ').is_some_and(|(first, _)| words.contains(&first) || first.starts_with(".ci/"))
    };
    let needs_ci = |line: &str| starts(line, &["cargo", "pip", "python3"]);
    let is_command = |line: &str| needs_ci(line) || starts(line, &["$", "boa-fuse", "git"]);
    let block = marked_blocks(page).find(|(mark, text)| match *mark {
        "text" => text.lines().any(is_command),
        "sh" => text.lines().any(needs_ci),
        _ => !MARKS.contains(mark) && !has_own_test(path, mark),
    });
    let prose = page.split("```").step_by(2);
    let mut paragraphs = prose.clone().flat_map(|text| text.split("\n\n"));
    let mut quoted = prose.flat_map(|text| text.split('`').skip(1).step_by(2));
    (block.map(|(_, text)| text))
        .or_else(|| paragraphs.find(|text| text.starts_with("~~~") || text.starts_with("    ")))
        .or_else(|| quoted.find(|text| needs_ci(text)))
}

#[test]
fn every_program_runs() {
    let sandbox = Sandbox::new();
    for (path, page) in pages() {
        for (number, program) in blocks(&page, "boa").into_iter().enumerate() {
            sandbox.write(&format!("programs/{}-{number}.boa", path.file_stem().unwrap().display()), program);
        }
    }
    sandbox.run(["programs", "--data", &fixture(), "--out", "out"]).succeeds();
}

/// Each page's commands run in order, beside `examples/`, `clones/` and `boa-dataset/`.
#[test]
fn every_command_succeeds() {
    // A page may clear its cache, so only the job library is shared with the other tests.
    Sandbox::new().run(["-e", ";"]).succeeds();
    let copies = [
        (checkout("examples"), "examples"),
        (fixture_repositories().into(), "clones"),
        (fixture().into(), "boa-dataset"),
        (shared_cache().join("runtime"), "cache/runtime"),
    ];
    for (_, page) in pages().iter().filter(|(path, page)| !has_own_test(path, "sh") && page.contains("```sh\n")) {
        let sandbox = Sandbox::new();
        fs::create_dir(sandbox.path("cache")).unwrap();
        for (original, copy) in &copies {
            Outcome::of(Command::new("cp").arg("-Rp").arg(original).arg(sandbox.path(copy))).succeeds();
        }
        shell(&sandbox, &blocks(page, "sh").concat()).succeeds();
    }
}

#[test]
fn the_documented_instance_gets_the_documented_schedule() {
    let page = page("scheduling.md");
    let [instance, schedule] = blocks(&page, "json").try_into().unwrap();
    let outcome = Sandbox::new().write("instance.json", instance).run(["schedule", "instance.json"]).succeeds();
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(json(&outcome.stdout), json(schedule));
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        let prose: String = page.split('`').step_by(2).collect();
        let targets = prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(path.parent().unwrap().join(target).exists(), "{} links to {target}", path.display());
        }
    }
}

#[test]
fn the_reference_follows_the_tables() {
    let (path, mut page) = (checkout("docs/reference.md"), String::new());
    page += "# Reference\n\nGenerated from the tables that the compiler reads: [aggregators](#aggregators), ";
    page += "[built-ins](#built-ins), the [schema](#schema) and its [enumerations](#enumerations).\n";
    [aggregators, builtins, schema, enumerations].iter().for_each(|section| section(&mut page).unwrap());
    if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "docs/reference.md is out of date; rerun with INSTA_UPDATE=always"
    );
}

fn list(items: impl IntoIterator<Item: ToString>) -> String {
    items.into_iter().map(|item| format!("`{}`", item.to_string())).collect::<Vec<_>>().join(", ")
}

fn aggregators(page: &mut String) -> std::fmt::Result {
    writeln!(page, "\n## Aggregators\n\n| Aggregator | Values | Weight | Result |\n| --- | --- | --- | --- |")?;
    for aggregator in AGGREGATORS {
        let types = |types: &[_]| if types.len() == 5 { "any".to_owned() } else { list(types) };
        let weight = match aggregator.weight {
            Weight::Forbidden => "none".to_owned(),
            Weight::Optional(weights) | Weight::Required(weights) => types(weights),
        };
        writeln!(
            page,
            "| `{}` | {} | {weight} | {} |",
            aggregator.signature(),
            types(aggregator.values),
            aggregator.summary
        )?;
    }
    Ok(())
}

fn builtins(page: &mut String) -> std::fmt::Result {
    writeln!(
        page,
        "\n## Built-ins\n\n`K`, `V` and `T` stand for any one type, `A|B` for either, and `= x` for an argument that may be left out."
    )?;
    writeln!(
        page,
        "The [language](language.md) page covers `def`, `visit` and `current`. `regex(int)` and `regex(float)` give a pattern for such numbers."
    )?;
    let mut modules: BTreeMap<_, Vec<_>> = BTreeMap::new();
    BUILTINS.iter().for_each(|builtin| modules.entry(builtin.module.split("::").next()).or_default().push(builtin));
    for (module, builtins) in modules {
        let title = module.unwrap().replace('_', " ");
        writeln!(page, "\n### {}{}\n\n| Call | Meaning |\n| --- | --- |", title[..1].to_uppercase(), &title[1..])?;
        for overloads in builtins.chunk_by(|left, right| left.summary == right.summary) {
            let signatures: Vec<_> = overloads.iter().map(|builtin| format!("`{}`", builtin.signature)).collect();
            assert!(!overloads[0].summary.is_empty(), "{} has no documentation", signatures[0]);
            writeln!(
                page,
                "| {} | {} |",
                signatures.join("<br>").replace('|', "\\|"),
                overloads[0].summary.replace('|', "\\|")
            )?;
        }
    }
    Ok(())
}

fn schema(page: &mut String) -> std::fmt::Result {
    writeln!(
        page,
        "\n## Schema\n\nA walk visits the children in the order given, and goes from a `ChangedFile` to its `ASTRoot`.\n"
    )?;
    writeln!(page, "| Type | Children | Other fields |\n| --- | --- | --- |")?;
    for info in NodeType::ALL.iter().map(|ty| ty.info()) {
        let fields = |are_children: bool| {
            let fields = info
                .fields
                .iter()
                .filter(|it| it.ty != FieldType::Tree && (it.role.class() == Class::Child) == are_children);
            fields.map(|field| format!("`{}: {}`", field.name, Type::of_field(field))).collect::<Vec<_>>().join("<br>")
        };
        writeln!(page, "| **{}**<br>{} | {} | {} |", info.name, info.doc.trim(), fields(true), fields(false))?;
    }
    Ok(())
}

fn enumerations(page: &mut String) -> std::fmt::Result {
    writeln!(page, "\n## Enumerations\n\n| Enumeration | Members |\n| --- | --- |")?;
    for info in EnumType::ALL.iter().map(|kinds| kinds.info()) {
        let members = info.names.iter().enumerate().map(|(kind, name)| {
            let aliases = list(info.aliases.iter().filter(|(_, of)| *of as usize == kind).map(|(alias, _)| alias));
            if aliases.is_empty() { format!("`{name}`") } else { format!("`{name}` (or {aliases})") }
        });
        writeln!(page, "| **{}**<br>{} | {} |", info.name, info.doc.trim(), members.collect::<Vec<_>>().join(", "))?;
    }
    Ok(())
}
