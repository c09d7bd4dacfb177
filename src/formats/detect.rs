//! Which format a file has, from how it starts and from its extension.

use std::io::Cursor;

use zip::ZipArchive;

use super::error::{Result, malformed, quote};
use super::input::{after_keyword, lines};
use super::{FORMAT_NAMES, adjacency_list, foreign, gml, json, ntriples, pajek, xml};

/// The format that a hint names, also by its usual file extension.
pub fn named(hint: &str) -> Result<&'static str> {
    let lower = hint.to_ascii_lowercase();
    let name = match lower.as_str() {
        "csv" | "tsv" | "edges" => "edgelist",
        "net" => "pajek",
        "gw" => "leda",
        "cyjs" => "cytoscape",
        "nt" | "nq" => "ntriples",
        name => name,
    };
    FORMAT_NAMES.iter().copied().find(|known| *known == name).ok_or_else(|| {
        malformed(format!("unknown format {}; the formats are {}", quote(hint), FORMAT_NAMES.join(", ")))
            .about("format")
    })
}

/// A file's extension in lower case, before any `.gz`. Empty if it has none.
pub fn extension(name: Option<&str>) -> String {
    let name = name.unwrap_or_default().to_ascii_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').unwrap_or_default().1.to_owned()
}

pub fn binary(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        // A node may be called PAR1, but no text goes on with a control character.
        [b'P', b'A', b'R', b'1', next, ..] if *next == 0x15 || bytes.ends_with(b"\0PAR1") => Some("parquet"),
        [b'P', b'K', 3, 4, ..] => {
            let is_workbook = |zip: ZipArchive<_>| zip.index_for_name("[Content_Types].xml").is_some();
            Some(if ZipArchive::new(Cursor::new(bytes)).is_ok_and(is_workbook) { "xlsx" } else { "npz" })
        }
        [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Some("npy"),
        // An old or encrypted workbook, which its reader refuses by name.
        [0xd0, 0xcf, 0x11, 0xe0, ..] => Some("xlsx"),
        _ => None,
    }
}

/// A format that announces itself goes before the extension, which is often wrong: `.net` is not always
/// Pajek. `None` stands for delimited text whose kind only its cells tell.
pub fn text(text: &str, extension: &str) -> Result<Option<&'static str>> {
    let start = text.trim_ascii_start();
    if after_keyword(start.trim_start_matches('%'), "MatrixMarket").is_some() && start.starts_with('%') {
        return Ok(Some("mtx"));
    }
    if json::starts_document(start) {
        return Ok(Some("json"));
    }
    if ["nt", "nq"].contains(&extension) || ntriples::starts_document(start) {
        return Ok(Some("ntriples"));
    }
    if let Some(root) = xml::root_name(text)? {
        return match root.as_str() {
            "graphml" => Ok(Some("graphml")),
            "gexf" => Ok(Some("gexf")),
            _ => Err(malformed(format!("XML with the root {} is neither GraphML nor GEXF", quote(&root)))),
        };
    }
    let first = lines(text).find(|line| !line.starts_with(['#', '%'])).unwrap_or_default();
    if let Some(name) = foreign::name(text, extension) {
        let message = format!("{name} is not supported; convert the file to GML, GraphML or an edge list");
        return Err(malformed(message).within(text, first));
    }
    Ok(match extension {
        _ if first.eq_ignore_ascii_case("LEDA.GRAPH") => Some("leda"),
        _ if pajek::starts_document(text) => Some("pajek"),
        _ if gml::starts_document(text) => Some("gml"),
        _ if adjacency_list::is_from_networkx(text) => Some("adjlist"),
        "adjlist" => Some("adjlist"),
        "sif" => Some("sif"),
        "edges" | "edgelist" | "el" | "ncol" => Some("edgelist"),
        _ => None,
    })
}
