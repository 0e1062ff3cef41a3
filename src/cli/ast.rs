//! `boa-fuse ast`

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use boa_fuse_job::forest::{Node, Target};
use boa_fuse_job::schema::{Class, EnumType, FieldInfo, FieldType, Kind};
use boa_fuse_language::{Language, MAX_SOURCE_BYTES, Parser, STACK_BYTES};
use clap::Args;

/// Show a source file as the tree that programs see
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse ast src/Main.java | less")]
pub struct Ast {
    /// A .java or .py file
    file: PathBuf,
}

impl Ast {
    pub fn run(self) -> Result<()> {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || self.show())?;
        thread.join().map_err(|_| anyhow!("parsing ended in a panic"))?
    }

    fn show(&self) -> Result<()> {
        let name = self.file.display();
        let Some(language) = Language::of(&self.file.to_string_lossy()) else {
            let languages: Vec<_> = Language::ALL.iter().map(|language| language.name()).collect();
            bail!("{name} is not named like a file in {}, so programs see no tree of it", languages.join(" or "));
        };
        let mut source = Vec::new();
        let read = File::open(&self.file).and_then(|it| it.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut source));
        let length = read.with_context(|| format!("cannot read {name}"))?;
        ensure!(length <= MAX_SOURCE_BYTES, "{name} has more than {MAX_SOURCE_BYTES} bytes, and is not parsed");

        let mut parser = Parser::default();
        let (kind, root) = parser.try_parse(language, &source).map_err(|failure| {
            let (language, kind) = (language.name(), member(EnumType::FileKind, language.error_kind()));
            let cause = match failure.line {
                Some(line) => format!("it breaks the grammar or a limit near {name}:{line}"),
                None => "it is nested too deeply".to_owned(),
            };
            anyhow!("{name} does not parse as {language}: {cause}. Programs see a file of the kind {kind}, with an empty tree")
        })?;
        let mut out = BufWriter::new(io::stdout().lock());
        writeln!(out, "# a file of the kind {}", member(EnumType::FileKind, kind))?;
        write_node(&mut out, parser.forest().node(root), &mut String::new())?;
        Ok(out.flush()?)
    }
}

/// Writes the node's type, and under it the fields that are set: first plain values, then nodes.
fn write_node(out: &mut impl Write, node: Node<'_>, indent: &mut String) -> io::Result<()> {
    let info = node.ty().info();
    writeln!(out, "{}", info.name)?;
    indent.push_str("  ");
    let mut fields: Vec<&FieldInfo> = info.fields.iter().collect();
    fields.sort_by_key(|field| (matches!(field.ty, FieldType::Node(_)), field.role.class() != Class::Tag, field.role));
    for field in fields {
        let kind = [node.kind()];
        let targets = if field.role.class() == Class::Tag { &kind[..] } else { node.targets(field.role) };
        for (position, target) in targets.iter().enumerate() {
            match field.repeated {
                true => write!(out, "{indent}{}[{position}]: ", field.name)?,
                false => write!(out, "{indent}{}: ", field.name)?,
            }
            match (node.resolve(field.role, *target), field.ty) {
                (Target::Node(child), _) => write_node(out, child, indent)?,
                (Target::Text(text), _) => writeln!(out, "{}", serde_json::Value::from(text))?,
                (Target::Number(number), _) => writeln!(out, "{number}")?,
                (Target::Inline(kind), FieldType::Enum(kinds)) => writeln!(out, "{}", member(kinds, kind))?,
                (Target::Inline(flag), _) => writeln!(out, "{}", flag != 0)?,
            }
        }
    }
    indent.truncate(indent.len() - 2);
    Ok(())
}

fn member(kinds: EnumType, kind: Kind) -> String {
    format!("{}.{}", kinds.info().name, kinds.info().names[kind as usize])
}
