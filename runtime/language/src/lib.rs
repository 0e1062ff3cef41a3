//! Source files to nodes of Boa's schema, with one module for each language.
//!
//! A [`Parser`] adds every tree to one forest, so the versions of a file share what they have in common.

mod front_end;
mod java;
mod python;

use boa_fuse_job::forest::{Builder, Columns, Forest, MAX_DEPTH};
use boa_fuse_job::schema::{ASTRoot, FileKind, Kind, NodeType};

/// The stack that a thread needs to parse the deepest source that is accepted.
pub const STACK_BYTES: usize = 256 << 20;

/// The largest file that is parsed. A larger one is an error file.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Language {
    Java,
    Python,
}

impl Language {
    pub const ALL: &[Language] = &[Language::Java, Language::Python];

    /// The language of a file, by the ending of its name in any letter case.
    pub fn of(path: &str) -> Option<Language> {
        let (_, ending) = path.rsplit_once('.')?;
        Language::ALL.iter().copied().find(|language| ending.eq_ignore_ascii_case(language.ending()))
    }

    /// The name that GitHub's metadata gives the language.
    pub fn name(self) -> &'static str {
        match self {
            Language::Java => "Java",
            Language::Python => "Python",
        }
    }

    /// The `FileKind` of a file that does not parse.
    pub fn error_kind(self) -> Kind {
        match self {
            Language::Java => FileKind::SOURCE_JAVA_ERROR,
            Language::Python => FileKind::SOURCE_PY_ERROR,
        }
    }

    fn ending(self) -> &'static str {
        match self {
            Language::Java => "java",
            Language::Python => "py",
        }
    }
}

/// What became of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parsed {
    /// A `FileKind`.
    pub kind: Kind,
    /// An `ASTRoot` in the parser's forest, unless the kind is the language's error kind.
    pub root: Option<u32>,
}

/// Why a file has no tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failure {
    /// Where the parser gave up, from 1. `None` if the whole file or its tree is past a limit.
    pub line: Option<usize>,
}

/// Parses files into one forest. It is quickest when the versions of a file come one after another, but no result
/// depends on what came before. A file that fails may leave nodes in the forest that no root reaches.
#[derive(Default)]
pub struct Parser {
    builder: Builder,
    /// For each node, the number of nodes on its longest path down.
    heights: Vec<u32>,
    java: java::Memory,
    python: python::Memory,
}

impl Parser {
    /// Reads UTF-8, or UTF-16 after a byte order mark. Other bytes become U+FFFD, as in Boa.
    pub fn parse(&mut self, language: Language, source: &[u8]) -> Parsed {
        match self.try_parse(language, source) {
            Ok((kind, root)) => Parsed { kind, root: Some(root) },
            Err(_) => Parsed { kind: language.error_kind(), root: None },
        }
    }

    /// The kind and the root that [`parse`](Self::parse) gives, or else why there is no tree.
    pub fn try_parse(&mut self, language: Language, source: &[u8]) -> Result<(Kind, u32), Failure> {
        self.build(source.len(), |parser| {
            let (text, ..) = encoding_rs::UTF_8.decode(source);
            let (kind, namespace) = match language {
                Language::Java => java::parse(&text, &mut parser.builder, &mut parser.java),
                Language::Python => python::parse(&text, &mut parser.builder, &mut parser.python),
            }?;
            let root = parser.builder.open();
            parser.builder.edge(ASTRoot::namespaces, namespace);
            Ok((kind, parser.builder.close(root, NodeType::ASTRoot, 0)))
        })
    }

    /// The `Expression` that is the whole of a text.
    pub fn parse_java_expression(&mut self, text: &str) -> Option<u32> {
        let parsed =
            self.build(text.len(), |parser| java::parse_expression(text, &mut parser.builder, &mut parser.java));
        parsed.ok().map(|(_, expression)| expression)
    }

    pub fn forest(&self) -> Forest<'_> {
        self.builder.forest()
    }

    /// Whether the forest is so large that further files need a new parser.
    pub fn is_full(&self) -> bool {
        self.builder.is_full()
    }

    pub fn finish(self) -> Columns {
        self.builder.finish()
    }

    /// Runs a front end, and holds its input and its tree to the limits.
    fn build(
        &mut self,
        source_bytes: usize,
        front_end: impl FnOnce(&mut Self) -> Result<(Kind, u32), Failure>,
    ) -> Result<(Kind, u32), Failure> {
        if source_bytes > MAX_SOURCE_BYTES {
            return Err(Failure { line: None });
        }
        let unfinished = self.builder.open();
        let parsed = front_end(self);
        self.builder.abandon(unfinished);
        if self.height(parsed?.1) > MAX_DEPTH { Err(Failure { line: None }) } else { parsed }
    }

    fn height(&mut self, node: u32) -> usize {
        let forest = self.builder.forest();
        for new in self.heights.len() as u32..=node {
            let below = forest.node(new).children().map(|child| self.heights[child.index as usize]).max();
            self.heights.push(below.unwrap_or(0) + 1);
        }
        self.heights[node as usize] as usize
    }
}
