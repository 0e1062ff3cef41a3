//! A repository's revisions, and its files at any of them.

mod dates;
mod filter;
mod replay;
mod versions;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use self::dates::DateWalk;
use self::filter::Filter;
use self::replay::{Entry, Replay};
use self::versions::Versions;
use crate::hash::{self, Index};
use crate::run::budget::unmetered;
use crate::schema::{ChangeKind, ChangedFile, CodeRepository, Revision};
use crate::{Kind, List, Node, Program, Result, fail};

/// How many selections of a head snapshot are kept. No program pays for their memory.
const MOST_SHARED: usize = 8;

/// The number of revisions.
///
/// Boa: `getrevisionscount(CodeRepository): int` (Revisions)
pub fn getrevisionscount(repository: Node) -> i64 {
    repository.count(CodeRepository::revisions)
}

/// The revision at a position.
///
/// Boa: `getrevision(CodeRepository, int): Revision` (Revisions)
pub fn getrevision(repository: Node, position: i64) -> Result<Node> {
    repository.node_at(CodeRepository::revisions, position)
}

/// The position of the revision with this whole id, or -1.
///
/// Boa: `getrevisionindex(CodeRepository, string): int` (Revisions)
pub fn position_of_id(program: &Program, repository: Node, id: &str) -> i64 {
    with_history(program, repository, |history| history.position_of_id(id)).map_or(-1, |position| position as i64)
}

/// The position of the revision that was current at a time, or -1. Every path back from the head stops at its
/// first revision that is not after the time, and the latest of those is taken.
///
/// Boa: `getrevisionindex(CodeRepository, int|time): int` (Revisions)
pub fn position_at(program: &Program, repository: Node, time: i64) -> i64 {
    position_from(program, repository, repository.number(CodeRepository::head), time)
}

/// The same, going back from the revision at another position.
///
/// Boa: `getrevisionindex(CodeRepository, int, int|time): int` (Revisions)
pub fn position_from(program: &Program, repository: Node, tip: i64, time: i64) -> i64 {
    let found = with_history(program, repository, |history| {
        history.dates.borrow_mut().find(history.revisions, history.revisions.position(tip)?, time)
    });
    found.map_or(-1, |position| position as i64)
}

/// The position of the last revision that is not after a time, or -1. It bisects, so the dates must keep rising.
///
/// Boa: `getrevisionindex2(CodeRepository, int|time): int` (Revisions)
pub fn bisect(repository: Node, time: i64) -> i64 {
    let revisions = Revisions::of(repository);
    let (mut low, mut high) = (0, revisions.len() as i64 - 1);
    while low <= high {
        let middle = low.midpoint(high);
        match revisions.date(middle as usize).cmp(&time) {
            std::cmp::Ordering::Equal => return middle,
            std::cmp::Ordering::Less => low = middle + 1,
            std::cmp::Ordering::Greater => high = middle - 1,
        }
    }
    high
}

/// The files at the head. With further arguments, only those whose kind starts with one of them.
///
/// Boa: `getsnapshot(CodeRepository, string...): array of ChangedFile` (FiltersKinds)
pub fn head_snapshot(program: &Program, repository: Node, kinds: &[&str]) -> List {
    let filter = Filter::new(kinds);
    let select = || filter.select(repository, repository.targets(CodeRepository::head_snapshot).iter().copied());
    let share = |history: &Rc<History>| {
        let heads = &mut *history.heads.borrow_mut();
        match heads.iter().find(|(known, _)| *known == filter) {
            Some((_, files)) => Some(files.clone()),
            None => (heads.len() < MOST_SHARED).then(|| heads.push_mut((filter.clone(), select())).1.clone()),
        }
    };
    program.code.shares_snapshots.then(|| with_history(program, repository, share)).flatten().unwrap_or_else(select)
}

/// The files at a time: those of the revision that `getrevisionindex` finds.
///
/// Boa: `getsnapshot(CodeRepository, time, string...): array of ChangedFile` (Revisions, OldFiles, FiltersKinds)
pub fn snapshot_at(program: &Program, repository: Node, time: i64, kinds: &[&str]) -> Result<List> {
    getsnapshotbyindex(program, repository, position_at(program, repository, time), kinds)
}

/// The files at a revision, each as it was last changed along first parents.
///
/// Boa: `getsnapshot(CodeRepository, Revision, string...): array of ChangedFile` (Revisions, OldFiles, FiltersKinds)
pub fn snapshot_of(program: &Program, repository: Node, revision: Node, kinds: &[&str]) -> Result<List> {
    match position_of_id(program, repository, revision.text(Revision::id)) {
        -1 => fail!("the revision {:?} is not in this repository", revision.text(Revision::id)),
        position => replayed(program, repository, position, kinds),
    }
}

/// The files at the revision with this id, or none.
///
/// Boa: `getsnapshotbyid(CodeRepository, string, string...): array of ChangedFile` (Revisions, OldFiles, FiltersKinds)
pub fn getsnapshotbyid(program: &Program, repository: Node, id: &str, kinds: &[&str]) -> Result<List> {
    getsnapshotbyindex(program, repository, position_of_id(program, repository, id), kinds)
}

/// The files at the revision with this position, or none if it is negative.
///
/// Boa: `getsnapshotbyindex(CodeRepository, int, string...): array of ChangedFile` (Revisions, OldFiles, FiltersKinds)
pub fn getsnapshotbyindex(program: &Program, repository: Node, position: i64, kinds: &[&str]) -> Result<List> {
    match position {
        _ if position == repository.number(CodeRepository::head) => Ok(head_snapshot(program, repository, kinds)),
        ..0 => Ok(List::default()),
        _ => replayed(program, repository, position, kinds),
    }
}

fn replayed(program: &Program, repository: Node, position: i64, kinds: &[&str]) -> Result<List> {
    getrevision(repository, position)?;
    let snapshot: Rc<[Entry]> = with_history(program, repository, |history| {
        history.replay.borrow_mut().snapshot(history.revisions, position as usize)
    });
    Ok(Filter::new(kinds).select(repository, snapshot.iter().map(|entry| entry.file)))
}

/// The version that this change replaced; in Boa's older datasets, one for each branch that led to it. An added or
/// copied file has none. Changes that are alike in every field all count as the earliest of them.
///
/// Boa: `getpreviousversion(CodeRepository, ChangedFile): array of ChangedFile` (Revisions, OldFiles, Parses)
pub fn getpreviousversion(program: &Program, repository: Node, file: Node) -> List {
    let is_new = matches!(file.member(ChangedFile::change), ChangeKind::ADDED | ChangeKind::COPIED);
    if is_new || !std::ptr::eq(repository.forest, file.forest) {
        return List::default();
    }
    let history = with_history(program, repository, Rc::clone);
    let versions = unmetered(|| history.versions.get_or_init(|| Versions::new(history.revisions)));
    versions.previous(file).into_iter().collect()
}

/// Whether the revision's log speaks of a fix, an error, a bug or an issue.
///
/// Boa: `isfixingrevision(Revision): bool`
pub fn isfixingrevision(revision: Node) -> bool {
    speaks_of_fix(revision.text(Revision::log))
}

/// Whether the text speaks of a fix, an error, a bug or an issue.
///
/// Boa: `isfixingrevision(string): bool`
pub fn speaks_of_fix(log: &str) -> bool {
    const WORDS: [&str; 11] =
        ["fix", "fixs", "fixes", "fixing", "fixed", "error", "errors", "bug", "bugs", "issue", "issues"];
    const BLOCK: usize = 32;
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let is_word_at = |start: usize| {
        let mut words = log[start..].split(|character| !is_in_word(character));
        let is_known = |word: &str| WORDS.iter().any(|known| word.eq_ignore_ascii_case(known));
        !log[..start].ends_with(is_in_word) && words.next().is_some_and(is_known)
    };
    // Few places begin like one of the words. Without branches, a whole block of places is tested at once.
    let beginnings = |block: &[u8; BLOCK + 2]| {
        let begins = |at: usize| {
            let [a, b, c] = [block[at] | 0x20, block[at + 1] | 0x20, block[at + 2] | 0x20];
            let is = |it: &[u8; 3]| (a == it[0]) & (b == it[1]) & (c == it[2]);
            u8::from(is(b"fix") | is(b"err") | is(b"bug") | is(b"iss"))
        };
        let mut places = [0; BLOCK];
        places.iter_mut().enumerate().for_each(|(at, place)| *place = begins(at));
        places
    };
    (0..log.len()).step_by(BLOCK).any(|first| {
        let (rest, mut padded) = (&log.as_bytes()[first..], [0; BLOCK + 2]);
        let places = beginnings(rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        }));
        places != [0; BLOCK] && places.iter().zip(first..).any(|(place, start)| *place != 0 && is_word_at(start))
    })
}

/// What has been worked out about one repository, for all programs.
struct History {
    revisions: Revisions,
    heads: RefCell<Vec<(Filter, List)>>,
    ids: OnceCell<Index>,
    dates: RefCell<DateWalk>,
    replay: RefCell<Replay>,
    versions: OnceCell<Versions>,
}

fn with_history<T>(program: &Program, repository: Node, read: impl FnOnce(&Rc<History>) -> T) -> T {
    let histories = program.cache::<RefCell<Vec<Rc<History>>>>();
    let histories = &mut *histories.borrow_mut();
    unmetered(|| {
        let known = histories.iter().position(|history| history.revisions.repository.is(repository));
        let position = known.unwrap_or_else(|| {
            histories.push(Rc::new(History::new(Revisions::of(repository))));
            histories.len() - 1
        });
        read(&histories[position])
    })
}

impl History {
    fn new(revisions: Revisions) -> History {
        let (heads, ids, dates, replay, versions) = Default::default();
        History { revisions, heads, ids, dates, replay, versions }
    }

    fn position_of_id(&self, id: &str) -> Option<usize> {
        let id_at = |position: u32| self.revisions.get(position as usize).text(Revision::id);
        let find = |ids: &Index, id: &str| ids.find(hash::bytes(id.as_bytes()), |position| id_at(position) == id);
        let ids = self.ids.get_or_init(|| {
            let mut ids = Index::default();
            for position in 0..self.revisions.len() as u32 {
                if find(&ids, id_at(position)).is_none() {
                    ids.insert(hash::bytes(id_at(position).as_bytes()), position);
                }
            }
            ids
        });
        find(ids, id).map(|position| position as usize)
    }
}

/// The revisions of a repository, by position.
#[derive(Clone, Copy)]
struct Revisions {
    repository: Node,
    nodes: &'static [u32],
}

impl Revisions {
    fn of(repository: Node) -> Revisions {
        Revisions { repository, nodes: repository.targets(CodeRepository::revisions) }
    }

    fn len(self) -> usize {
        self.nodes.len()
    }

    fn position(self, number: i64) -> Option<usize> {
        usize::try_from(number).ok().filter(|position| *position < self.len())
    }

    fn get(self, position: usize) -> Node {
        self.repository.forest.node(self.nodes[position])
    }

    fn date(self, position: usize) -> i64 {
        self.get(position).number(Revision::commit_date)
    }

    /// Parents come before their children. Any other is passed over, so that no walk can go round in a circle.
    fn parents(self, position: usize) -> impl Iterator<Item = usize> {
        let parents = self.get(position).numbers(Revision::parents);
        parents.filter_map(move |parent| usize::try_from(parent).ok().filter(|parent| *parent < position))
    }

    fn first_parent(self, position: usize) -> Option<usize> {
        self.parents(position).next()
    }
}

/// A file's name as the id of a text, which is quicker to compare. A forest stores each text once.
fn name_id(file: Node) -> u32 {
    file.targets(ChangedFile::name).first().copied().unwrap_or(u32::MAX - 1)
}

/// How a file differs from each parent of its revision, with the id of the name that it had there.
fn origins(file: Node) -> impl Iterator<Item = (Kind, u32)> {
    let changes = file.targets(ChangedFile::changes);
    let changes = if changes.is_empty() { file.targets(ChangedFile::change) } else { changes };
    let old_names = file.targets(ChangedFile::previous_names);
    changes.iter().enumerate().map(move |(parent, change)| {
        let old_name = old_names.get(parent).copied().filter(|id| !file.forest.text(*id).is_empty());
        (*change, old_name.unwrap_or_else(|| name_id(file)))
    })
}

/// A set of small numbers, whose size does not depend on their range.
#[derive(Default)]
struct Seen(Index);

impl Seen {
    fn contains(&self, id: u32) -> bool {
        self.0.find(hash::mix(0, id.into()), |other| other == id).is_some()
    }

    /// Whether the number is new.
    fn insert(&mut self, id: u32) -> bool {
        let is_new = !self.contains(id);
        if is_new {
            self.0.insert(hash::mix(0, id.into()), id);
        }
        is_new
    }
}
