//! Counts over syntax trees.

use std::cell::RefCell;

use super::{files, literals, modifiers};
use crate::forest::Forest;
use crate::run::budget::unmetered;
use crate::schema::{ASTRoot, Declaration, Modifier, ModifierKind, Namespace, NodeType, Role, Type, TypeKind};
use crate::{Map, Node, Program, Result, Str, Value};

/// The number of nodes in the syntax trees of all its files, without their roots.
///
/// Boa: `ast_len(Project|CodeRepository): int` (Revisions, OldFiles, Parses, Trees)
/// Boa: `ast_len(Revision): int` (OldFiles, Parses, Trees)
/// Boa: `ast_len(ChangedFile): int` (Parses, Trees)
/// Boa: `getastcount(ChangedFile): int` (Parses, Trees)
pub fn history_len(program: &Program, node: Node) -> Result<i64> {
    if node.ty() != NodeType::ChangedFile {
        return node.children().map(|child| history_len(program, child)).sum();
    }
    Ok(ast_len(program, files::getast(node)?))
}

/// The number of nodes in the tree. An `ASTRoot` or a `Person` does not count.
///
/// Boa: `ast_len(node): int`
pub fn ast_len(program: &Program, node: Node) -> i64 {
    let uncounted = i64::from(matches!(node.ty(), NodeType::ASTRoot | NodeType::Person));
    if node.forest.tags.len() < LARGE_FOREST || node.children().next().is_none() {
        return count(node, &|_| 1) - uncounted;
    }
    let sizes = program.cache::<RefCell<Sizes>>();
    unmetered(|| sizes.borrow_mut().of(node)) - uncounted
}

/// A smaller forest, such as one that a program has parsed, is not worth displacing the dataset's [`Sizes`].
const LARGE_FOREST: usize = 4096;

/// The sizes of the subtrees met so far, since the versions of a file share most of them.
#[derive(Default)]
struct Sizes {
    forest: Option<&'static Forest<'static>>,
    /// By node, or zero. A page is made when it is first needed, since a segment may hold many small projects.
    pages: Vec<Option<Box<[i64; PAGE]>>>,
}

const PAGE: usize = 512;

impl Sizes {
    fn of(&mut self, node: Node) -> i64 {
        if !self.forest.is_some_and(|forest| std::ptr::eq(forest, node.forest)) {
            *self = Sizes { forest: Some(node.forest), pages: vec![None; node.forest.tags.len().div_ceil(PAGE)] };
        }
        self.size(node)
    }

    fn size(&mut self, node: Node) -> i64 {
        if *self.place(node) == 0 {
            *self.place(node) = node.children().map(|child| self.size(child)).fold(1, i64::saturating_add);
        }
        *self.place(node)
    }

    fn place(&mut self, node: Node) -> &mut i64 {
        let index = node.index as usize;
        &mut self.pages[index / PAGE].get_or_insert_with(|| Box::new([0; PAGE]))[index % PAGE]
    }
}

/// The number of attributes: the fields of this class and of the classes inside it.
///
/// Boa: `get_metric_noa(Declaration): int`
pub fn get_metric_noa(declaration: Node) -> i64 {
    count_members(declaration, Declaration::fields)
}

/// The number of operations: the methods of this class and of the classes inside it.
///
/// Boa: `get_metric_noo(Declaration): int`
pub fn get_metric_noo(declaration: Node) -> i64 {
    count_members(declaration, Declaration::methods)
}

/// The number of methods marked `public`, at any depth.
///
/// Boa: `get_metric_npm(Declaration): int`
pub fn get_metric_npm(declaration: Node) -> i64 {
    count(declaration, &|node| i64::from(node.ty() == NodeType::Method && modifiers::has_modifier_public(node)))
}

/// The number of children that each type has in the file, by the file's package, a dot and the type's name.
///
/// Boa: `get_metric_noc(ASTRoot): map[string] of int`
pub fn get_metric_noc(root: Node) -> Map {
    let children = Map::default();
    for namespace in root.nodes(ASTRoot::namespaces) {
        for_each(namespace, NodeType::Declaration, &|declaration| {
            for parent in declaration.nodes(Declaration::parents) {
                tally(&children, [namespace.text(Namespace::name), ".", parent.text(Type::name)].concat().into());
            }
        });
    }
    children
}

/// Adds the uses of each annotation, by its simple name, to the counts in the map, and gives the map.
///
/// Boa: `collect_annotations(ASTRoot, map[string] of int): map[string] of int` (Mutates, Stateful)
pub fn collect_annotations(program: &Program, root: Node, counts: &Map) -> Map {
    program.touch();
    for_each(root, NodeType::Modifier, &|modifier| {
        if modifier.kind() == ModifierKind::ANNOTATION {
            tally(counts, literals::type_name(&Str::borrowed(modifier.text(Modifier::annotation_name))));
        }
    });
    counts.clone()
}

/// Adds the uses of each generic type, with and without its arguments, to the counts in the map, and gives the map.
///
/// Boa: `collect_generic_types(ASTRoot, map[string] of int): map[string] of int` (Mutates, Stateful)
pub fn collect_generic_types(program: &Program, root: Node, counts: &Map) -> Map {
    program.touch();
    for_each(root, NodeType::Type, &|ty| {
        let (name, mut open) = (ty.text(Type::name), Vec::new());
        for (position, bracket) in name.match_indices(['<', '>']) {
            if bracket == "<" {
                open.push(position);
            } else if let Some(arguments) = open.pop() {
                let start = name[..arguments].rfind(literals::is_delimiter).map_or(0, |delimiter| delimiter + 1);
                tally(counts, Str::borrowed(&name[start..=position]));
                tally(counts, Str::borrowed(&name[start..arguments]));
            }
        }
    });
    counts.clone()
}

fn count_members(declaration: Node, members: Role) -> i64 {
    let is_class = |node: Node| node.ty() == NodeType::Declaration && node.kind() == TypeKind::CLASS;
    count(declaration, &|node| if is_class(node) { node.count(members) } else { 0 })
}

fn count(node: Node, weigh: &impl Fn(Node) -> i64) -> i64 {
    weigh(node) + node.children().map(|child| count(child, weigh)).sum::<i64>()
}

fn for_each(node: Node, ty: NodeType, visit: &dyn Fn(Node)) {
    if node.ty() == ty {
        visit(node);
    }
    node.children().for_each(|child| for_each(child, ty, visit));
}

fn tally(counts: &Map, key: Str) {
    let count = counts.get(key.key()).int().unwrap_or(0);
    counts.insert(key.key(), Value::Int(count.wrapping_add(1)));
}
