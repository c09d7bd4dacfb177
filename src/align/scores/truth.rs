//! Scores against a known answer.

use serde::{Deserialize, Serialize};

use crate::align::{Alignment, Candidates};
use crate::graph::{NO_NODE, NodeId};

/// Each figure is a mean over the right pairs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evaluation {
    /// The pair is among the matches.
    pub hits_at_1: f64,
    /// The target is among the source's first five candidates.
    pub hits_at_5: f64,
    /// One over the target's place among the candidates, or 0 if it is not there.
    pub mrr: f64,
}

/// Scores a finished alignment against the right pairs. A pair of unknown nodes is a miss.
pub fn evaluate(alignment: &Alignment, truth: &[(NodeId, NodeId)]) -> Evaluation {
    let mut matches = 0;
    // Whole counts keep the figures independent of the order of the pairs.
    let mut found_at = [0u64; Candidates::WIDTH];
    for &(source, target) in truth {
        let Some(&partner) = alignment.partner.get(source as usize) else { continue };
        matches += u64::from(partner == target && target != NO_NODE);
        if let Some(place) = alignment.candidates.row(source).position(|(node, _)| node == target) {
            found_at[place] += 1;
        }
    }
    let pairs = truth.len().max(1) as f64;
    Evaluation {
        hits_at_1: matches as f64 / pairs,
        hits_at_5: found_at[..5].iter().sum::<u64>() as f64 / pairs,
        mrr: (1..).zip(found_at).map(|(rank, count)| count as f64 / f64::from(rank)).sum::<f64>() / pairs,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_count_matches_and_ranks_count_candidates() {
        let mut candidates = Candidates::default();
        for row in [&[0, 1][..], &[2, 1], &[3], &[1, 0, 2, 3, 5, 4]] {
            candidates.push_row(row.iter().map(|&target| (target, 0.5)));
        }
        let alignment = Alignment {
            partner: vec![0, 2, NO_NODE, 1],
            confidence: Vec::new(),
            iteration: Vec::new(),
            candidates,
            classes: Default::default(),
            ..Alignment::default()
        };
        let scores = evaluate(&alignment, &[(0, 0), (1, 1), (2, 3), (3, 4)]);
        assert_eq!(scores, Evaluation { hits_at_1: 0.25, hits_at_5: 0.75, mrr: (2.5 + 1.0 / 6.0) / 4.0 });
        assert_eq!(evaluate(&alignment, &[(2, NO_NODE)]), Evaluation::default());
        assert_eq!(evaluate(&alignment, &[]), Evaluation::default());
    }
}
