//! Graph pairs with a known answer, scrambled so that neither names nor line order give it away.

use std::error::Error;
use std::path::Path;

use iteralign::graph::{Graph, NodeId};

pub type Pairs = Vec<[usize; 2]>;

/// Two edge lists and the right pairs, by the numbers in the files.
pub struct Case {
    edges: [Pairs; 2],
    truth: Pairs,
}

pub struct Scrambled {
    pub graphs: [Graph; 2],
    pub truth: Vec<(NodeId, NodeId)>,
}

impl Case {
    /// A folder with `source.edges`, `target.edges` and `truth.tsv`.
    pub fn read(folder: &Path) -> Result<Self, Box<dyn Error>> {
        let read = |name| read_pairs(&folder.join(name));
        Ok(Self { edges: [read("source.edges")?, read("target.edges")?], truth: read("truth.tsv")? })
    }

    /// A graph as the target, and as the source a copy that lacks `percent` of its edges.
    pub fn noisy_copy(edges: &Pairs, percent: f64, seed: u64) -> Self {
        let mut kept = edges.clone();
        fastrand::Rng::with_seed(!seed).shuffle(&mut kept);
        kept.truncate((edges.len() as f64 * (1.0 - percent / 100.0)).round() as usize);
        let truth = (0..id_count(edges)).map(|node| [node, node]).collect();
        Self { edges: [kept, edges.clone()], truth }
    }

    /// The truth keeps the pairs whose nodes both have an edge.
    pub fn scrambled(&self, seed: u64) -> Scrambled {
        let mut rng = fastrand::Rng::with_seed(seed);
        let names = self.edges.each_ref().map(|edges| {
            let mut names: Vec<_> = (0..id_count(edges)).map(|name| name.to_string()).collect();
            rng.shuffle(&mut names);
            names
        });
        // A graph keeps no trace of its line order, so new names are all that it takes.
        let graphs = [0, 1].map(|side| {
            Graph::from_pairs(self.edges[side].iter().map(|&[u, v]| (&names[side][u], &names[side][v])))
        });
        let find = |side: usize, node: usize| graphs[side].names().find(names[side].get(node)?);
        let truth = self.truth.iter().filter_map(|&[u, v]| find(0, u).zip(find(1, v))).collect();
        Scrambled { graphs, truth }
    }
}

/// Lines that start with two whole numbers.
pub fn read_pairs(path: &Path) -> Result<Pairs, Box<dyn Error>> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let pair = |line: &str| {
        let mut numbers = line.split_whitespace().map(|field| field.parse().ok());
        Some([numbers.next()??, numbers.next()??])
    };
    let fault = |number| format!("{}, line {number}: expected two whole numbers", path.display()).into();
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| pair(line).ok_or_else(|| fault(number))).collect()
}

fn id_count(edges: &Pairs) -> usize {
    edges.iter().flatten().max().map_or(0, |last| last + 1)
}
