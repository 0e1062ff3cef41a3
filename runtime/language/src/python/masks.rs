//! Valid code that the grammar refuses. It is shown a copy with single bytes changed, while the lowering reads all
//! text from the real source. A change inside a string is therefore harmless.

use memchr::memmem;

pub(super) fn masked(source: &str) -> Vec<u8> {
    let mut masked = source.as_bytes().to_vec();
    keywords_as_names(source, &mut masked);
    starred_displays(source, &mut masked);
    type_parameter_defaults(source, &mut masked);
    masked
}

/// Older code has names that are now reserved. In another letter case they are names to the grammar too.
fn keywords_as_names(source: &str, masked: &mut [u8]) {
    for keyword in ["async", "await", "nonlocal", "True", "False"] {
        for start in memmem::find_iter(source.as_bytes(), keyword) {
            let (before, after) = (&source[..start], source[start + keyword.len()..].trim_start_matches([' ', '\t']));
            let is_name = match keyword {
                "async" => !["def", "for", "with"].iter().any(|next| after.starts_with(next)),
                "True" | "False" => {
                    after.starts_with('=') && !after.starts_with("==") || after.starts_with(", False =")
                }
                _ => after.starts_with(['=', ',', ')', '.', ':', '\n']) || before.ends_with("def "),
            };
            if is_name || before.ends_with('.') {
                masked[start + 1].make_ascii_uppercase();
            }
        }
    }
}

/// Outside brackets the grammar unpacks only names, as in `a, *b`. A star leaves no node, so it can go.
fn starred_displays(source: &str, masked: &mut [u8]) {
    for star in memchr::memchr_iter(b'*', source.as_bytes()) {
        let is_prefix = || {
            [",", "=", "[", "return", "yield"].iter().any(|end| {
                let before = source[..star].trim_end().strip_suffix(end);
                before.is_some_and(|before| end.len() == 1 || before.is_empty() || before.ends_with([' ', '\n']))
            })
        };
        if source[star + 1..].starts_with(['(', '[', '{', '"', '\'']) && is_prefix() {
            masked[star] = b' ';
        }
    }
}

/// `def f[T = int]` is shown as `def f[T : int]`.
fn type_parameter_defaults(source: &str, masked: &mut [u8]) {
    for (line, masked) in source.split('\n').zip(masked.split_mut(|byte| *byte == b'\n')) {
        let keywords = ["def ", "async def ", "class ", "type "];
        let Some(name) = keywords.iter().find_map(|keyword| line.trim_start().strip_prefix(keyword)) else { continue };
        let after_name = name.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
        let mut depth = 0;
        for byte in &mut masked[line.len() - after_name.len()..] {
            depth += i32::from(b"[(".contains(byte)) - i32::from(b"])".contains(byte));
            if depth == 0 || !after_name.starts_with('[') {
                break;
            }
            if depth == 1 && *byte == b'=' {
                *byte = b':';
            }
        }
    }
}
