//! A job's results as rows in the user's names. Each list can be resumed from any row, so a page
//! or a piece of a download costs no more at the end of a million rows than at the start.

mod diff;
mod doubts;
mod nodes;

pub use diff::{Change, Diff};
pub use doubts::{Ambiguities, Questions, SuspectSeeds, Types};
pub use nodes::{Anchors, Candidates, Interchangeable, MatchFilter, Matches, Unmatched};

use std::ops::ControlFlow;

use super::Aligned;
use super::download::{Download, FileFormat, download};
use crate::formats::export::Cell;
use crate::graph::{NO_NODE, NodeId};

pub const SIDES: [&str; 2] = ["source", "target"];

/// Takes a row and its position, and says whether to go on.
pub type Emit<'a> = dyn FnMut(u64, &[Cell]) -> ControlFlow<()> + 'a;

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    Integer,
    Number,
}

pub type Column = (&'static str, Kind);

pub trait Rows: Send + 'static {
    /// The last part of the list's route, and the name of its file.
    const NAME: &str;
    const COLUMNS: &[Column];

    /// Emits the rows at position `from` and after. Positions ascend, with gaps.
    fn scan(&self, from: u64, emit: &mut Emit) -> ControlFlow<()>;

    fn names() -> Vec<&'static str> {
        Self::COLUMNS.iter().map(|column| column.0).collect()
    }

    /// Hands rows to `take` for as long as it asks for more, and returns the position of the next
    /// row, if there is one.
    fn page(&self, from: u64, mut take: impl FnMut(&[Cell]) -> bool) -> Option<u64> {
        let (mut next, mut has_room) = (None, true);
        let _ = self.scan(from, &mut |position, cells| {
            if !has_room {
                next = Some(position);
                return ControlFlow::Break(());
            }
            has_room = take(cells);
            ControlFlow::Continue(())
        });
        next
    }
}

/// Every list of a result, for callers that write them whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Matches,
    Unmatched,
    Candidates,
    Interchangeable,
    Diff,
    Questions,
    Ambiguities,
    SuspectSeeds,
    Types,
}

impl List {
    pub const ALL: [Self; 9] = [
        Self::Matches,
        Self::Unmatched,
        Self::Candidates,
        Self::Interchangeable,
        Self::Diff,
        Self::Questions,
        Self::Ambiguities,
        Self::SuspectSeeds,
        Self::Types,
    ];

    pub fn name(self) -> &'static str {
        self.heading().0
    }

    pub fn columns(self) -> Vec<&'static str> {
        self.heading().1
    }

    fn heading(self) -> (&'static str, Vec<&'static str>) {
        fn of<R: Rows>() -> (&'static str, Vec<&'static str>) {
            (R::NAME, R::names())
        }
        match self {
            Self::Matches => of::<Matches>(),
            Self::Unmatched => of::<Unmatched>(),
            Self::Candidates => of::<Candidates>(),
            Self::Interchangeable => of::<Interchangeable>(),
            Self::Diff => of::<Diff>(),
            Self::Questions => of::<Questions>(),
            Self::Ambiguities => of::<Ambiguities>(),
            Self::SuspectSeeds => of::<SuspectSeeds>(),
            Self::Types => of::<Types>(),
        }
    }

    pub fn download(self, aligned: &Aligned, format: FileFormat) -> Download {
        let aligned = aligned.clone();
        match self {
            Self::Matches => download(Matches(aligned, MatchFilter::default()), format),
            Self::Unmatched => download(Unmatched(aligned, None, None), format),
            Self::Candidates => download(Candidates(aligned, None), format),
            Self::Interchangeable => download(Interchangeable(aligned, None), format),
            Self::Diff => download(Diff::new(aligned, None, None), format),
            Self::Questions => download(Questions(aligned), format),
            Self::Ambiguities => download(Ambiguities(aligned, None), format),
            Self::SuspectSeeds => download(SuspectSeeds(aligned), format),
            Self::Types => download(Types(aligned), format),
        }
    }
}

impl Aligned {
    fn cell(&self, side: usize, node: NodeId) -> Cell<'_> {
        if node == NO_NODE { Cell::Null } else { Cell::Text(self.name(side, node)) }
    }
}
