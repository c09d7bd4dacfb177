//! Splitting the reading of one graph among threads.

use rayon::prelude::*;

/// How many shares to make of work that is worth `worthwhile` threads. Each share keeps its own
/// per-node table, so more than a few would cost more memory than they save time.
pub fn share_count(worthwhile: usize) -> usize {
    if worthwhile < 2 { 1 } else { worthwhile.min(rayon::current_num_threads()).min(4) }
}

/// Works on each share. A single one stays on this thread, so a small file never waits for the pool.
pub fn map_shares<S: Send, R: Send>(shares: Vec<S>, work: impl Fn(S) -> R + Send + Sync) -> Vec<R> {
    match shares.len() {
        ..2 => shares.into_iter().map(work).collect(),
        _ => shares.into_par_iter().map(work).collect(),
    }
}
