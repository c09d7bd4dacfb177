//! What the names of a table's columns say of their roles.

use super::Hints;
use super::error::{ReadError, Result, ambiguous, malformed, quote};

/// Names of the two ends, the most telling first.
const END_PAIRS: &[(&str, &str)] = &[
    ("source", "target"),
    ("src", "dst"),
    ("from", "to"),
    ("source", "destination"),
    ("source", "dest"),
    ("src", "dest"),
    ("src", "tgt"),
    ("src", "trg"),
    ("src", "target"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("pre", "post"),
    ("presynaptic", "postsynaptic"),
    ("start", "end"),
    ("head", "tail"),
    ("parent", "child"),
    ("sender", "receiver"),
    ("sender", "recipient"),
    ("caller", "callee"),
    ("citing", "cited"),
    ("follower", "followee"),
    ("follower", "followed"),
    ("bait", "prey"),
    ("regulator", "target"),
    ("tf", "target"),
    ("subject", "object"),
    ("query", "subject"),
    ("qseqid", "sseqid"),
    ("ego", "alter"),
    ("left", "right"),
    // As Cypher queries call them.
    ("aname", "bname"),
    ("nname", "mname"),
    ("aid", "bid"),
    ("nid", "mid"),
    ("u", "v"),
    ("i", "j"),
];

/// Words for a node. They stand alone, or around an end's name or number: `source_id`, `Gene A`.
const NODE_WORDS: &[&str] = &[
    "node",
    "nodeid",
    "id",
    "name",
    "nodename",
    "vertex",
    "protein",
    "gene",
    "geneid",
    "genesymbol",
    "symbol",
    "biogrididinteractor",
    "idsinteractor",
    "interactor",
    "user",
    "userid",
    "neuron",
    "rootid",
    "bodyid",
    "author",
    "person",
    "character",
    "entity",
    "item",
    "key",
    "nname",
    "nid",
];

/// What tools put before the number of a column that has no name.
const PLACEHOLDERS: &[&str] = &["v", "x", "col", "column", "var"];

const WEIGHT_NAMES: &[&str] = &[
    "weight",
    "weights",
    "edgeweight",
    "rweight",
    "w",
    "combinedscore",
    "score",
    "value",
    "strength",
    "count",
    "synapses",
    "syncount",
    "similarity",
    "confidence",
];

/// The positions of the columns that an edge is read from.
#[derive(Clone, Copy, Debug)]
pub struct EdgeColumns {
    pub ends: [usize; 2],
    pub weight: Option<usize>,
}

impl EdgeColumns {
    /// Takes each column from the hints, else from its name, else from its place where that leaves
    /// no doubt. `titles` are the names or, without a header (`named` is false), a row of cells.
    /// The columns before `first` hold row numbers.
    pub fn choose(
        titles: &[&str],
        named: bool,
        first: usize,
        numeric: impl Fn(usize) -> bool,
        hints: &Hints,
    ) -> Result<Self> {
        let header = if named { titles } else { &[] };
        let hinted = |hint: &Option<String>, field| {
            hint.as_deref().map(|hint| find_hinted(hint, header, titles, field)).transpose()
        };
        let source = hinted(&hints.source_column, "source_column")?;
        let target = hinted(&hints.target_column, "target_column")?;
        let weight =
            if hints.refuses_weights() { None } else { hinted(&hints.weight_column, "weight_column")? };

        // V1 and V2 are the ends only where they would be with no names: a matrix has them too.
        let is_telling = |&[source, target]: &[usize; 2]| {
            titles.len() <= first + 3 || !are_placeholders(&[titles[source], titles[target]])
        };
        let known_ends = find_ends(header).filter(is_telling);
        let named_weight = WEIGHT_NAMES
            .iter()
            .find_map(|&name| find(header, &[name]).filter(|&column| name == "weight" || numeric(column)));
        // BioGRID's score is on each experiment's own scale, and most rows have none.
        let named_weight = named_weight.filter(|_| find(header, &["biogridinteractionid"]).is_none());
        let others: Vec<_> = (first..titles.len())
            .filter(|&column| ![source, target, weight.or(named_weight)].contains(&Some(column)))
            .collect();
        // `a b 2.5` needs no names. Under unknown names, three numbers may as well be `id from to`.
        let triple = titles.len() == first + 3
            && numeric(first + 2)
            && (are_placeholders(&titles[first..]) || (known_ends.is_none() && !(named && numeric(first))));
        let ends = match (source, target, known_ends, &others[..]) {
            (Some(source), Some(target), ..) => [source, target],
            (_, _, Some(known), _) => [source.unwrap_or(known[0]), target.unwrap_or(known[1])],
            (Some(source), None, _, &[target]) | (None, Some(target), _, &[source]) => [source, target],
            (None, None, _, &[source, target]) => [source, target],
            (None, None, _, &[source, target, _]) if triple => [source, target],
            _ => {
                return Err(unclear(
                    titles,
                    if source.is_some() { "target_column" } else { "source_column" },
                ));
            }
        };
        if ends[0] == ends[1] || weight.is_some_and(|weight| ends.contains(&weight)) {
            return Err(
                malformed("the source, target and weight must be different columns").about("target_column")
            );
        }
        let implied = named_weight.or(triple.then_some(first + 2));
        let implied = implied.filter(|column| !ends.contains(column) && !hints.refuses_weights());
        Ok(Self { ends, weight: weight.or(implied) })
    }

    pub fn describe(&self, header: &[&str]) -> String {
        let name = |column: usize| header.get(column).map_or((column + 1).to_string(), |name| quote(name));
        let weight = match self.weight {
            Some(column) => format!(", with weights from column {}", name(column)),
            None if header.len() > 2 => {
                "; no column is taken as the weight (set weight_column to choose one)".into()
            }
            None => String::new(),
        };
        format!("Edges join columns {} and {}{weight}.", name(self.ends[0]), name(self.ends[1]))
    }
}

/// The columns whose names say that they are the source and the target.
pub fn find_ends(header: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    // No edge table is this wide, but a matrix may be.
    let names: Vec<_> = header.iter().take(256).map(|name| plain(name.as_ref())).collect();
    let bare: Vec<_> = names.iter().map(|name| without_node_word(name)).collect();
    let by_word = END_PAIRS.iter().find_map(|&(source, target)| {
        let exact = |word| names.iter().position(|name| name == word);
        let position = |word: &'static str| {
            exact(word).or_else(|| bare.iter().position(|name| *name == word && word.len() > 1))
        };
        Some([position(source)?, position(target)?])
    });
    by_word.or_else(|| {
        names.iter().enumerate().find_map(|(source, name)| {
            let (stem, second) = [('0', '1'), ('1', '2'), ('a', 'b')]
                .into_iter()
                .find_map(|(first, second)| Some((name.strip_suffix(first)?, second)))?;
            let target = names.iter().position(|name| name.strip_suffix(second) == Some(stem))?;
            (NODE_WORDS.contains(&stem) || PLACEHOLDERS.contains(&stem)).then_some([source, target])
        })
    })
}

/// Whether the names only count, as pandas's `0,1,2`, R's `V1,V2,V3` and Polars's `column_0` do.
pub fn are_placeholders(names: &[impl AsRef<str>]) -> bool {
    let count = |stem: &str, first: usize| {
        names.iter().zip(first..).all(|(name, number)| plain(name.as_ref()) == format!("{stem}{number}"))
    };
    names.len() > 1 && (count("", 0) || PLACEHOLDERS.iter().any(|stem| count(stem, 0) || count(stem, 1)))
}

pub fn find_node(header: &[impl AsRef<str>]) -> Option<usize> {
    find(header, NODE_WORDS)
}

/// Whether a name is like `friend_id` or `Protein name`.
pub fn mentions_a_node(name: &str) -> bool {
    let last = name.rsplit([' ', '_', '.']).next().unwrap_or_default();
    ["id", "name", "node", "symbol"].iter().any(|word| word.eq_ignore_ascii_case(last))
}

/// The column with the earliest of these names, whatever its letter case and punctuation.
pub fn find(header: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    let header: Vec<_> = header.iter().take(256).map(|name| plain(name.as_ref())).collect();
    names.iter().find_map(|name| header.iter().position(|title| title == name))
}

/// The first columns, numbered, for a message.
pub fn list(titles: &[impl AsRef<str>]) -> String {
    let shown =
        titles.iter().zip(1..=40).map(|(title, number)| format!("{number} {}", quote(title.as_ref())));
    shown.collect::<Vec<_>>().join(", ") + if titles.len() > 40 { ", …" } else { "" }
}

fn unclear(titles: &[&str], field: &'static str) -> ReadError {
    let message = format!(
        "cannot tell which columns hold the ends of an edge; set source_column and target_column \
         to names or numbers among: {}",
        list(titles)
    );
    ambiguous(field, message)
}

fn find_hinted(hint: &str, header: &[&str], titles: &[&str], field: &'static str) -> Result<usize> {
    let by_name = header.iter().position(|name| *name == hint);
    let by_number = || hint.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < titles.len());
    by_name.or_else(by_number).or_else(|| find(header, &[&plain(hint)])).ok_or_else(|| {
        malformed(format!("there is no column {}; the columns are {}", quote(hint), list(titles)))
            .about(field)
    })
}

fn plain(name: &str) -> String {
    // Neo4j's headers give a column's role or type: `person:ID(Staff)`, `weight:float`.
    let name = match name.split_once(':').map(|(name, role)| (name, role.split('(').next().unwrap_or(role))) {
        Some((_, role @ ("ID" | "START_ID" | "END_ID"))) => role,
        Some((name, "float" | "double" | "int" | "long" | "string")) => name,
        _ => name,
    };
    name.chars().take(80).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_node_word(name: &str) -> &str {
    let words = NODE_WORDS.iter().chain(PLACEHOLDERS).filter(|word| word.len() > 1);
    let rests = words.filter_map(|word| name.strip_suffix(word).or_else(|| name.strip_prefix(word)));
    rests.min_by_key(|rest| rest.len()).unwrap_or(name)
}
