//! Which of an edge's attributes are its weight and its type.

use foldhash::{HashMap, HashSet};

use super::Hints;
use super::columns::{self, plain};
use super::edges::{Way, append_at};
use super::error::{Result, malformed, quote, quote_some};
use super::interner::Interner;
use super::numbers::{is_missing, real};
use crate::graph::EdgeTypes;

/// The usual names of a weight in a graph file, the better first. Only the first has to hold a number.
const WEIGHTS: &str = "weight value";

/// With fewer edges than this, each may well have a type of its own.
const TELLING_EDGES: usize = 20;

/// What one edge's attributes have said so far.
#[derive(Clone, Default)]
pub struct EdgeData {
    /// With its rank.
    weight: Option<(usize, f32)>,
    /// Each a column and a type in it.
    pub kinds: Vec<(usize, u32)>,
    pub way: Option<Way>,
}

#[derive(Clone, Copy)]
enum Role {
    Weight { rank: usize },
    Type { column: usize },
    Unused,
}

impl EdgeData {
    /// Of several weights under one name, as over time, the largest counts.
    pub fn offer(
        &mut self,
        attribute: &str,
        text: &str,
        types: &mut TypeColumns,
        hints: &Hints,
    ) -> Result<()> {
        let text = text.trim_ascii();
        if is_missing(text) {
            return Ok(());
        }
        match types.role(attribute, hints) {
            Role::Weight { rank } => match real(text) {
                Ok(Some(value)) if self.weight.is_none_or(|best| (rank, -value) < (best.0, -best.1)) => {
                    self.weight = Some((rank, value));
                }
                Err(error) if rank == 0 => return Err(error.about("weight_column")),
                _ => {}
            },
            Role::Type { column } => self.offer_type(column, text, types),
            Role::Unused => {}
        }
        Ok(())
    }

    #[inline]
    pub fn offer_type(&mut self, column: usize, text: &str, types: &mut TypeColumns) {
        let held = &mut types.columns[column];
        match Way::from_word(text).filter(|_| held.may_hold_ways) {
            None if is_missing(text) => {}
            None => self.kinds.push((column, held.names.intern(text))),
            way => self.way = way,
        }
    }

    /// Fills in what the edge left unsaid.
    pub fn or(mut self, defaults: &Self) -> Self {
        self.weight = self.weight.or(defaults.weight);
        self.kinds.splice(..0, defaults.kinds.iter().take(64).copied());
        self
    }

    /// Starts another edge.
    #[inline]
    pub fn reset(&mut self, weight: Option<f32>) {
        (self.weight, self.way) = (weight.map(|weight| (0, weight)), None);
        self.kinds.clear();
    }

    #[inline]
    pub fn weight(&self) -> Option<f32> {
        self.weight.map(|(_, value)| value)
    }
}

/// Every column or attribute that may hold the types. Only the whole file shows which of them varies.
#[derive(Default)]
pub struct TypeColumns {
    columns: Vec<TypeColumn>,
    roles: HashMap<String, Role>,
    unused: Vec<String>,
}

struct TypeColumn {
    /// The lower, the more its title says that it holds types.
    rank: usize,
    title: String,
    /// Gephi's `Type` is `Directed` or `Undirected`.
    may_hold_ways: bool,
    /// The first is the empty name, for edges that have no type.
    names: Interner,
    kinds: Vec<u32>,
}

impl TypeColumns {
    /// The position of the column of this rank, which is added if it is new.
    pub fn column(&mut self, rank: usize, title: &str) -> usize {
        self.columns.iter().position(|column| column.rank == rank).unwrap_or_else(|| {
            let mut names = Interner::default();
            names.intern("");
            let may_hold_ways = title.eq_ignore_ascii_case("type");
            self.columns.push(TypeColumn {
                rank,
                title: title.into(),
                may_hold_ways,
                names,
                kinds: Vec::new(),
            });
            self.columns.len() - 1
        })
    }

    /// The types in the first column, with the empty name.
    pub fn first(&self) -> Option<&Interner> {
        self.columns.first().map(|column| &column.names)
    }

    #[inline]
    pub fn set(&mut self, column: usize, edge: usize, kind: u32) {
        let kinds = &mut self.columns[column].kinds;
        kinds.resize(edge, 0);
        kinds.push(kind);
    }

    #[inline]
    pub fn set_name(&mut self, column: usize, edge: usize, name: &str) {
        let kind = self.columns[column].names.intern(name);
        self.set(column, edge, kind);
    }

    /// Adds the types of the edges from `start` on.
    pub fn append(&mut self, start: usize, other: Self) {
        self.unused.extend(other.unused);
        for mut theirs in other.columns {
            let column = self.column(theirs.rank, &theirs.title);
            let ours = &mut self.columns[column];
            let places = ours.names.intern_all(theirs.names.names());
            theirs.kinds.iter_mut().for_each(|kind| *kind = places[*kind as usize]);
            append_at(&mut ours.kinds, start, 0, &theirs.kinds);
        }
    }

    fn role(&mut self, attribute: &str, hints: &Hints) -> Role {
        const MOST_REMEMBERED: usize = 1000;
        if let Some(&role) = self.roles.get(attribute) {
            return role;
        }
        let name = plain(attribute);
        let rank = |hint: Option<&str>, usual: &str| match hint {
            Some(hint) => (plain(hint) == name).then_some(0),
            None => columns::rank(usual, &name),
        };
        let role = match (rank(hints.weight(), WEIGHTS), rank(hints.kind(), columns::TYPE_NAMES)) {
            (weight, Some(rank)) if hints.kind().is_some() || weight.is_none() => {
                Role::Type { column: self.column(rank, attribute) }
            }
            (Some(rank), _) if !hints.refuses_weights() => Role::Weight { rank },
            _ => Role::Unused,
        };
        if self.roles.len() < MOST_REMEMBERED {
            self.roles.insert(attribute.into(), role);
            if matches!(role, Role::Unused) && columns::rank("weight value name", &name).is_none() {
                self.leave_unused(attribute);
            }
        }
        role
    }

    /// The best column that tells edges apart, but not each from every other, as ids and remarks do.
    pub fn choose(
        mut self,
        edges: usize,
        hints: &Hints,
        notes: &mut Vec<String>,
        warnings: &mut Vec<String>,
    ) -> Result<Option<EdgeTypes>> {
        self.columns.retain(|column| !column.kinds.is_empty() && !hints.refuses_types());
        if let Some(name) = hints.kind().filter(|_| self.columns.is_empty()) {
            return Err(malformed(format!("no edge has a type under {}", quote(name))).about("type_column"));
        }
        self.columns.sort_by_key(|column| column.rank);
        let mut chosen = None;
        for TypeColumn { title, names, mut kinds, .. } in self.columns {
            kinds.resize(edges, 0);
            let unused_names = usize::from(!kinds.contains(&0));
            let count = names.names().len() - unused_names;
            if kinds.iter().all(|&kind| kind == kinds[0]) {
                continue;
            }
            if chosen.is_some()
                || (hints.kind().is_none() && edges >= TELLING_EDGES && 10 * count > 9 * edges)
            {
                self.unused.push(title);
                continue;
            }
            notes.push(format!("Edges have {count} types, from {}.", quote(&title)));
            kinds.iter_mut().for_each(|kind| *kind -= unused_names as u32);
            chosen = Some(EdgeTypes { names: names.names().iter().skip(unused_names).collect(), kinds });
        }
        let mut seen = HashSet::default();
        self.unused.retain(|title| seen.insert(title.clone()));
        warnings.extend(unused_warning(&self.unused));
        Ok(chosen)
    }

    pub fn leave_unused(&mut self, title: &str) {
        self.unused.extend((!columns::is_bookkeeping(title)).then(|| title.into()));
    }
}

fn unused_warning(titles: &[String]) -> Option<String> {
    (!titles.is_empty()).then(|| {
        let titles = quote_some(titles);
        format!("Some data on the edges is not used: {titles}. To use it, set weight_column or type_column.")
    })
}
