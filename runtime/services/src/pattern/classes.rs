//! Java's classes of characters.

use anyhow::{Context, Result, bail};
use regex_syntax::hir::{Class, ClassBytes, ClassUnicode, ClassUnicodeRange, HirKind};

/// The classes of POSIX, which hold only ASCII, with what the flag `U` makes of them.
const POSIX: [(&str, &str); 13] = [
    ("Lower", r"\p{Lowercase}"),
    ("Upper", r"\p{Uppercase}"),
    ("ASCII", r"\p{ASCII}"),
    ("Alpha", r"\p{Alphabetic}"),
    ("Digit", r"\d"),
    ("Alnum", r"[\p{Alphabetic}\d]"),
    ("Punct", r"\p{P}"),
    ("Graph", r"[^\s\p{Cc}\p{Cn}]"),
    ("Print", r"[^\p{Zl}\p{Zp}\p{Cc}\p{Cn}]"),
    ("Blank", r"[\t\p{Zs}]"),
    ("Cntrl", r"\p{Cc}"),
    ("XDigit", r"[\d\p{Hex_Digit}]"),
    ("Space", r"\s"),
];

/// `\p{name}`.
pub fn property(name: &str, is_unicode: bool) -> Result<ClassUnicode> {
    let class = match (name, POSIX.iter().find(|(posix, _)| *posix == name.trim_start_matches("Is"))) {
        (_, Some((_, unicode))) if is_unicode || name.starts_with("Is") => parse(unicode),
        (_, Some(_)) => parse(&format!("[[:{}:]]", name.to_ascii_lowercase())),
        ("javaLowerCase", _) => parse(r"\p{Lowercase}"),
        ("javaUpperCase", _) => parse(r"\p{Uppercase}"),
        ("javaAlphabetic", _) => parse(r"\p{Alphabetic}"),
        ("javaLetter", _) => parse(r"\p{L}"),
        ("javaDigit", _) => parse(r"\d"),
        ("javaLetterOrDigit", _) => parse(r"[\p{L}\d]"),
        ("javaWhitespace", _) => parse(r"[\t-\r\x1c-\x1f\p{Z}--\xa0\u2007\u202f]"),
        ("javaJavaIdentifierStart", _) => parse(r"[\p{L}\p{Nl}\p{Sc}\p{Pc}]"),
        ("javaJavaIdentifierPart", _) => {
            parse(r"[\p{L}\p{Nl}\p{Sc}\p{Pc}\d\p{Mn}\p{Mc}\p{Cf}\x00-\x08\x0e-\x1b\x7f-\x9f]")
        }
        _ => parse(&format!(r"\p{{{name}}}")),
    };
    class.with_context(|| format!("`{name}` is not a known property of characters"))
}

/// `\d` and its like. A capital letter means all other characters.
pub fn shorthand(letter: char, is_unicode: bool) -> Result<ClassUnicode> {
    let class = parse(match (letter.to_ascii_lowercase(), is_unicode) {
        ('d', false) => "[0-9]",
        ('s', false) => r"[ \t-\r]",
        ('w', false) => "[0-9A-Za-z_]",
        ('d', true) => r"\d",
        ('s', true) => r"\s",
        ('w', true) => r"\w",
        ('h', _) => r"[\t\p{Zs}\u180e]",
        ('v', _) => r"[\n-\r\x85\u2028\u2029]",
        _ => bail!(r"`\{letter}` is not a known escape"),
    })?;
    Ok(negated(class, letter.is_ascii_uppercase()))
}

fn parse(class: &str) -> Result<ClassUnicode> {
    Ok(match regex_syntax::parse(class)?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => class,
        HirKind::Literal(only) => of(&str::from_utf8(&only.0)?.chars().collect::<Vec<_>>()),
        _ => ClassUnicode::empty(),
    })
}

pub fn of(characters: &[char]) -> ClassUnicode {
    ClassUnicode::new(characters.iter().map(|character| ClassUnicodeRange::new(*character, *character)))
}

/// The characters from one code to another. Surrogates are none.
pub fn range(first: u32, last: u32) -> ClassUnicode {
    let (first, last) = (char::from_u32(first).unwrap_or('\u{e000}'), char::from_u32(last).unwrap_or('\u{d7ff}'));
    ClassUnicode::new((first <= last).then(|| ClassUnicodeRange::new(first, last)))
}

pub fn negated(mut class: ClassUnicode, is_negated: bool) -> ClassUnicode {
    if is_negated {
        class.negate();
    }
    class
}

/// Adds the other case of each letter: of all letters, or only of those in ASCII.
pub fn in_any_case(mut class: ClassUnicode, is_unicode: bool) -> ClassUnicode {
    if is_unicode {
        class.case_fold_simple();
        return class;
    }
    let mut ascii = range(0, 0x7f);
    ascii.intersect(&class);
    let mut letters = ascii.to_byte_class().unwrap_or_else(ClassBytes::empty);
    letters.case_fold_simple();
    class.union(&letters.to_unicode_class().unwrap_or(ascii));
    class
}
