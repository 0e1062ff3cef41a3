use boa_fuse_job::builtins::containers::*;
use boa_fuse_job::hash::mix;
use boa_fuse_job::{Key, Set};

/// Copies share their tables, and a table changes its form as it grows and shrinks. Neither may show.
#[test]
fn sets_behave_as_lists_without_repeats() {
    let mut state = 0;
    let mut below = |limit: u64| {
        state = mix(state, 1);
        state % limit
    };
    let mut sets: Vec<(Set, Vec<i64>)> = (0..4).map(|_| Default::default()).collect();
    for _ in 0..20_000 {
        let [target, left, right] = [(); 3].map(|()| below(4) as usize);
        let ((left, left_items), (right, right_items)) = (sets[left].clone(), sets[right].clone());
        let select = |items: &[i64], others: &[i64], keep| -> Vec<i64> {
            items.iter().copied().filter(|item| others.contains(item) == keep).collect()
        };
        let (item, (set, items)) = (below(40) as i64, &mut sets[target]);
        match below(24) {
            0 => (*set, *items) = (copy_set(&left), left_items),
            1 => (*set, *items) = (intersect(&left, &right), select(&left_items, &right_items, true)),
            2 => (*set, *items) = (difference(&left, &right), select(&left_items, &right_items, false)),
            3 | 4 => {
                *items = [left_items.clone(), select(&right_items, &left_items, false)].concat();
                *set = union(&left, &right);
            }
            5 => {
                let missing = select(&right_items, &left_items, false).len();
                let counts = [left.count_union(&right), right.count_intersect(&left), right.count_difference(&left)];
                assert_eq!(
                    counts,
                    [left_items.len() + missing, right_items.len() - missing, missing].map(|it| it as i64)
                );
                assert_eq!(containsall(&left, &right), missing == 0);
                assert_eq!(left == right, missing == 0 && left_items.len() == right_items.len());
            }
            6..14 => {
                remove_item(set, Key::Int(item));
                items.retain(|other| *other != item);
            }
            _ => {
                assert_eq!(contains(set, Key::Int(item)), items.contains(&item));
                add(set, Key::Int(item));
                items.extend((!items.contains(&item)).then_some(item));
            }
        }
        for (set, items) in &sets {
            assert!(set_values(set).items().iter().map(|item| item.clone().int().unwrap()).eq(items.iter().copied()));
            assert_eq!(set_len(set), items.len() as i64);
        }
    }
}
