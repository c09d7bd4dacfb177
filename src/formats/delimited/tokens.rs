//! The ends of edges while several threads read one list.
//!
//! A name that is a small whole number, with no leading zero, is its own token, and needs no table.
//! Any other gets [`TEXT`] plus its place in the thread's own table. [`join`] turns both into nodes.

use std::borrow::Cow;

use crate::formats::builder::Builder;
use crate::formats::edges::Edges;
use crate::formats::error::Result;
use crate::formats::interner::Interner;
use crate::graph::{Names, NodeId, map_shares};

const TEXT: u32 = 1 << 31;

/// The edges of one stretch of the text.
pub struct Tokens<'a> {
    pub edges: Edges,
    /// Numbers below this are their own token. It grows with the file, as does the bitmap in `join`.
    pub number_bound: u32,
    table: Interner,
    /// Names that wait for a full batch, and the ends that wait for them.
    waiting: Vec<Cow<'a, str>>,
    places: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(text_bytes: usize) -> Self {
        let (edges, table, waiting, places) = Default::default();
        Self {
            edges,
            number_bound: text_bytes.saturating_mul(16).min(100_000_000) as u32,
            table,
            waiting,
            places,
        }
    }

    pub fn text_names(&self) -> &Names {
        self.table.names()
    }

    /// Names one end of the last edge.
    #[inline]
    pub fn set_end(&mut self, end: usize, name: Cow<'a, str>) {
        let place = 2 * (self.edges.ends.len() - 1) + end;
        if let Some(number) = plain_number(name.as_bytes()).filter(|&number| number < self.number_bound) {
            self.edges.ends.as_flattened_mut()[place] = number;
            return;
        }
        self.waiting.push(name);
        self.places.push(place);
        if self.waiting.len() == Interner::BATCH {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let ends = self.edges.ends.as_flattened_mut();
        self.table.intern_batch(&self.waiting, |index, node| ends[self.places[index]] = TEXT | node);
        self.waiting.clear();
        self.places.clear();
    }
}

/// Hands the builder the edges of all stretches, with their nodes numbered together.
pub fn join(mut stretches: Vec<Tokens>, builder: &mut Builder) -> Result<()> {
    builder.limits.check_edges(stretches.iter().map(|stretch| stretch.edges.ends.len()).sum())?;
    let numbers = NumberSet::of(&stretches);
    let mut table = std::mem::take(&mut stretches[0].table);
    let mut places = vec![None];
    for stretch in &mut stretches[1..] {
        places.push(Some(table.intern_all(std::mem::take(&mut stretch.table).names())));
    }
    builder.limits.check_nodes(numbers.count as usize + table.names().len())?;

    let renumbered = map_shares(stretches.into_iter().zip(places).collect(), |(mut stretch, places)| {
        for end in stretch.edges.ends.as_flattened_mut() {
            *end = match (*end & TEXT, &places) {
                (0, _) => numbers.rank(*end),
                (_, None) => numbers.count + (*end ^ TEXT),
                (_, Some(places)) => numbers.count + places[(*end ^ TEXT) as usize],
            };
        }
        stretch.edges
    });
    renumbered.into_iter().for_each(|edges| builder.edges.append(edges));
    let mut names = numbers.names();
    for name in table.names().iter() {
        names.push(name);
    }
    builder.names = Some(names);
    Ok(())
}

#[inline]
fn plain_number(name: &[u8]) -> Option<u32> {
    match name {
        [b'0'] => Some(0),
        [b'1'..=b'9', ..] if name.len() <= 8 => name
            .iter()
            .try_fold(0, |high, byte| byte.is_ascii_digit().then(|| high * 10 + u32::from(byte - b'0'))),
        _ => None,
    }
}

/// The numbers that occur as names: a bit for each, and how many come before each word of bits.
struct NumberSet {
    words: Vec<(u64, NodeId)>,
    count: NodeId,
}

impl NumberSet {
    fn of(stretches: &[Tokens]) -> Self {
        let bitmaps = map_shares(stretches.iter().collect(), |stretch| {
            let mut bits = Vec::<u64>::new();
            for &number in stretch.edges.ends.as_flattened().iter().filter(|&end| end & TEXT == 0) {
                let word = number as usize / 64;
                if word >= bits.len() {
                    bits.resize(word + 1, 0);
                }
                bits[word] |= 1 << (number % 64);
            }
            bits
        });
        let mut set = Self { words: Vec::new(), count: 0 };
        for word in 0..bitmaps.iter().map(Vec::len).max().unwrap_or(0) {
            let bits = bitmaps.iter().filter_map(|bits| bits.get(word)).fold(0, |all, bits| all | bits);
            set.words.push((bits, set.count));
            set.count += bits.count_ones();
        }
        set
    }

    #[inline]
    fn rank(&self, number: u32) -> NodeId {
        let (bits, before) = self.words[number as usize / 64];
        before + if bits == u64::MAX { number % 64 } else { (bits & ((1 << (number % 64)) - 1)).count_ones() }
    }

    fn names(&self) -> Names {
        let mut names = Names::default();
        for (word, &(mut bits, _)) in self.words.iter().enumerate() {
            while bits != 0 {
                names.push(itoa::Buffer::new().format(word as u32 * 64 + bits.trailing_zeros()));
                bits &= bits - 1;
            }
        }
        names
    }
}
