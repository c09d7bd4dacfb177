//! Seeded graphs of many kinds.

use std::collections::BTreeSet;

use fastrand::Rng;

pub type Edges = Vec<[u32; 2]>;

pub fn node_count(edges: &Edges) -> usize {
    edges.iter().flatten().max().map_or(0, |&last| last as usize + 1)
}

pub fn draw(key: (usize, usize, usize)) -> f32 {
    Rng::with_seed(Rng::with_seed((key.0 * 1_000_003 + key.1 * 101 + key.2) as u64).u64(..)).f32()
}

pub fn uniform(nodes: u32, edges: usize, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    (0..edges).map(|_| [rng.u32(..nodes), rng.u32(..nodes)]).collect()
}

/// Each new node links to the ends of random earlier edges, which makes hubs.
pub fn with_hubs(nodes: u32, links: usize, seed: u64) -> Edges {
    let (mut rng, mut edges) = (Rng::with_seed(seed), vec![[0, 1]]);
    for node in 2..nodes {
        let earlier = edges.len();
        (0..links).for_each(|_| edges.push([node, edges[rng.usize(..earlier)][rng.usize(..2)]]));
    }
    edges
}

pub fn tree(nodes: u32, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    (1..nodes).map(|node| [node, rng.u32(..node)]).collect()
}

/// Random points of a square, linked when near.
pub fn mesh(nodes: usize, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    let points: Vec<[f32; 2]> = (0..nodes).map(|_| [rng.f32(), rng.f32()]).collect();
    let is_near = |a: usize, b: usize| {
        (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]).powi(2) < 3.0 / nodes as f32
    };
    (0..nodes)
        .flat_map(|a| (0..a).filter(move |&b| is_near(a, b)).map(move |b| [a as u32, b as u32]))
        .collect()
}

pub fn grid(side: u32) -> Edges {
    let right = (0..side * side).filter(|node| node % side + 1 < side).map(|node| [node, node + 1]);
    right.chain((0..side * (side - 1)).map(|node| [node, node + side])).collect()
}

pub fn clique(nodes: u32) -> Edges {
    (0..nodes).flat_map(|a| (0..a).map(move |b| [a, b])).collect()
}

pub fn path(nodes: u32) -> Edges {
    (1..nodes).map(|node| [node - 1, node]).collect()
}

pub fn star(leaves: u32) -> Edges {
    (1..=leaves).map(|leaf| [0, leaf]).collect()
}

pub fn side_by_side(parts: impl IntoIterator<Item = Edges>) -> Edges {
    parts.into_iter().fold(Vec::new(), |mut all, part| {
        let offset = node_count(&all) as u32;
        all.extend(part.iter().map(|edge| edge.map(|end| end + offset)));
        all
    })
}

/// A ring in which each node links to the next four, with one link in ten led elsewhere.
pub fn small_world(nodes: u32, seed: u64) -> Edges {
    let mut rng = Rng::with_seed(seed);
    let links = (0..nodes).flat_map(|node| (1..=4).map(move |step| [node, (node + step) % nodes]));
    links.map(|link| if rng.f32() < 0.1 { [link[0], rng.u32(..nodes)] } else { link }).collect()
}

/// A graph beside its mirror image, with a few nodes linked to their own images.
pub fn mirrored(half: &Edges) -> Edges {
    let bridges = (1..4).map(|node| [node, node + node_count(half) as u32]).collect();
    [side_by_side([half.clone(), half.clone()]), bridges].concat()
}

/// Rings through all nodes in random orders, no two of which share an edge.
pub fn regular(nodes: u32, rings: usize) -> Edges {
    let (mut rng, mut edges) = (Rng::with_seed(1), BTreeSet::new());
    while edges.len() < rings * nodes as usize {
        let mut order: Vec<u32> = (0..nodes).collect();
        rng.shuffle(&mut order);
        let links = order.iter().zip(order.iter().cycle().skip(1)).map(|(&a, &b)| [a.min(b), a.max(b)]);
        if links.clone().all(|link| !edges.contains(&link)) {
            edges.extend(links);
        }
    }
    edges.into_iter().collect()
}
