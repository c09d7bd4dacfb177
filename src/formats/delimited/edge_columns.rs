//! Which columns an edge is read from: those of the hints, else those with telling names, else the only ones left.

use super::header::{Header, may_number_rows};
use super::sample::{distinct, is_numeric};
use crate::formats::Hints;
use crate::formats::columns::{
    self, TYPE_NAMES, WEIGHT_NAMES, are_placeholders, end_candidates, find, plain,
};
use crate::formats::error::{Result, ambiguous, malformed, quote};
use crate::formats::numbers::is_missing;

#[derive(Clone, Debug, Default)]
pub struct EdgeColumns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Those that may hold the types, the likeliest first, with their titles.
    pub types: Vec<(usize, String)>,
    /// Whether each row is a statement, whose relation runs from its subject to its object.
    pub are_triples: bool,
    /// The first of three columns whose roles are a guess until the whole file is read.
    pub guessed_from: Option<usize>,
}

impl EdgeColumns {
    /// `titles` are the header's names or, without one, the cells of a row.
    pub fn choose(header: &Header, titles: &[&str], hints: &Hints) -> Result<Self> {
        let (names, body) = (if header.names.is_some() { titles } else { &[] }, header.body);
        let mut hinted = [None; 4];
        let fields = ["source_column", "target_column", "weight_column", "type_column"];
        for ((column, hint), field) in hinted.iter_mut().zip(hints.columns()).zip(fields) {
            *column = hint.map(|hint| find_hinted(hint, names, titles, field)).transpose()?;
        }
        let [source, target, weight, kind] = hinted;
        let first = row_number_columns(header).min(titles.len() - 2);
        let is_empty = |column| body.iter().all(|row| is_missing(row.cell(column)));
        let named_weight = weight.or_else(|| {
            let holds_numbers =
                |name, column| name == "weight" || is_numeric(body, column) || is_empty(column);
            let found = WEIGHT_NAMES
                .split(' ')
                .find_map(|name| find(names, name).filter(|&column| holds_numbers(name, column)));
            // BioGRID's score is on each experiment's own scale, and most rows have none.
            found.filter(|&column| Some(column) != kind && find(names, "biogridinteractionid").is_none())
        });
        let usual_types = || TYPE_NAMES.split(' ').filter_map(|name| find(names, name)).collect();
        let mut named_types = kind.map_or_else(usual_types, |kind| vec![kind]);

        // The ends are among the columns that have no other role, unless too few of those are left.
        let without = |roles: &[usize]| {
            (first..titles.len())
                .filter(|column| !hinted.contains(&Some(*column)) && !roles.contains(column))
                .collect::<Vec<_>>()
        };
        let needed = usize::from(source.is_none()) + usize::from(target.is_none());
        let choices = [
            without(&[&named_types, named_weight.as_slice()].concat()),
            without(named_weight.as_slice()),
            without(&[]),
        ];
        let free = choices.into_iter().find(|free| free.len() >= needed).unwrap_or_default();
        let known = if needed == 0 { None } else { named_ends(names, [source, target], &free)? };
        let is_unnamed_three = titles.len() == first + 3 && known.is_none();
        let ends = match (source, target, known, &free[..]) {
            (Some(source), Some(target), ..) => [source, target],
            (_, _, Some(known), _) => [source.unwrap_or(known[0]), target.unwrap_or(known[1])],
            (Some(source), None, _, &[target]) | (None, Some(target), _, &[source]) => [source, target],
            (None, None, _, &[source, target]) => [source, target],
            (None, None, _, &[_, _, _]) if is_unnamed_three => return Ok(Self::guess(header, first, hints)),
            _ => {
                let message = format!(
                    "cannot tell which columns hold the ends of an edge; set format=adjacency if this is a matrix, \
                     or else set source_column and target_column to names or numbers among: {}",
                    columns::list(titles)
                );
                return Err(ambiguous(fields[usize::from(source.is_some())], message));
            }
        };
        let used = [Some(ends[0]), Some(ends[1]), weight, kind];
        if let Some(place) =
            (1..4).find(|&place| used[place].is_some() && used[..place].contains(&used[place]))
        {
            return Err(malformed("the source, target, weight and type must be different columns")
                .about(fields[place]));
        }

        let mut weight = named_weight.filter(|column| !ends.contains(column));
        named_types.retain(|&column| !ends.contains(&column) && Some(column) != weight);
        let is_subject = find(names, "head subject h s") == Some(ends[0]);
        let (middle, last) = (first + 1, first + 2);
        if (is_unnamed_three || (is_subject && titles.len() == first + 3))
            && weight.is_none()
            && named_types.is_empty()
        {
            match ends.contains(&last) {
                true => named_types.extend(Some(middle).filter(|middle| !ends.contains(middle))),
                false if is_numeric(body, last) && is_unnamed_three => weight = Some(last),
                false => named_types.push(last),
            }
        }
        let has_subject = is_subject || (is_unnamed_three && named_types == [middle]);
        Ok(Self {
            ends,
            weight: weight.filter(|_| !hints.refuses_weights()),
            are_triples: has_subject && !named_types.is_empty(),
            types: named_types.into_iter().map(|column| (column, title(names, column))).collect(),
            guessed_from: None,
        })
    }

    /// Numbers come last as weights, and words as types, unless the middle column has fewer of those.
    fn guess(header: &Header, first: usize, hints: &Hints) -> Self {
        let (body, last) = (header.body, first + 2);
        if is_numeric(body, last) || body.iter().all(|row| is_missing(row.cell(last))) {
            let weight = Some(last).filter(|_| !hints.refuses_weights());
            let guessed_from = weight.and(Some(first));
            return Self { ends: [first, first + 1], weight, guessed_from, ..Self::default() };
        }
        let is_in_middle =
            distinct(body, first + 1) < distinct(body, last) && body.iter().all(|row| row.cells.len() > last);
        Self { guessed_from: Some(first), ..Self::typed(header, first, is_in_middle) }
    }

    /// Three columns that hold the ends and, between them or after them, a type.
    pub fn typed(header: &Header, first: usize, are_triples: bool) -> Self {
        let (target, kind) = if are_triples { (first + 2, first + 1) } else { (first + 1, first + 2) };
        let types = vec![(kind, title(header.names.as_deref().unwrap_or_default(), kind))];
        Self { ends: [first, target], types, are_triples, ..Self::default() }
    }
}

/// The one pair of columns that is named as the ends, if there is one and it agrees with the hints.
fn named_ends(names: &[&str], hinted: [Option<usize>; 2], free: &[usize]) -> Result<Option<[usize; 2]>> {
    let (group, mut pairs) = end_candidates(names);
    if pairs.len() > 1 {
        pairs.retain(|pair| (0..2).all(|end| hinted[end].is_none_or(|column| column == pair[end])));
    }
    // `start,end` after two other columns may be the times of their edge.
    if let (2, [None, None], &[pair], &[first, second, ..]) = (group, hinted, &pairs[..], free)
        && second < pair[0].min(pair[1])
    {
        pairs.insert(0, [first, second]);
    }
    let [first, second, ..] = pairs[..] else { return Ok(pairs.first().copied()) };
    let [first, second] =
        [first, second].map(|pair| format!("{} and {}", quote(names[pair[0]]), quote(names[pair[1]])));
    let message =
        format!("the ends of an edge may be {first}, or {second}; set source_column and target_column");
    Err(ambiguous("source_column", message))
}

/// A frame's index may also hold its sources, and then it has words or repeats.
fn row_number_columns(header: &Header) -> usize {
    let (index, names) = (header.index_columns(), header.names.as_deref().unwrap_or_default());
    let is_whole_frame = names[index..].starts_with(&["0", "1"]);
    (0..index).take_while(|&column| is_whole_frame || may_number_rows(header.body, column)).count()
}

pub fn title(names: &[&str], column: usize) -> String {
    let name = names.get(column).filter(|name| !name.is_empty() && !are_placeholders(names));
    name.map_or(format!("column {}", column + 1), |&name| name.into())
}

fn find_hinted(hint: &str, names: &[&str], titles: &[&str], field: &'static str) -> Result<usize> {
    let by_name = names.iter().position(|name| *name == hint);
    let by_number = || hint.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < titles.len());
    by_name.or_else(by_number).or_else(|| find(names, &plain(hint))).ok_or_else(|| {
        malformed(format!("there is no column {}; the columns are {}", quote(hint), columns::list(titles)))
            .about(field)
    })
}
