use boa_fuse_job::forest::{Node, Target};
use boa_fuse_job::schema::{ASTRoot, EnumType, FieldType, Kind};
use boa_fuse_language::{Language, Parsed, Parser};

/// A file's kind, without `SOURCE_` and `JAVA_`, and its namespace as [`outline`] writes it.
pub fn parse(language: Language, source: impl AsRef<[u8]>) -> (&'static str, String) {
    let mut parser = Parser::default();
    let parsed = parser.parse(language, source.as_ref());
    describe(&parser, parsed)
}

pub fn describe(parser: &Parser, parsed: Parsed) -> (&'static str, String) {
    let forest = parser.forest();
    let namespace = parsed.root.map(|root| outline(forest.node(root).node(ASTRoot::namespaces).unwrap()));
    (kind_name(parsed.kind), namespace.unwrap_or_default())
}

pub fn kind_name(kind: Kind) -> &'static str {
    EnumType::FileKind.info().names[kind as usize].trim_start_matches("SOURCE_").trim_start_matches("JAVA_")
}

/// A node as its kind or type and all its fields. Operands and inner statements go without their field's name. A bare
/// variable is `a`, a bare literal `'1'` and a bare type `KIND<name>`.
pub fn outline(node: Node<'_>) -> String {
    let info = node.ty().info();
    let label = info.kinds().map_or(info.name, |kinds| kinds.info().names[node.kind() as usize]);
    let field = |role| info.fields.iter().find(|field| field.role == role).unwrap();
    if let [(role, Target::Text(text))] = node.edges().collect::<Vec<_>>()[..] {
        match (info.name, label, field(role).name) {
            (_, "VARACCESS", _) => return text.to_owned(),
            (_, "LITERAL", _) => return format!("'{text}'"),
            ("Type", ..) => return format!("{label}<{text}>"),
            _ => {}
        }
    }
    let edges = node.edges().map(|(role, target)| match (field(role).name, field(role).ty, target) {
        ("expressions" | "statements", _, Target::Node(child)) => outline(child),
        (name, _, Target::Node(child)) => format!("{name}={}", outline(child)),
        (name, _, Target::Text(text)) => format!("{name}={text}"),
        (_, FieldType::Enum(kinds), Target::Inline(kind)) => kinds.info().names[kind as usize].to_owned(),
        (name, ..) => name.to_owned(),
    });
    let edges: Vec<_> = edges.collect();
    if edges.is_empty() { label.to_owned() } else { format!("{label}({})", edges.join(" ")) }
}

/// Checks that each source, put in place of the frame's `%`, gives a tree that holds its outline.
#[track_caller]
pub fn check(language: Language, frame: &str, cases: &[(&str, &str)]) {
    let failures = cases.iter().filter_map(|(source, expected)| {
        let (kind, tree) = parse(language, frame.replace('%', source));
        (!tree.contains(expected)).then(|| format!("{source}\n  wanted {expected}\n  in {kind} {tree}\n"))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

/// Checks that each source, put in place of the frame's `%`, gives a file of a kind.
#[track_caller]
pub fn check_kind(language: Language, frame: &str, kind: &str, sources: &[&str]) {
    let kinds = sources.iter().map(|source| (source, parse(language, frame.replace('%', source)).0));
    let others: Vec<_> = kinds.filter(|(_, found)| *found != kind).collect();
    assert!(others.is_empty(), "not {kind}: {others:#?}");
}
