//! Finds which node of one graph is which node of another, from structure alone.
//!
//! [`align::align`] is the engine, and needs no server or database. Its graphs come from pairs of
//! names, or from a file's bytes through [`formats::read_graph`]. The default feature `server` only
//! builds the `iteralign` binary, so a library user sets `default-features = false`.
//!
//! ```
//! use iteralign::align::{Knowledge, Options, Unobserved, align};
//! use iteralign::graph::Graph;
//!
//! // A triangle with a short tail and a long one, under two sets of names.
//! let source =
//!     Graph::from_pairs([("a", "b"), ("b", "c"), ("c", "a"), ("b", "d"), ("c", "e"), ("e", "f")]);
//! let target =
//!     Graph::from_pairs([("z", "y"), ("y", "x"), ("x", "z"), ("y", "w"), ("x", "v"), ("v", "u")]);
//!
//! let alignment = align(&source, &target, &Options::default(), &Knowledge::default(), &Unobserved)?;
//! let names = |(node, partner)| (source.names().get(node), target.names().get(partner));
//! let matches: Vec<_> = alignment.matches().map(names).collect();
//! assert_eq!(matches, [("a", "z"), ("b", "y"), ("c", "x"), ("d", "w"), ("e", "v"), ("f", "u")]);
//! assert_eq!(alignment.summary.edge_correctness, 1.0);
//! # Ok::<(), iteralign::align::Error>(())
//! ```

pub mod align;
pub mod formats;
pub mod graph;
