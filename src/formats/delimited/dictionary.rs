//! The attributes that networkx writes after an edge.

use crate::formats::error::{Result, malformed};

/// The keys and values of a Python dictionary such as `{'weight': np.float64(2.5), 'kind': 'binds, weakly'}`.
pub fn entries(cell: &str) -> Result<impl Iterator<Item = (&str, &str)>> {
    let inside =
        cell.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).or(cell.is_empty().then_some(""));
    let (mut quote, mut depth) = (None, 0);
    let parts_entries = move |letter| {
        match (quote, letter) {
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if open == letter => quote = None,
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        letter == ',' && quote.is_none() && depth == 0
    };
    let entries = inside.ok_or_else(|| malformed("expected a dictionary in braces"))?.split(parts_entries);
    Ok(entries
        .filter_map(|entry| entry.split_once(':'))
        .map(|(key, value)| (unwrapped(key), unwrapped(value))))
}

fn unwrapped(value: &str) -> &str {
    let from_numpy =
        value.trim().strip_prefix("np.").and_then(|rest| rest.split_once('(')?.1.strip_suffix(')'));
    from_numpy.unwrap_or(value.trim()).trim_matches(['\'', '"'])
}
