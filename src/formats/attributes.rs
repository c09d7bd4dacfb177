//! The attributes of a graph file's nodes, which come in any order and as text.

use super::Limits;
use super::columns::is_bookkeeping;
use super::error::quote_some;
use super::interner::Interner;
use super::numbers::{Decimals, is_missing, is_number};
use crate::graph::{Attribute, Attributes, Names, NodeId, Values};

const MOST_COLUMNS: usize = 4096;

/// What Gephi and D3 add to every node that they draw. Only beside these are a place and a size the drawing's.
const MARKS_OF_DRAWINGS: [&[&str]; 2] = [&["r", "g", "b", "size"], &["vx", "vy", "index"]];
const DRAWING: [&str; 11] = ["x", "y", "z", "fx", "fy", "vx", "vy", "size", "r", "g", "b"];

#[derive(Default)]
pub struct NodeAttributes {
    titles: Interner,
    columns: Vec<Column>,
    overflows: bool,
}

#[derive(Default)]
struct Column {
    nodes: Vec<NodeId>,
    texts: Names,
    default: String,
    /// Whether it only repeats the nodes' ids or names.
    is_copy: bool,
}

impl NodeAttributes {
    pub fn set(&mut self, node: NodeId, title: &str, text: &str) {
        if let Some(column) = self.column(title, text) {
            column.nodes.push(node);
            column.texts.push(text);
        }
    }

    /// A list of numbers, such as a position, is an attribute for each item. Other lists are one text.
    pub fn set_list<S: AsRef<str>>(&mut self, node: NodeId, title: &str, items: impl Iterator<Item = S>) {
        let items: Vec<_> = items.take(MOST_COLUMNS + 1).collect();
        let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
        if title.len() > 256 || !items.iter().all(|item| is_number(item) || is_missing(item)) {
            return self.set(node, title, &items.join(" "));
        }
        items.iter().zip(0..).for_each(|(item, place)| self.set(node, &format!("{title}[{place}]"), item));
    }

    /// The value of the nodes that are given none.
    pub fn set_default(&mut self, title: &str, text: &str) {
        if let Some(column) = self.column(title, text) {
            column.default = text.into();
        }
    }

    fn column(&mut self, title: &str, text: &str) -> Option<&mut Column> {
        if title.is_empty() || text.trim_ascii().is_empty() {
            return None;
        }
        if self.columns.len() == MOST_COLUMNS && self.titles.find(title).is_none() {
            self.overflows = true;
            return None;
        }
        let column = self.titles.intern(title) as usize;
        self.columns.resize_with(self.titles.names().len(), Column::default);
        Some(&mut self.columns[column])
    }

    fn find(&self, title: &str) -> Option<&Column> {
        let column = self.titles.names().iter().position(|other| other.eq_ignore_ascii_case(title));
        column.map(|column| &self.columns[column])
    }

    /// A column's values as names, if it gives each of so many nodes one of its own.
    pub fn as_names(&self, title: &str, nodes: usize, limits: &Limits) -> Option<Interner> {
        let mut unique = Interner::default();
        for label in self.find(title).filter(|column| column.nodes.len() >= nodes)?.by_node(nodes) {
            unique.intern(
                Some(label).filter(|label| limits.check_name(label).is_ok() && !label.contains('\0'))?,
            );
        }
        (unique.names().len() == nodes).then_some(unique)
    }

    pub fn drop_copies_of(&mut self, names: &Names) {
        for column in self.columns.iter_mut().filter(|column| !column.nodes.is_empty()) {
            let mut values = column.nodes.iter().zip(column.texts.iter());
            column.is_copy |= values.all(|(&node, text)| names.get(node) == text);
        }
    }

    /// The columns that describe the nodes, in the order of their titles. A column has a value for every
    /// node, so the sparsest are left out where they would take far more room than the file does.
    pub fn finish(
        self,
        nodes: usize,
        input_bytes: usize,
        notes: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Attributes {
        let is_drawn =
            MARKS_OF_DRAWINGS.iter().any(|titles| titles.iter().all(|title| self.find(title).is_some()));
        let (own, mut columns): (Vec<_>, Vec<_>) = (self.titles.names().iter().zip(&self.columns))
            .filter(|(_, column)| !column.is_copy && !column.nodes.is_empty())
            .partition(|(title, _)| is_bookkeeping(title) || (is_drawn && DRAWING.contains(title)));
        if !own.is_empty() {
            let titles: Vec<_> = own.iter().map(|column| column.0).collect();
            let is_from_tool = is_drawn || self.find("SUID").is_some();
            if is_from_tool { notes } else { &mut *warnings }.push(format!(
                "The node attributes {} are not used, as tools write such names to number, select or draw nodes. \
                To use one, rename it.",
                quote_some(&titles)
            ));
        }
        columns.sort_by_key(|&(title, column)| (std::cmp::Reverse(column.nodes.len()), title));
        let (mut room, mut kept, mut left_out) = (8 * input_bytes + (1 << 24), Vec::new(), Vec::new());
        for (title, column) in columns {
            match room.checked_sub(nodes * (8 + column.default.len())) {
                Some(left) => {
                    room = left;
                    kept.push(Attribute::new(title, values(&column.by_node(nodes))));
                }
                None => left_out.push(title),
            }
        }
        if !left_out.is_empty() {
            warnings.push(format!("Attributes that few nodes have are not used: {}.", quote_some(&left_out)));
        }
        if self.overflows {
            warnings.push(format!("Only the first {MOST_COLUMNS} attributes of the nodes are used."));
        }
        kept.sort_by(|left, right| left.name.cmp(&right.name));
        kept.into_iter().collect()
    }
}

impl Column {
    /// Of a node's several values the least counts, so that their order cannot matter.
    fn by_node(&self, nodes: usize) -> Vec<&str> {
        let mut texts = vec![""; nodes];
        for (&node, text) in self.nodes.iter().zip(self.texts.iter()) {
            let slot = &mut texts[node as usize];
            *slot = if slot.is_empty() { text } else { text.min(slot) };
        }
        texts.iter_mut().filter(|text| text.is_empty()).for_each(|text| *text = &self.default);
        texts
    }
}

fn values(texts: &[&str]) -> Values {
    // A comma here parts the items of a list.
    let number = |text: &&str| Decimals::default().attribute(text).ok()?.filter(|_| !text.contains(','));
    match texts.iter().map(number).collect() {
        Some(numbers) => Values::Numbers(numbers),
        None => Values::Texts(texts.iter().map(|&text| if is_missing(text) { "" } else { text }).collect()),
    }
}
