//! Spreads a large machine's code over several methods.
//!
//! rustc's time grows with the square of the size of a `match` or a function. An optimised build joins the pieces again.

/// The most rules or states that one method holds, and the most that each of its pieces does if it would hold more.
const MOST_UNSPLIT: usize = 128;
const MOST_PER_PIECE: usize = 64;

pub fn is_split(size: usize) -> bool {
    size > MOST_UNSPLIT
}

/// Splits `items` into runs that each fit in one method, given how many rules or states each item holds.
pub fn split<T>(items: &[T], size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let sizes: Vec<usize> = items.iter().map(size).collect();
    if !is_split(sizes.iter().sum()) {
        return vec![items];
    }
    let mut runs = Vec::new();
    let mut start = 0;
    let mut held = 0;
    for (index, size) in sizes.into_iter().enumerate() {
        if held > 0 && held + size > MOST_PER_PIECE {
            runs.push(&items[start..index]);
            start = index;
            held = 0;
        }
        held += size;
    }
    runs.push(&items[start..]);
    runs
}
