//! Both graphs merged, as GraphML.

use std::fmt::{Display, Write};

use super::{Download, PIECE_BYTES, push_xml};
use crate::job::Aligned;
use crate::job::merged::{Merged, MergedEdge};
use crate::job::rows::SIDES;

/// Node ids are made up, since the two graphs may use one name for different nodes.
pub fn merged_graphml(aligned: Aligned) -> Download {
    let mut out = header(&aligned);
    // Every node comes before the first edge, for readers that go through the file once.
    let (count, mut step) = (Merged(&aligned).places(), 0);
    Box::new(std::iter::from_fn(move || {
        let merged = Merged(&aligned);
        while step <= 2 * count && out.len() < PIECE_BYTES {
            match step.checked_sub(count) {
                None => write_node(merged, step, &mut out),
                Some(place) if place < count => {
                    merged.edges(place, |edge| write_edge(&aligned, edge, &mut out))
                }
                Some(_) => out.push_str("</graph>\n</graphml>\n"),
            }
            step += 1;
        }
        (!out.is_empty()).then(|| Ok(std::mem::take(&mut out).into_bytes()))
    }))
}

fn header(aligned: &Aligned) -> String {
    let mut out = String::from(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n",
    );
    let mut key = |of: &str, name: &str, kind: &str| {
        let _ = writeln!(
            out,
            r#"<key id="{}_{name}" for="{of}" attr.name="{name}" attr.type="{kind}"/>"#,
            &of[..1]
        );
    };
    key("node", "label", "string");
    key("node", "confidence", "double");
    for of in ["node", "edge"] {
        key(of, "shared", "boolean");
        key(of, "only_in", "string");
    }
    for (side, graph) in SIDES.into_iter().zip(&aligned.graphs) {
        key("node", &format!("{side}_name"), "string");
        if graph.weights().is_some() {
            key("edge", &format!("{side}_weight"), "double");
        }
        if graph.typed_edges().is_some() {
            key("edge", &format!("{side}_type"), "string");
        }
    }
    out + if aligned.directed {
        "<graph edgedefault=\"directed\">\n"
    } else {
        "<graph edgedefault=\"undirected\">\n"
    }
}

fn write_node(merged: Merged, place: usize, out: &mut String) {
    let (Some(nodes), aligned) = (merged.nodes(place), merged.0) else { return };
    let _ = write!(out, r#"<node id="n{place}">"#);
    write_text(out, "n_label", merged.name(place));
    write_presence(out, 'n', nodes.map(|node| node.is_some()));
    for (side, node) in nodes.into_iter().enumerate() {
        if let Some(node) = node {
            write_text(out, format_args!("n_{}_name", SIDES[side]), aligned.name(side, node));
        }
    }
    if let [Some(source), Some(_)] = nodes {
        write_value(out, "n_confidence", aligned.alignment.confidence[source as usize]);
    }
    out.push_str("</node>\n");
}

fn write_edge(aligned: &Aligned, MergedEdge { places: [from, to], ends }: MergedEdge, out: &mut String) {
    let _ = write!(out, r#"<edge source="n{from}" target="n{to}">"#);
    write_presence(out, 'e', ends.map(|ends| ends.is_some()));
    for (side, ends) in ends.into_iter().enumerate() {
        let Some(ends) = ends else { continue };
        if let Some(weight) = aligned.weight(side, ends) {
            write_value(out, format_args!("e_{}_weight", SIDES[side]), weight);
        }
        if let Some(types) = aligned.type_names(side, ends) {
            write_text(out, format_args!("e_{}_type", SIDES[side]), &types);
        }
    }
    out.push_str("</edge>\n");
}

fn write_presence(out: &mut String, of: char, present: [bool; 2]) {
    let shared = present == [true; 2];
    write_value(out, format_args!("{of}_shared"), shared);
    if !shared {
        write_value(out, format_args!("{of}_only_in"), SIDES[usize::from(present[1])]);
    }
}

fn write_value(out: &mut String, key: impl Display, value: impl Display) {
    let _ = write!(out, r#"<data key="{key}">{value}</data>"#);
}

fn write_text(out: &mut String, key: impl Display, text: &str) {
    let _ = write!(out, r#"<data key="{key}">"#);
    push_xml(out, text, |out, _| out.push(char::REPLACEMENT_CHARACTER));
    out.push_str("</data>");
}
