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

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files(&checkout("docs"), "md").into_iter().chain([checkout("README.md")]);
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn every_program_runs() {
    let sandbox = Sandbox::new();
    for (path, page) in pages() {
        for (number, program) in blocks(&page, "boa").enumerate() {
            sandbox.write(&format!("programs/{}-{number}.boa", path.file_stem().unwrap().display()), program);
        }
    }
    sandbox.run(["programs", "--data", &fixture(), "--out", "out"]).succeeds();
}

/// Each page's commands run in order, beside `examples/`, `clones/` and `boa-dataset/`. The tutorial has a test of its own.
#[test]
fn every_command_succeeds() {
    let path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    for (_, page) in pages().iter().filter(|(path, _)| !path.ends_with("tutorial.md")) {
        let script = blocks(page, "sh").collect::<String>().replace("cargo run --release --", "boa-fuse");
        let commands: Vec<_> = script.lines().filter(|line| !line.starts_with("cargo ")).collect();
        let (sandbox, mut shell) = (Sandbox::new(), Command::new("sh"));
        let script =
            format!("cp -R \"$1\" examples; cp -R \"$2\" clones; cp -R \"$3\" boa-dataset\n{}", commands.join("\n"));
        shell.args(["-exc", &script, "sh"]).arg(checkout("examples")).args([fixture_repositories(), &fixture()]);
        // A page may clear its cache, so only the job library is shared with the other tests.
        sandbox.run(["-e", ";"]).succeeds();
        fs::create_dir(sandbox.path("cache")).unwrap();
        Outcome::of(Command::new("cp").arg("-Rp").arg(shared_cache().join("runtime")).arg(sandbox.path("cache")))
            .succeeds();
        Outcome::of(
            shell.current_dir(sandbox.path("")).env("PATH", &path).env("BOA_FUSE_CACHE", sandbox.path("cache")),
        )
        .succeeds();
    }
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
