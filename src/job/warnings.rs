//! What a job leaves unused, or will not give back as it came.

use std::collections::BTreeSet;

use super::Settings;
use super::features::common_columns;
use super::rows::SIDES;
use crate::formats::export::needs_guard;
use crate::graph::Graph;

/// `given` are the options as the user set them, and `used` those with defaults filled in.
pub fn about_graphs(graphs: [&Graph; 2], given: &Settings, used: &Settings) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut unused = |what: &str, given: Option<bool>, used: Option<bool>, has: fn(&Graph) -> bool| {
        let warning = match graphs.map(has) {
            _ if given.is_some() || used == Some(true) => return,
            [false, false] => return,
            [true, true] => format!("The {what} are not used by this job's method and options."),
            [_, in_target] => {
                format!("The {what} are not used, as only the {} has them.", SIDES[usize::from(in_target)])
            }
        };
        warnings.push(warning);
    };
    unused("edges' directions", given.directed, used.directed, |graph| graph.directions().is_some());
    unused("edges' weights", given.weighted, used.weighted, |graph| graph.weights().is_some());
    unused("edges' types", given.typed, used.typed, |graph| graph.typed_edges().is_some());
    let has_attributes = |graph: &Graph| !graph.attributes().columns.is_empty();
    unused("node attributes of the graph files", given.use_attributes, used.use_attributes, has_attributes);

    let common = common_columns(graphs.map(Graph::attributes));
    for (side, graph) in graphs.into_iter().enumerate() {
        let columns = &graph.attributes().columns;
        let mut is_own = vec![used.use_attributes == Some(true); columns.len()];
        common.iter().for_each(|pair| is_own[pair[side]] = false);
        let own =
            listed(columns.iter().zip(is_own).filter(|(_, is_own)| *is_own).map(|(column, _)| &*column.name));
        if !own.is_empty() {
            warnings.push(format!(
                "The node attributes {own} are not used, as only the {} has them.",
                SIDES[side]
            ));
        }
    }

    let types = graphs.into_iter().filter_map(|graph| Some(graph.typed_edges()?.names()));
    let names = graphs.into_iter().map(Graph::names).chain(types).flat_map(|names| names.iter());
    let guarded = listed(names.filter(|name| needs_guard(name)).collect::<BTreeSet<_>>().into_iter());
    warnings.extend((!guarded.is_empty()).then(|| {
        format!(
            "A spreadsheet could run the names {guarded} as formulas, so CSV gives them with an apostrophe in \
            front. The other formats give every name as it is."
        )
    }));
    warnings
}

/// The first few names, and how many more there are.
pub fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let quoted = |name: &str| format!("{:?}", name.chars().take(48).collect::<String>());
    let first = names.by_ref().take(3).map(quoted).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}
