//! All that is known of nodes and edges besides who is next to whom. It keeps the user's numbering,
//! so that a part of the problem can share it.

use super::labels::Labels;
use super::numbers::NumberTable;
use super::prior::PriorTable;
use super::texts::TextColumn;
use super::types::TypeTable;
use crate::align::{Knowledge, Options, Plan};
use crate::graph::{Graph, NodeId, Values};

#[derive(Default)]
pub struct Tables<'a> {
    pub labels: Option<Labels<'a>>,
    pub prior: Option<PriorTable>,
    pub numbers: Option<NumberTable>,
    pub texts: Vec<TextColumn>,
    /// The names of the columns of `numbers`, then of `texts`.
    pub columns: Vec<&'a str>,
    pub types: Option<[TypeTable; 2]>,
}

impl<'a> Tables<'a> {
    pub fn new(graphs: [&'a Graph; 2], options: &Options, plan: &Plan, knowledge: &'a Knowledge) -> Self {
        let given =
            knowledge.features.iter().flat_map(|[source, target]| source.columns.iter().zip(&target.columns));
        let given = given.map(|(source, target)| (source.name.as_str(), [&source.values, &target.values]));
        let own = graphs[0].attributes().columns.iter().filter(|_| plan.use_attributes);
        let own = own.filter_map(|column| {
            Some((column.name.as_str(), [&column.values, graphs[1].attributes().get(&column.name)?]))
        });
        let (mut numbers, mut texts) = (Vec::new(), Vec::new());
        for (name, values) in given.chain(own) {
            match values {
                [Values::Numbers(source), Values::Numbers(target)] => {
                    numbers.push((name, [&source[..], target]))
                }
                _ => texts.push((name, text_column(values))),
            }
        }
        if options.compare_names {
            texts.push(("names", TextColumn::new(graphs.map(|graph| graph.names().iter().collect()))));
        }
        let (mut columns, numbers): (Vec<_>, Vec<_>) = numbers.into_iter().unzip();
        columns.extend(texts.iter().map(|column| column.0));
        let types = |graph: &Graph| {
            Some(TypeTable::new(graph, graph.typed_edges().filter(|_| plan.typed)?, plan.directed))
        };
        let (source_types, target_types) = rayon::join(|| types(graphs[0]), || types(graphs[1]));
        Self {
            labels: knowledge.labels.as_ref().map(Labels::new),
            prior: (!knowledge.prior.is_empty())
                .then(|| PriorTable::new(graphs.map(Graph::node_count), &knowledge.prior)),
            numbers: (!numbers.is_empty()).then(|| NumberTable::new(&numbers)),
            texts: texts.into_iter().map(|column| column.1).collect(),
            columns,
            types: source_types.zip(target_types).map(Into::into),
        }
    }

    /// Whether anything but edges says which pairs are likely.
    pub fn describe_nodes(&self) -> bool {
        self.labels.is_some() || self.prior.is_some() || !self.columns.is_empty()
    }

    /// A hash of a node's value in one of [`Tables::columns`].
    pub fn key(&self, column: usize, side: usize, node: NodeId) -> u64 {
        let numbers = self.numbers.as_ref().map_or(&[][..], |numbers| numbers.row(side, node));
        let of_text = || self.texts[column - numbers.len()].key(side, node);
        numbers.get(column).map_or_else(of_text, |rank| rank.to_bits().into())
    }
}

/// Numbers count as text where the other graph has text in the same column.
fn text_column(values: [&Values; 2]) -> TextColumn {
    let written = values.map(|values| match values {
        Values::Numbers(numbers) => numbers
            .iter()
            .map(|number| if number.is_nan() { String::new() } else { number.to_string() })
            .collect(),
        Values::Texts(texts) => texts.clone(),
    });
    TextColumn::new(written.each_ref().map(|texts| texts.iter().collect()))
}
