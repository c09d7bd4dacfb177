//! The stored form of tables, anchors and results: a version, then arrays of little-endian
//! 32-bit words, each after its length.
//!
//! Version 2 adds to the end of version 1, but for features, which became columns of numbers or text.

mod words;

use super::{Error, Result};
use crate::align::{Alignment, Ambiguity, Knowledge, Question, SuspectSeed, TypeMatch};
use crate::graph::{Attribute, Attributes, NO_NODE, NodeId, Values};
use crate::job::{Evidence, features};
use words::{Reader, Writer};

const VERSION: u32 = 2;
/// Anchors are as they were in version 1.
const ANCHORS_VERSION: u32 = 1;

type Pairs = Vec<(NodeId, NodeId)>;

/// A struct of the library that may gain fields, which rules out a literal.
macro_rules! make {
    ($type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut made = <$type>::default();
        $(made.$field = $value;)*
        made
    }};
}

pub fn pack_anchors(removed: &[(NodeId, NodeId)], added: &[(NodeId, NodeId)]) -> Vec<u8> {
    let mut out = Writer::new(ANCHORS_VERSION);
    out.pairs(removed);
    out.pairs(added);
    out.0
}

/// The removed pairs, then the added.
pub fn unpack_anchors(bytes: &[u8]) -> Result<[Pairs; 2]> {
    let (mut input, _) = Reader::new(bytes, ANCHORS_VERSION)?;
    Ok([input.pairs()?, input.pairs()?])
}

pub fn pack_evidence(evidence: &Evidence) -> Vec<u8> {
    let Evidence { knowledge, truth, label_names, equal_name_seeds } = evidence;
    let mut out = Writer::new(VERSION);
    out.pairs(truth);
    out.pairs(&knowledge.seeds);
    out.rows(knowledge.prior.iter().map(|&(source, target, score)| [source, target, score.to_bits()]));
    out.word(knowledge.labels.is_some().into());
    knowledge.labels.iter().flatten().for_each(|labels| out.integers(labels));
    out.word(knowledge.features.is_some().into());
    knowledge.features.iter().flatten().for_each(|table| write_features(&mut out, table));
    out.pairs(&knowledge.start);
    out.texts(label_names.iter().map(String::as_str));
    out.word(*equal_name_seeds as u32);
    out.0
}

/// `nodes` are the sizes of the two graphs, which version 1 does not hold.
pub fn unpack_evidence(bytes: &[u8], nodes: [usize; 2]) -> Result<Evidence> {
    let (mut input, version) = Reader::new(bytes, VERSION)?;
    let mut evidence = Evidence { truth: input.pairs()?, ..Evidence::default() };
    let knowledge = &mut evidence.knowledge;
    knowledge.seeds = input.pairs()?;
    knowledge.prior = input.rows(|[source, target, score]| (source, target, f32::from_bits(score)))?;
    knowledge.labels = input.both_if_present(|input, _| input.integers())?;
    if version == 1 {
        let blanks = knowledge.labels.iter_mut().flatten().flatten().filter(|label| **label == 0);
        blanks.for_each(|label| *label = Knowledge::NO_LABEL);
        knowledge.features = input.both_if_present(|input, side| read_feature_rows(input, nodes[side]))?;
    } else {
        knowledge.features = input.both_if_present(|input, _| read_features(input))?;
        knowledge.start = input.pairs()?;
        evidence.label_names = input.texts()?;
        evidence.equal_name_seeds = input.word()? as usize;
    }
    Ok(evidence)
}

fn write_features(out: &mut Writer, table: &Attributes) {
    out.texts(table.columns.iter().map(|column| column.name.as_str()));
    for column in &table.columns {
        match &column.values {
            Values::Numbers(numbers) => {
                out.word(0);
                out.rows(numbers.iter().map(|number| halves(number.to_bits())));
            }
            Values::Texts(texts) => {
                out.word(1);
                out.texts(texts.iter());
            }
            _ => unreachable!("the readers give only numbers and text"),
        }
    }
}

fn read_features(input: &mut Reader) -> Result<Attributes> {
    let names: Vec<String> = input.texts()?;
    let column = |name| {
        let values = match input.word()? {
            0 => Values::Numbers(input.rows(|bits| f64::from_bits(whole(bits)))?),
            _ => Values::Texts(input.texts::<_, &str>()?),
        };
        Ok(Attribute::new(name, values))
    };
    names.into_iter().map(column).collect()
}

/// Version 1 has a row of numbers for each of some nodes.
fn read_feature_rows(input: &mut Reader, node_count: usize) -> Result<Attributes> {
    let (width, nodes, values) = (input.word()? as usize, input.integers()?, input.floats()?);
    if nodes.len() * width != values.len() || nodes.iter().any(|&node| node as usize >= node_count) {
        return Err(Error::Corrupt("the features do not fit their graph".into()));
    }
    let column = |at: usize| {
        let mut numbers = vec![f64::NAN; node_count];
        nodes
            .iter()
            .zip(values.chunks(width))
            .for_each(|(&node, row)| numbers[node as usize] = row[at].into());
        Attribute::new(features::unnamed(at), Values::Numbers(numbers))
    };
    Ok((0..width).map(column).collect())
}

/// Leaves out the summary, which is in the job's row.
pub fn pack_alignment(alignment: &Alignment) -> Vec<u8> {
    let Alignment { candidates, questions, ambiguities, suspect_seeds, types, .. } = alignment;
    let mut out = Writer::new(VERSION);
    out.integers(&alignment.partner);
    out.floats(&alignment.confidence);
    out.integers(&alignment.iteration);
    out.integers(&candidates.starts);
    out.integers(&candidates.targets);
    out.floats(&candidates.scores);
    alignment.classes.iter().for_each(|classes| out.integers(classes));

    out.rows(questions.iter().map(|row| [row.source, row.target, row.confidence.to_bits(), row.settles]));
    out.rows(ambiguities.iter().map(|ambiguity| [ambiguity.probability.to_bits()]));
    ambiguities.iter().for_each(|ambiguity| out.pairs(&ambiguity.alternative));
    let better = |row: &SuspectSeed| row.better.unwrap_or(NO_NODE);
    out.rows(suspect_seeds.iter().map(|row| [row.source, row.target, row.confidence.to_bits(), better(row)]));
    out.rows(types.iter().map(|row| {
        let [low, high] = halves(row.edges);
        [row.source_type, row.target_type, low, high, row.share.to_bits()]
    }));
    out.0
}

pub fn unpack_alignment(bytes: &[u8]) -> Result<Alignment> {
    let (mut input, version) = Reader::new(bytes, VERSION)?;
    let mut alignment = make!(Alignment {
        partner: input.integers()?,
        confidence: input.floats()?,
        iteration: input.integers()?
    });
    alignment.candidates.starts = input.integers()?;
    alignment.candidates.targets = input.integers()?;
    alignment.candidates.scores = input.floats()?;
    alignment.classes = [input.integers()?, input.integers()?];
    if version == 1 {
        return Ok(alignment);
    }
    alignment.questions = input.rows(|[source, target, confidence, settles]| {
        make!(Question {
            source: source,
            target: target,
            confidence: f32::from_bits(confidence),
            settles: settles
        })
    })?;
    for probability in input.floats()? {
        alignment
            .ambiguities
            .push(make!(Ambiguity { probability: probability, alternative: input.pairs()? }));
    }
    alignment.suspect_seeds = input.rows(|[source, target, confidence, better]| {
        let better = Some(better).filter(|&better| better != NO_NODE);
        make!(SuspectSeed {
            source: source,
            target: target,
            confidence: f32::from_bits(confidence),
            better: better
        })
    })?;
    alignment.types = input.rows(|[source, target, low, high, share]| {
        let (edges, share) = (whole([low, high]), f32::from_bits(share));
        make!(TypeMatch { source_type: source, target_type: target, edges: edges, share: share })
    })?;
    Ok(alignment)
}

fn halves(value: u64) -> [u32; 2] {
    [value as u32, (value >> 32) as u32]
}

fn whole([low, high]: [u32; 2]) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn evidence_survives_packing_and_any_cut_is_noticed() {
        let table = |number| {
            let texts = Values::Texts(["Zoë", "", "b"].into_iter().collect());
            let numbers = Values::Numbers(vec![number, f64::NAN, 1e300]);
            Attributes::from_iter([Attribute::new("name", texts), Attribute::new("x", numbers)])
        };
        let knowledge = make!(Knowledge {
            seeds: vec![(1, 2)],
            start: vec![(0, 1)],
            prior: vec![(3, 4, 0.25)],
            labels: Some([vec![0, Knowledge::NO_LABEL], vec![1]]),
            features: Some([table(0.1), table(-2.0)]),
        });
        let label_names = vec!["red".into(), "green".into()];
        let evidence = Evidence { knowledge, truth: vec![(7, 8), (9, 10)], label_names, equal_name_seeds: 1 };
        let bytes = pack_evidence(&evidence);
        assert_eq!(unpack_evidence(&bytes, [3; 2]).unwrap(), evidence);
        assert!((0..bytes.len()).all(|cut| unpack_evidence(&bytes[..cut], [3; 2]).is_err()));
    }

    #[test]
    fn the_lists_of_a_result_survive_packing() {
        let ambiguity = |pairs| make!(Ambiguity { probability: 0.5, alternative: pairs });
        let suspect = |better| make!(SuspectSeed { source: 1, target: 2, confidence: 0.125, better: better });
        let alignment = make!(Alignment {
            partner: vec![1, NO_NODE],
            questions: vec![make!(Question { source: 1, target: NO_NODE, confidence: 0.25, settles: 9 })],
            ambiguities: vec![ambiguity(vec![(0, 1), (1, 0)]), ambiguity(vec![(2, NO_NODE)])],
            suspect_seeds: vec![suspect(None), suspect(Some(3))],
            types: vec![make!(TypeMatch {
                source_type: 4,
                target_type: 5,
                edges: (1 << 32) + 7,
                share: 0.75
            })],
        });
        let mut bytes = pack_alignment(&alignment);
        assert_eq!(unpack_alignment(&bytes).unwrap(), alignment);
        bytes[0] += 1;
        assert!(unpack_alignment(&bytes).is_err(), "a later version is not guessed at");
    }
}
