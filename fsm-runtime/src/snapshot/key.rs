//! The key of a timer or node, taken apart, so that it can be recognised after an edit.
//!
//! It is `TEXT #2 @MARK`. The ordinal is there only after a key that reads the same, and format 1 has no marks.

/// One character for its rank among its like, then two hashes of two characters. A `wait` has a third.
const MARKS: [usize; 2] = [5, 7];

#[derive(Clone, Copy)]
pub(super) struct Key<'k> {
    text: &'k str,
    ordinal: &'k str,
    mark: Option<&'k [u8]>,
}

/// Which parts of two marks agree.
#[derive(Default)]
pub(super) struct Agreement {
    pub rank: bool,
    /// Whether the second key has fewer of its like than the first.
    pub has_fewer: bool,
    pub hashes: [bool; 3],
}

impl<'k> Key<'k> {
    pub(super) fn new(key: &'k str) -> Self {
        let (key, mark) = split_mark(key);
        match key.rsplit_once('#') {
            Some((text, ordinal)) if text.ends_with(' ') && ordinal.bytes().all(|byte| byte.is_ascii_digit()) => {
                Self { text: text.trim_ascii_end(), ordinal, mark }
            }
            _ => Self { text: key, ordinal: "", mark },
        }
    }

    pub(super) fn is_marked(self) -> bool {
        self.mark.is_some()
    }

    pub(super) fn keyword(self) -> &'k str {
        self.text.split(|letter: char| !letter.is_ascii_alphabetic()).next().unwrap_or_default()
    }

    pub(super) fn agreement(self, other: Self) -> Agreement {
        let (Some(one), Some(other)) = (self.mark, other.mark) else { return Agreement::default() };
        let hashes = [1, 3, 5].map(|at| one.get(at..at + 2).is_some_and(|hash| other.get(at..at + 2) == Some(hash)));
        Agreement { rank: one[0] == other[0], has_fewer: count(other[0]) < count(one[0]), hashes }
    }

    /// Whether only the marks could differ.
    pub(super) fn is_spelt_like(self, other: Self) -> bool {
        self.text == other.text && self.ordinal == other.ordinal
    }

    pub(super) fn has_ordinal_of(self, other: Self) -> bool {
        self.ordinal == other.ordinal
    }

    pub(super) fn reads_like(self, other: Self) -> bool {
        significant(self.text.bytes()).eq(significant(other.text.bytes()))
    }

    /// Whether the texts differ in nothing but their numbers.
    pub(super) fn is_shaped_like(self, other: Self) -> bool {
        significant(shape(self.text)).eq(significant(shape(other.text)))
    }

    /// Whether the texts differ in nothing but their numbers and times, of which any may be an expression.
    pub(super) fn is_timed_like(self, other: Self) -> bool {
        let mut parts = untimed(self.text).into_iter().zip(untimed(other.text));
        parts.all(|(one, other)| significant(shape(one)).eq(significant(shape(other))))
    }

    pub(super) fn is_wait(self) -> bool {
        untimed(self.text) == ["", "wait", ""]
    }

    /// The rounds, nanoseconds or ticks that follow the keyword, if they are a literal.
    pub(super) fn amount(self, tick_nanos: Option<u64>) -> Option<i64> {
        const SECOND: u64 = 1_000_000_000;
        let mut words = self.text.split(' ');
        let is_count = matches!(words.next()?, "repeat" | "retry");
        let literal = words.next()?.trim_matches(['(', ')']);
        if !matches!(words.next(), None | Some("{")) {
            return None;
        }
        let (digits, suffix) =
            literal.split_at(literal.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(literal.len()));
        let unit = match suffix {
            "" | "u32" | "u64" if is_count || tick_nanos.is_some() => return scaled(digits, 1),
            "us" => 1_000,
            "ms" => 1_000_000,
            "s" | "" | "f32" | "f64" => SECOND,
            "min" => 60 * SECOND,
            "h" => 3600 * SECOND,
            _ => return None,
        };
        scaled(digits, unit)?.checked_div(tick_nanos.unwrap_or(1).try_into().ok()?)
    }
}

fn split_mark(key: &str) -> (&str, Option<&[u8]>) {
    match key.rsplit_once('@') {
        Some((rest, mark)) if rest.ends_with(' ') && MARKS.contains(&mark.len()) && mark.bytes().all(is_word) => {
            (rest.trim_ascii_end(), Some(mark.as_bytes()))
        }
        _ => (key, None),
    }
}

/// How many are alike, going by the rank of one. Ranks count on: 0 is alone, 1 and 2 are of two, 3 to 5 of three.
fn count(rank: u8) -> Option<u32> {
    let rank = char::from(rank).to_digit(36)?;
    (1..=8).find(|count| rank < count * (count + 1) / 2)
}

/// The parts of `WHAT in NODE { LEAF }`, without the time of the node or the leaf.
fn untimed(text: &str) -> [&str; 3] {
    let owned = text.split_once(" in ").filter(|(what, _)| !what.trim_start_matches("let ").contains(' '));
    let (what, node) = owned.unwrap_or(("", text));
    let (node, leaf) = node.split_once(" { ").unwrap_or((node, ""));
    [what, node, leaf].map(|part| match part.split_once(' ') {
        Some((keyword @ ("wait" | "timeout" | "cooldown"), _)) => keyword,
        _ => part,
    })
}

/// A key as messages show it.
pub(super) fn unmarked(key: &str) -> &str {
    split_mark(key).0
}

/// How the macro spaces and brackets an expression is no part of the format.
fn significant(text: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
    text.filter(|byte| !b" ()".contains(byte))
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// The text with `0` for each number, whatever its sign, fraction and unit.
fn shape(text: &str) -> impl Iterator<Item = u8> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let mut in_number = false;
    bytes.iter().enumerate().filter_map(move |(at, &byte)| {
        if in_number && (is_word(byte) || byte == b'.' && is_digit(at + 1)) {
            return None;
        }
        let continues_name = match bytes[..at] {
            [.., b'.', b'.'] | [] => false,
            [.., last] => last == b'.' || is_word(last),
        };
        in_number = is_digit(at) && !continues_name;
        match byte {
            _ if in_number => Some(b'0'),
            b'-' if is_digit(at + 1) => None,
            _ => Some(byte),
        }
    })
}

/// A decimal number of `unit`s. Parsing a float would cost a small target kilobytes of tables.
fn scaled(digits: &str, mut unit: u64) -> Option<i64> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() {
        return None;
    }
    let mut total = 0_u64;
    for digit in whole.chars().filter(|&c| c != '_') {
        total = total.checked_mul(10)?.checked_add(u64::from(digit.to_digit(10)?) * unit)?;
    }
    for digit in fraction.chars().filter(|&c| c != '_') {
        unit /= 10;
        total = total.checked_add(u64::from(digit.to_digit(10)?) * unit)?;
    }
    total.try_into().ok()
}

/// The amounts in a saved key and in the declaration that it was found to mean.
#[derive(Clone, Copy)]
pub struct Retuning {
    pub(super) old: i64,
    pub(super) new: i64,
}

impl Retuning {
    pub(super) fn between(saved: &str, declared: &str, tick_nanos: Option<u64>) -> Option<Self> {
        Some(Self { old: Key::new(saved).amount(tick_nanos)?, new: Key::new(declared).amount(tick_nanos)? })
    }

    /// What is left of the new amount, when as much is used up as was of the old. It is at least `least`, unless it
    /// was below that already.
    pub(super) fn left(self, left: i64, least: i64) -> i64 {
        left.saturating_add(self.new - self.old).max(least.min(left))
    }
}
