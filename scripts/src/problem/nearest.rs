//! The names that a mistyped one may have meant.

use cp_system::text;

/// Names that hold the word come before those that only look like it.
pub fn choices(word: &str, mut names: Vec<String>) -> String {
    let word = text::clip(&word.to_lowercase(), 100);
    names.sort_by_cached_key(|name| (!name.contains(&word), edit_distance(&word, name)));
    format!("choose from {}", text::list(&names, 5))
}

/// The fewest bytes to insert, remove or replace, to make one into the other.
fn edit_distance(from: &str, to: &str) -> usize {
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    for (row, old) in from.bytes().enumerate() {
        let mut current = vec![row + 1];
        for (column, new) in to.bytes().enumerate() {
            let replaced = previous[column] + usize::from(old != new);
            current.push(replaced.min(previous[column + 1] + 1).min(current[column] + 1));
        }
        previous = current;
    }
    previous[to.len()]
}
