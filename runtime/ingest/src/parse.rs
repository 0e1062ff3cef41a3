//! Parsing each distinct version of a source file once.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use boa_fuse_dataset::Level;
use boa_fuse_job::forest::{Builder, Columns, Forest, Import, Node};
use boa_fuse_job::schema::{ChangedFile, CodeRepository, FileKind, Project, Revision};
use boa_fuse_language::{Language, Parsed, Parser};
use foldhash::{HashMap, HashSet};

use crate::earlier::State;
use crate::history::{Blobs, File, History};
use crate::mine::Miner;
use crate::text;

pub const TOO_LARGE: &str = "it is too large for one segment: leave some files out with --exclude";

pub struct Trees {
    pub columns: Columns,
    /// By the keys of the files.
    pub parsed: HashMap<i64, Parsed>,
}

/// The trees of the files at a level. Those that an earlier project holds are taken from it.
pub fn trees<B: Blobs>(
    history: &History,
    level: Level,
    earlier: Option<(Node<'_>, &State, &Forest<'_>)>,
    open: impl Fn() -> B + Sync,
    miner: &Miner<'_>,
) -> Result<Trees> {
    let revisions = history.revisions.iter().filter(|_| level == Level::All);
    let snapshot = history.snapshot.iter().filter(|_| level >= Level::Head);
    let mut seen = HashSet::default();
    let files = revisions.flat_map(|revision| &revision.files).chain(snapshot);
    let files = files.filter(|file| file.key != 0 && seen.insert(file.key));

    let (mut builder, mut parsed) = (Builder::default(), HashMap::default());
    let known = earlier.map(|(project, state, _)| known(project, state)).unwrap_or_default();
    let mut copied = Import::default();
    // Versions of one name are alike, even in different folders. A parser reuses their members, and packs their bytes.
    let mut lineages = BTreeMap::<&str, Vec<&File>>::new();
    for file in files {
        match known.get(&file.key).zip(earlier) {
            Some((Parsed { kind, root }, (_, _, trees))) => {
                let root = root.map(|root| builder.import(trees.node(root), &mut copied));
                parsed.insert(file.key, Parsed { kind: *kind, root });
            }
            None => lineages.entry(text::file_name(&file.name)).or_default().push(file),
        }
    }
    let mut lineages: Vec<_> = lineages.into_values().collect();
    lineages.sort_by_key(|versions| Reverse(versions.len()));
    miner.advance(|progress| progress.files += lineages.iter().map(Vec::len).sum::<usize>());

    let new_state = || (Parser::default(), open());
    let finished = miner.crew.map(&lineages, new_state, |(parser, blobs), versions| {
        let versions = versions.iter().filter_map(|file| Some((file, Language::of(&file.name)?)));
        let results = versions.map(|(file, language)| Ok((file.key, parse(file, language, parser, blobs)?)));
        let results = results.collect::<Result<Vec<_>>>()?;
        miner.advance(|progress| progress.files_parsed += results.len());
        Ok(results)
    })?;

    let forests: Vec<_> = finished.states.into_iter().map(|(parser, _)| parser.finish()).collect();
    let mut copied: Vec<_> = forests.iter().map(|_| Import::default()).collect();
    for (thread, results) in finished.results {
        let forest = forests[thread].forest();
        for (key, Parsed { kind, root }) in results {
            ensure!(!builder.is_full(), TOO_LARGE);
            let root = root.map(|root| builder.import(forest.node(root), &mut copied[thread]));
            parsed.insert(key, Parsed { kind, root });
        }
    }
    Ok(Trees { columns: builder.finish(), parsed })
}

fn parse(file: &File, language: Language, parser: &mut Parser, blobs: &mut impl Blobs) -> Result<Parsed> {
    ensure!(!parser.is_full(), TOO_LARGE);
    Ok(match file.blob.map(|blob| blobs.read(&blob)).transpose()?.flatten() {
        Some(source) => parser.parse(language, source),
        None => Parsed { kind: language.error_kind(), root: None },
    })
}

/// What became of the files that an earlier ingest parsed, by key.
fn known(project: Node<'_>, state: &State) -> HashMap<i64, Parsed> {
    let files = project.nodes(Project::code_repositories).flat_map(|repository| {
        let versions = repository.nodes(CodeRepository::revisions).flat_map(|revision| revision.nodes(Revision::files));
        versions.chain(repository.nodes(CodeRepository::head_snapshot))
    });
    let results = files.map(|file| {
        let root = file.targets(ChangedFile::tree).first().copied();
        (file.number(ChangedFile::key), Parsed { kind: file.kind(), root })
    });
    // A file that failed for want of its content may have it now.
    let is_final = |parsed: &Parsed| parsed.root.is_some() || (parsed.kind != FileKind::OTHER && state.missing == 0);
    results.filter(|(key, parsed)| *key != 0 && is_final(parsed)).collect()
}
