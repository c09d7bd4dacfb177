//! Edge types, and the attributes that the graphs themselves hold.

use iteralign::align::{Knowledge, Options, Unobserved, align};
use iteralign::graph::{GraphBuilder, Values};

use crate::case::Case;
use crate::generators::*;

/// Noisy directed copies, whose edges have the types that `name` gives for each side.
fn typed(edges: &Edges, noise: f32, name: impl Fn(usize, usize) -> String) -> Case {
    let case = Case::noisy(edges, 0.0);
    let [source, target] = [0, 1].map(|side| {
        let kept = || (0..edges.len()).filter(|&edge| draw((side, edge, 9)) >= noise);
        let ends =
            |edge: usize| edges[edge].map(|end| if side == 0 { end } else { case.truth[end as usize] });
        let builder = GraphBuilder::numbered(case.truth.len()).directed(true).edges(kept().map(ends));
        builder.types(kept().map(|edge| name(side, edge))).build().unwrap().graph
    });
    Case { source, target, ..case }
}

fn untyped() -> Options {
    Options { typed: Some(false), ..Options::default() }
}

#[test]
fn types_under_other_names_are_learned_and_raise_accuracy() {
    let kind = |edge: usize| (40.0 * draw((0, edge, 0)).powi(2)) as usize;
    // Equal names mean different types here.
    let case = typed(&with_hubs(1500, 2, 1), 0.2, |side, edge| ((kind(edge) + 7 * side) % 40).to_string());
    let knowledge = Knowledge { seeds: case.pairs().step_by(20).collect(), ..Knowledge::default() };
    let alignment = case.align_with(&knowledge);
    assert!(case.accuracy(&alignment) > case.accuracy(&case.run(&untyped(), &knowledge)) + 0.1);
    case.assert_calibrated(&alignment, "types");
    let names = [&case.source, &case.target].map(|graph| graph.typed_edges().unwrap().names());
    for row in &alignment.types[..20] {
        let [a, b] = [(0, row.source_type), (1, row.target_type)]
            .map(|(side, kind)| names[side].get(kind).parse::<u32>().unwrap());
        assert!((a + 7) % 40 == b && row.share > 0.9, "{row:?}");
    }
}

#[test]
fn types_that_are_pure_noise_do_no_harm() {
    let case =
        typed(&with_hubs(900, 3, 1), 0.1, |side, edge| ((10.0 * draw((side, edge, 1))) as u8).to_string());
    assert!(
        case.accuracy(&case.align()) > case.accuracy(&case.run(&untyped(), &Knowledge::default())) - 0.015
    );
}

#[test]
fn an_exact_copy_of_a_molecule_keeps_every_element_and_bond_type() {
    // A ring with alternating bonds, and a carbon that bears a nitrogen and two oxygens.
    let bonds = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0], [0, 6], [6, 7], [6, 8], [6, 9]];
    let (orders, elements) = (["1", "2", "1", "2", "1", "2", "1", "1", "2", "1"], "CCCCCCCNOO");
    let molecule = |turn: u32| {
        let element = |node: u32| &elements[((node + 10 - turn) % 10) as usize..][..1];
        let builder = GraphBuilder::numbered(10)
            .edges(bonds.map(|bond| bond.map(|end| (end + turn) % 10)))
            .types(orders);
        // The serial numbers say nothing.
        let builder = builder.attribute("serial", Values::Numbers((0..10).map(f64::from).collect()));
        builder.attribute("element", Values::Texts((0..10).map(element).collect())).build().unwrap().graph
    };
    for turn in 0..10 {
        let options = Options { random_seed: turn.into(), ..Options::default() };
        let alignment =
            align(&molecule(0), &molecule(turn), &options, &Knowledge::default(), &Unobserved).unwrap();
        assert!(
            alignment.partner.iter().copied().eq((0..10).map(|node| (node + turn) % 10)),
            "{turn}: {:?}",
            alignment.partner
        );
        assert!(alignment.summary.reliable);
    }
}
