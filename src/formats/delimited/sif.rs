//! Cytoscape's simple interaction format: `source kind target…`, or a node alone.

use std::collections::HashSet;

use super::rows::BLANKS;
use super::sample::Sample;
use crate::formats::builder::Builder;
use crate::formats::columns::{find_ends, rank};
use crate::formats::edge_data::EdgeData;
use crate::formats::edges::Way;
use crate::formats::error::{Result, ambiguous};
use crate::formats::input::lines;
use crate::formats::numbers::is_number;

const USUAL_KINDS: &str = "pp pd pr rc cr gl pm mp interacts interacts-with -- ->";

/// Whether a file with no telling extension has Cytoscape's usual kinds in its second column, or rows of
/// several lengths with words there that are no nodes.
pub fn recognise(sample: &Sample) -> bool {
    let own = Sample::under(sample.text, separator(&sample.text[..sample.text.floor_char_boundary(1 << 20)]));
    let rows = if own.separator == sample.separator { &sample.rows } else { &own.rows };
    let edges: Vec<_> = rows.iter().filter(|row| row.cells.len() > 2).collect();
    let kinds: HashSet<_> = edges.iter().map(|row| row.cell(1)).collect();
    let is_kind = |cell: &str| kinds.contains(cell);
    [b'\t', BLANKS].contains(&sample.separator)
        && edges.len() > rows.iter().filter(|row| row.cells.len() == 2).count()
        && !edges.iter().any(|row| is_kind(row.cell(0)) || row.cells[2..].iter().any(|cell| is_kind(cell)))
        && (kinds.iter().all(|kind| rank(USUAL_KINDS, &kind.replace(' ', "-")).is_some())
            || (rows.iter().any(|row| ![2, 3].contains(&row.cells.len()))
                && rows.iter().any(|row| row.cells.len() == 3)
                && edges.iter().any(|row| edges.iter().any(|other| row.cell(0) == other.cell(2)))
                && !kinds.iter().any(|kind| is_number(kind))))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    builder.note("Each row is a node, a kind of interaction, and the nodes that it interacts with.");
    let (separator, column) = (char::from(separator(text)), builder.edges.types.column(0, "interaction"));
    let cells =
        |line| str::split(line, separator).map(str::trim_ascii).filter(|cell| !cell.is_empty()).map(unquoted);
    let mut rows = lines(text).filter(|line| !line.starts_with("# ")).peekable();
    rows.next_if(|line| {
        find_ends(&cells(line).take(4).collect::<Vec<_>>()) == Some([0, 2])
            && !line.contains(char::is_numeric)
    });
    let (mut data, mut without_target) = (EdgeData::default(), 0);
    for line in rows {
        let mut read_line = || {
            let mut cells = cells(line);
            let source = builder.node(cells.next().unwrap_or_default())?;
            let (kind, mut targets) = (cells.next(), cells.peekable());
            without_target += usize::from(kind.is_some() && targets.peek().is_none());
            data.reset(None);
            data.offer_type(column, kind.unwrap_or_default(), &mut builder.edges.types);
            targets.try_for_each(|target| {
                let target = builder.node(target)?;
                builder.edge_with([source, target], &data, Way::Unstated)
            })
        };
        read_line().map_err(|error| error.within(text, line))?;
    }
    if without_target > builder.edges.ends.len() {
        let message = "most rows have two cells, so this is not SIF; if each is an edge, set format=edgelist";
        return Err(ambiguous("format", message));
    }
    if without_target > 0 {
        builder.warn(format!("Interactions without a target ({without_target}) give a node and no edge."));
    }
    Ok(())
}

/// One tab anywhere makes tabs the separator, and lets names hold spaces.
fn separator(text: &str) -> u8 {
    if text.contains('\t') { b'\t' } else { BLANKS }
}

fn unquoted(cell: &str) -> &str {
    cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
}
