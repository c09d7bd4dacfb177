//! Which format a file has, from how it starts.

use super::error::{Result, malformed, quote};
use super::input::{after_keyword, lines};
use super::{FORMAT_NAMES, adjacency_list, foreign, gml, json, xml};

/// The format that a hint names, also by its usual file extension.
pub fn named(hint: &str) -> Result<&'static str> {
    let lower = hint.to_ascii_lowercase();
    let name = match lower.as_str() {
        "csv" | "tsv" | "edges" => "edgelist",
        "net" => "pajek",
        "gw" => "leda",
        "cyjs" => "cytoscape",
        name => name,
    };
    FORMAT_NAMES.iter().copied().find(|known| *known == name).ok_or_else(|| {
        malformed(format!("unknown format {}; the formats are {}", quote(hint), FORMAT_NAMES.join(", ")))
            .about("format")
    })
}

pub fn binary(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        // A node may be called PAR1, but no text goes on with a control character.
        [b'P', b'A', b'R', b'1', next, ..] if *next == 0x15 || bytes.ends_with(b"\0PAR1") => Some("parquet"),
        [b'P', b'K', 3, 4, ..] => Some("npz"),
        _ => None,
    }
}

/// `None` stands for delimited text, whose kinds only its cells tell apart.
pub fn text(text: &str) -> Result<Option<&'static str>> {
    let start = text.trim_ascii_start();
    if after_keyword(start.trim_start_matches('%'), "MatrixMarket").is_some() && start.starts_with('%') {
        return Ok(Some("mtx"));
    }
    if json::starts_document(start) {
        return Ok(Some("json"));
    }
    if let Some(root) = xml::root_name(text)? {
        return match root.as_str() {
            "graphml" => Ok(Some("graphml")),
            "gexf" => Ok(Some("gexf")),
            _ => Err(malformed(format!("XML with the root {} is neither GraphML nor GEXF", quote(&root)))),
        };
    }
    let first = lines(text).find(|line| !line.starts_with(['#', '%'])).unwrap_or_default();
    let word = first.split_ascii_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    match word.as_str() {
        "leda.graph" => Ok(Some("leda")),
        "*vertices" | "*network" => Ok(Some("pajek")),
        _ if gml::starts_document(text) => Ok(Some("gml")),
        _ if adjacency_list::is_from_networkx(text) => Ok(Some("adjlist")),
        _ => foreign::name(text).map_or(Ok(None), |name| {
            let message =
                format!("{name} is not supported; convert the file to GML, GraphML or an edge list");
            Err(malformed(message).within(text, first))
        }),
    }
}
