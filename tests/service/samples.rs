//! Graphs with known answers.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::harness::Server;

/// A random graph and a copy of it, in which the partner of `a7` is [`Pair::partner`]`(7)`.
pub struct Pair {
    pub edges: BTreeSet<(usize, usize)>,
    renaming: Vec<usize>,
    /// The edges that the target lacks.
    lost: BTreeSet<(usize, usize)>,
}

impl Pair {
    pub fn new(nodes: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(nodes as u64);
        let edges = (1..nodes).flat_map(|node| [(); 4].map(|()| (rng.usize(..node), node))).collect();
        Self::renamed(nodes, edges, rng)
    }

    pub fn of(nodes: usize, edges: BTreeSet<(usize, usize)>) -> Self {
        Self::renamed(nodes, edges, fastrand::Rng::with_seed(nodes as u64))
    }

    fn renamed(nodes: usize, edges: BTreeSet<(usize, usize)>, mut rng: fastrand::Rng) -> Self {
        let mut renaming: Vec<_> = (0..nodes).collect();
        rng.shuffle(&mut renaming);
        Self { edges, renaming, lost: BTreeSet::new() }
    }

    /// The target loses about one edge in fifty.
    pub fn with_noise(self) -> Self {
        let mut rng = fastrand::Rng::with_seed(0);
        Self { lost: self.edges.iter().copied().filter(|_| rng.u8(..50) == 0).collect(), ..self }
    }

    /// Uploads both graphs with this many more bytes in each name, and gives a request for them.
    pub fn long_named(&self, server: &Server, bytes: usize) -> Value {
        let padding = "x".repeat(bytes);
        let upload = |edges: String| {
            let padded = edges.replace(',', &format!("{padding},")).replace('\n', &format!("{padding}\n"));
            server.upload(padded)
        };
        json!({"source": upload(self.source()), "target": upload(self.target())})
    }

    pub fn partner(&self, node: usize) -> String {
        format!("b{}", self.renaming[node])
    }

    pub fn source(&self) -> String {
        self.edges.iter().map(|(u, v)| format!("a{u},a{v}\n")).collect()
    }

    pub fn target(&self) -> String {
        self.edges
            .difference(&self.lost)
            .map(|&(u, v)| format!("{},{}\n", self.partner(u), self.partner(v)))
            .collect()
    }

    pub fn truth(&self) -> String {
        (0..self.renaming.len()).map(|node| format!("a{node},{}\n", self.partner(node))).collect()
    }

    /// A request with both graphs inline, and these other fields.
    pub fn request(&self, fields: Value) -> Value {
        request(&self.source(), &self.target(), fields)
    }
}

pub fn request(source: &str, target: &str, mut fields: Value) -> Value {
    fields["source"] = json!({"edges": rows(source)});
    fields["target"] = json!({"edges": rows(target)});
    fields
}

/// Plain CSV as an array of rows.
pub fn rows(csv: &str) -> Value {
    csv.lines().map(|line| line.split(',').collect::<Value>()).collect()
}

pub fn small_job() -> Value {
    Pair::new(60).request(json!({}))
}

/// The tests' processes never let a job with this `random_seed` end, however fast the machine.
pub const ENDLESS_SEED: u64 = 99;

/// A large job that reports iterations from the start, and runs until it is stopped.
pub fn endless_job() -> Value {
    Pair::new(4000).request(
        json!({"method": "fast", "batch": 1, "first_batch": 1, "steps": 32, "random_seed": ENDLESS_SEED}),
    )
}

/// The `source` and `target` of each row.
pub fn pairs(rows: &[Value]) -> BTreeSet<(String, String)> {
    rows.iter().map(|row| (text(&row["source"]), text(&row["target"]))).collect()
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}
