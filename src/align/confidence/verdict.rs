//! What to tell the user of a result that is not reliable.

use crate::align::problem::Problem;
use crate::align::{Doubt, Method};

/// The cause, and the remedies that the job has not tried.
pub fn advice(doubt: Doubt, problem: &Problem, method: Method) -> String {
    let cause = match doubt {
        Doubt::Unrelated => "The graphs fit no better than unrelated graphs could be made to.",
        Doubt::SeedsContradicted => {
            return "The graphs do not bear the seeds out. Check the suspect seeds, and that equal names mean the \
                    same node if they were taken as seeds. Then run the job without the wrong ones."
                .into();
        }
        Doubt::Ambiguous => {
            "The graphs fit, but large parts fit about as well in another way, such as a mirror image. \
             The ambiguities list them."
        }
        Doubt::Symmetric => {
            "The graphs fit, but many other alignments fit as well, because their nodes look alike."
        }
        Doubt::Noisy => "The graphs differ too much for most matches to be sure.",
        Doubt::Unchecked => {
            return "The time limit ended the job before its result was checked. Allow more time.".into();
        }
        Doubt::Outscored if method == Method::Given => {
            return "Another alignment fits much better than the given one. The method auto finds it.".into();
        }
        Doubt::Outscored => {
            return "Another alignment is much likelier than this one. The method auto finds it, with the objective accuracy.".into();
        }
    };
    let tables = problem.tables;
    let lacking = [
        (tables.labels.is_none(), "labels"),
        (tables.columns.is_empty(), "features"),
        (tables.prior.is_none(), "a prior"),
    ];
    let lacking: Vec<&str> = lacking.into_iter().filter(|table| table.0).map(|table| table.1).collect();
    let mut advice = cause.to_owned();
    if problem.seeds.len() < problem.fewest_nodes() {
        advice += match problem.seeds.is_empty() {
            true => {
                " If you can look up a few true pairs, answer the first questions and give them as seeds."
            }
            false => " The pairs that would tell the most now are listed as questions.",
        };
    }
    if let Some((last, others)) = lacking.split_last() {
        let list =
            if others.is_empty() { (*last).to_owned() } else { format!("{} or {last}", others.join(", ")) };
        advice += &format!(" It would also help to give {list}.");
    }
    advice
}
