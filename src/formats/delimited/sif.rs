//! Cytoscape's simple interaction format: `source kind target…`, or a node alone.

use std::collections::HashSet;

use super::rows::{BLANKS, Row};
use super::sample::{Sample, is_numeric};
use crate::formats::builder::{Builder, Way};
use crate::formats::error::{Result, malformed};
use crate::formats::input::lines;

const USUAL_KINDS: &[&str] = &[
    "pp",
    "pd",
    "pr",
    "rc",
    "cr",
    "gl",
    "pm",
    "mp",
    "interacts",
    "interacts with",
    "interacts-with",
    "--",
    "->",
];

/// Whether the second column holds kinds of interaction, and the others nodes.
pub fn recognise(sample: &Sample) -> bool {
    let separator = separator(sample.text);
    let own;
    let rows = match sample.separator {
        found if found == separator => &sample.rows,
        b'\t' | BLANKS => {
            own = Sample::under(sample.text, separator);
            &own.rows
        }
        _ => return false,
    };
    let edges: Vec<&Row> = rows.iter().filter(|row| row.cells.len() > 1).collect();
    if edges.is_empty() || 2 * edges.iter().filter(|row| row.cells.len() == 2).count() >= edges.len() {
        return false;
    }
    let [sources, kinds] =
        [0, 1].map(|column| edges.iter().map(|row| row.cell(column)).collect::<HashSet<_>>());
    let targets: HashSet<&str> = edges.iter().flat_map(|row| &row.cells[2..]).map(|cell| &**cell).collect();
    let apart = kinds.is_disjoint(&sources) && kinds.is_disjoint(&targets) && !is_numeric(rows, 1);
    apart
        && (kinds.iter().all(|kind| USUAL_KINDS.contains(kind))
            // Numbers in the third column may be ratings that happen to equal some ids.
|| (!sources.is_disjoint(&targets) && (!is_numeric(rows, 2) || kinds.len() <= (targets.len() / 8).max(1)))
            || (!is_numeric(rows, 2) && 4 * kinds.len() <= targets.len()))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    builder.note("Each row is a node, a kind of interaction, and the nodes that it interacts with.");
    let tabs = separator(text) == b'\t';
    let mut read_line = |line: &str| {
        let cells = line.split(if tabs { '\t' } else { ' ' }).map(str::trim_ascii);
        let mut cells = cells.filter(|cell| !cell.is_empty()).map(unquoted);
        let source = builder.node(cells.next().unwrap_or_default())?;
        let (kind, mut targets) = (cells.next(), cells.peekable());
        if kind.is_some() && targets.peek().is_none() {
            return Err(malformed("this interaction has no target"));
        }
        targets.try_for_each(|target| {
            let target = builder.node(target)?;
            builder.edge([source, target], None, Way::Unstated)
        })
    };
    lines(text)
        .filter(|line| !line.starts_with("# "))
        .try_for_each(|line| read_line(line).map_err(|error| error.within(text, line)))
}

/// One tab anywhere makes tabs the separator, and lets names hold spaces.
fn separator(text: &str) -> u8 {
    if text.contains('\t') { b'\t' } else { BLANKS }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}
