//! Tests each small component on its own.
//!
//! Any two small graphs of one size share most of their edges under some matching, so a search
//! among many components always finds a fit. The graph as a whole cannot vouch for such a one.

use crate::align::model::{Model, Overlap, mutual_information};
use crate::align::pairing::Pairing;
use crate::align::side::{LARGEST_ISLAND, components};

/// A component with this share of its edges conserved passes, however little it has to show.
const NEARLY_EXACT: f64 = 0.9;
/// The factor on a component that fails by any margin.
const LEAST_TRUST: f64 = 0.02;

/// Lowers the confidence of the components whose fit chance could explain.
pub fn doubt_chance_fits(model: &Model, pairing: &Pairing, overlaps: &[Overlap], confidence: &mut [f32]) {
    let problem = model.problem;
    let [source, target] = problem.sides;
    let components = components(&source.adjacency, |_| true);
    for nodes in
        components.iter().filter(|nodes| components.len() > 1 && (2..=LARGEST_ISLAND).contains(&nodes.len()))
    {
        let pairs = || nodes.iter().filter_map(|&node| Some((node, pairing.target(node)?)));
        let half = |ends: usize| ends as f64 / 2.0;
        let conserved = half(nodes.iter().map(|&node| overlaps[node as usize].conserved as usize).sum());
        let edges = [
            half(nodes.iter().map(|&node| source.degree(node)).sum()),
            half(pairs().map(|pair| target.degree(pair.1)).sum()),
        ];
        if conserved >= NEARLY_EXACT * edges[0].min(edges[1])
            || nodes.iter().any(|&node| problem.is_seed(node))
        {
            continue;
        }
        let places = half(nodes.len() * (nodes.len() - 1)).max(edges[0] + edges[1] - conserved);
        let information = if conserved * places > edges[0] * edges[1] {
            mutual_information(conserved, edges, places)
        } else {
            0.0
        };
        let arcs = nodes.iter().map(|&node| overlaps[node as usize].arcs / 2.0);
        let knowledge = f64::from(pairs().map(|(u, v)| model.hints(u, v)).chain(arcs).sum::<f32>());
        // The search chose one of the components, and one order of its nodes.
        let price =
            (components.len() as f64).ln() + (2..=nodes.len()).map(|count| (count as f64).ln()).sum::<f64>();
        let trust = (information + knowledge - price).exp().clamp(LEAST_TRUST, 1.0);
        nodes.iter().for_each(|&node| confidence[node as usize] *= trust as f32);
    }
}
