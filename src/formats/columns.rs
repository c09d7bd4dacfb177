//! What the names of a table's columns say of their roles.

use super::Hints;
use super::error::quote;

/// Names of the two ends. Those of a later group may as well be times or places, so an earlier group wins.
const END_PAIRS: [&str; 3] = [
    "source target, src dst, source destination, source dest, src dest, src tgt, src trg, src target, \
     origin destination, origin dest, presynaptic postsynaptic, head tail, parent child, sender receiver, \
     sender recipient, caller callee, citing cited, follower followee, follower followed, bait prey, \
     regulator target, tf target, subject object, query subject, qseqid sseqid, ego alter, \
     aname bname, nname mname, aid bid, nid mid",
    "from to",
    "pre post, start end, left right, u v, i j, h t, s o",
];

/// Words for a node. They stand alone, or around an end's name or number: `source_id`, `Gene A`.
const NODE_WORDS: &str = "node nodeid id name nodename vertex protein gene geneid genesymbol symbol \
    biogrididinteractor idsinteractor interactor user userid neuron rootid bodyid \
    author person character entity item key nname nid";

/// What tools put before the number of a column that has no name.
const PLACEHOLDERS: &[&str] = &["v", "x", "col", "column", "var"];

pub const WEIGHT_NAMES: &str = "weight weights edgeweight rweight w combinedscore score value strength count \
    synapses syncount similarity confidence";

pub const TYPE_NAMES: &str = "edgetype relationtype relationshiptype interactiontype bondtype linktype type relation \
    relationship predicate rel relationid relid etype typeid rtype interaction layer layerid kind bond bondorder \
    order sign edgelabel label category class";

/// What Cytoscape, Gephi and networkx add to every node or edge.
const BOOKKEEPING: &str = "suid selected sharedname sharedinteraction timeset networkxkey";

/// These only number the nodes or edges, so equal values in two files say nothing.
const NUMBERINGS: &str = "id key index";

/// The pairs of columns whose names say that they are the source and the target: all those of the most
/// telling group, with that group's number. Two spellings of one pair, as `source_id` and `source_name`, are one.
pub fn end_candidates(header: &[impl AsRef<str>]) -> (usize, Vec<[usize; 2]>) {
    // No edge table is this wide, but a matrix may be.
    let names: Vec<_> = header.iter().take(256).map(|name| plain(name.as_ref())).collect();
    let bare: Vec<_> = names.iter().map(|name| without_node_word(name)).collect();
    let position = |word: &str| {
        let exact = names.iter().position(|name| name == word);
        exact.or_else(|| bare.iter().position(|name| *name == word && word.len() > 1))
    };
    let by_word = |pair: &str| {
        pair.split_once(' ').and_then(|(source, target)| Some([position(source)?, position(target)?]))
    };
    let mut groups = END_PAIRS.map(|pairs| pairs.split(", ").filter_map(by_word).collect::<Vec<_>>());
    for (source, name) in names.iter().enumerate() {
        for (first, second) in [('0', '1'), ('1', '2'), ('a', 'b')] {
            let Some(stem) = name.strip_suffix(first).filter(|stem| rank(NODE_WORDS, stem).is_some()) else {
                continue;
            };
            let target = names.iter().position(|name| name.strip_suffix(second) == Some(stem));
            // An id, a name and a symbol are one node, and `node0,node1,node2` is no two pairs.
            let is_spelling = ["id", "name", "symbol", "key"].iter().any(|word| stem.ends_with(word));
            if groups[0].is_empty() || !(is_spelling || groups[0].iter().any(|pair| pair[1] == source)) {
                groups[0].extend(target.map(|target| [source, target]));
            }
        }
    }
    groups.into_iter().enumerate().find(|(_, pairs)| !pairs.is_empty()).unwrap_or_default()
}

pub fn find_ends(header: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    end_candidates(header).1.first().copied()
}

/// For each column, whether edges may be read from it.
pub fn of_use_to_edges(header: &[&str], hints: &Hints) -> Vec<bool> {
    let ends = end_candidates(header).1.concat();
    let is_settled = !ends.is_empty() && hints.columns() == [None; 4];
    let of_use = |(column, name): (usize, &&str)| {
        !is_settled || column == 0 || ends.contains(&column) || has_role_name(name)
    };
    header.iter().enumerate().map(of_use).collect()
}

/// Whether it is a usual name for weights or types.
pub fn has_role_name(name: &str) -> bool {
    [WEIGHT_NAMES, TYPE_NAMES].iter().any(|names| rank(names, &plain(name)).is_some())
}

pub fn is_bookkeeping(name: &str) -> bool {
    [BOOKKEEPING, NUMBERINGS].iter().any(|names| rank(names, &plain(name)).is_some())
}

/// A word's place in a list of words.
pub fn rank(words: &str, word: &str) -> Option<usize> {
    words.split(' ').position(|other| other == word)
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

/// The column with the earliest of these names, whatever its letter case and punctuation.
pub fn find(header: &[impl AsRef<str>], names: &str) -> Option<usize> {
    let header: Vec<_> = header.iter().take(256).map(|name| plain(name.as_ref())).collect();
    names.split(' ').find_map(|name| header.iter().position(|title| title == name))
}

/// The first columns, numbered, for a message.
pub fn list(titles: &[impl AsRef<str>]) -> String {
    let shown =
        titles.iter().zip(1..=40).map(|(title, number)| format!("{number} {}", quote(title.as_ref())));
    shown.collect::<Vec<_>>().join(", ") + if titles.len() > 40 { ", …" } else { "" }
}

/// A name without its letter case and punctuation.
pub fn plain(name: &str) -> String {
    // Neo4j's headers give a column's role or type: `person:ID(Staff)`, `weight:float`.
    let name = match name.split_once(':').map(|(name, role)| (name, role.split('(').next().unwrap_or(role))) {
        Some((_, role @ ("ID" | "START_ID" | "END_ID" | "TYPE"))) => role,
        Some((name, "float" | "double" | "int" | "long" | "string")) => name,
        _ => name,
    };
    name.chars().take(80).filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn without_node_word(name: &str) -> &str {
    let words = NODE_WORDS.split(' ').chain(PLACEHOLDERS.iter().copied()).filter(|word| word.len() > 1);
    let rests = words.filter_map(|word| name.strip_suffix(word).or_else(|| name.strip_prefix(word)));
    rests.min_by_key(|rest| rest.len()).unwrap_or(name)
}
