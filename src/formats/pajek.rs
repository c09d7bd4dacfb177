//! Pajek networks: numbered vertices, then any number of sections of arcs, edges, lists or matrices.

use super::builder::{Builder, Way, numbered};
use super::error::{Result, malformed, quote};
use super::input::lines;
use super::numbers::{real, whole};
use crate::graph::NodeId;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Start,
    Vertices,
    Pairs(Way),
    Lists(Way),
    /// With the count of cells so far: a row may span lines.
    Matrix(usize),
    /// A project file's partitions and vectors, which say nothing of the network.
    Other,
}

struct Network<'a> {
    section: Section,
    vertices: Option<usize>,
    /// In a two-mode network, how many vertices are of the first mode; else zero.
    first_mode: usize,
    labels: Vec<Option<&'a str>>,
    has_links: bool,
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut network = Network {
        section: Section::Start,
        vertices: None,
        first_mode: 0,
        labels: Vec::new(),
        has_links: false,
    };
    for line in lines(text).filter(|line| !line.starts_with(['%', '#'])) {
        let read = match line.starts_with('*') {
            true => network.open_section(line, builder),
            false => network.read_line(line, builder),
        };
        read.map_err(|error| error.within(text, line))?;
    }
    network.close_section().map_err(|error| error.at_end(text))?;
    if !network.has_links {
        return Err(malformed("the file ends before any *Edges or *Arcs").at_end(text));
    }
    // A vertex without a label keeps its number.
    let numbers = builder.names.clone().filter(|_| !network.labels.is_empty()).unwrap_or_default();
    let label = |(node, number)| network.labels.get(node).copied().flatten().or(Some(number));
    let labels: Vec<_> = numbers.iter().enumerate().map(label).collect();
    if !builder.rename(&labels, "label") {
        builder.note("Nodes are named by their number.");
    }
    Ok(())
}

impl<'a> Network<'a> {
    fn open_section(&mut self, line: &str, builder: &mut Builder) -> Result<()> {
        self.close_section()?;
        let mut words = line[1..].split([' ', '\t', ':']).filter(|word| !word.is_empty());
        let keyword = words.next().unwrap_or_default().to_ascii_lowercase();
        self.section = match (keyword.as_str(), self.vertices) {
            ("partition" | "vector" | "permutation" | "cluster" | "hierarchy", _) => Section::Other,
            ("vertices", _) if self.section == Section::Other => Section::Other,
            ("network", None) => Section::Start,
            ("network" | "vertices", Some(_)) => {
                return Err(malformed("the file holds more than one network"));
            }
            ("vertices", None) => {
                let count = whole(words.next().unwrap_or_default())?;
                builder.numbered_nodes("", 1, count)?;
                self.vertices = Some(count);
                self.first_mode = words.next().and_then(|word| word.parse().ok()).unwrap_or(0).min(count);
                Section::Vertices
            }
            (_, None) => return Err(malformed("expected *Vertices")),
            ("arcs", _) => Section::Pairs(Way::Directed),
            ("edges", _) => Section::Pairs(Way::Undirected),
            ("arcslist", _) => Section::Lists(Way::Directed),
            ("edgeslist", _) => Section::Lists(Way::Undirected),
            ("matrix", _) => Section::Matrix(0),
            _ => return Err(malformed(format!("unknown section {}", quote(line)))),
        };
        self.has_links |= matches!(self.section, Section::Pairs(_) | Section::Lists(_) | Section::Matrix(_));
        Ok(())
    }

    fn close_section(&self) -> Result<()> {
        let [rows, columns] = self.matrix_shape();
        match self.section {
            Section::Matrix(cells) if cells < rows * columns => {
                Err(malformed(format!("the matrix ends after {cells} of its {rows} by {columns} cells")))
            }
            _ => Ok(()),
        }
    }

    fn read_line(&mut self, line: &'a str, builder: &mut Builder) -> Result<()> {
        let count = self.vertices.unwrap_or(0);
        let mut words = line.split_ascii_whitespace().peekable();
        // A line may start with its relation, as in `2: 1 3`.
        words.next_if(|word| word.ends_with(':'));
        match self.section {
            Section::Start => Err(malformed("expected *Vertices")),
            Section::Vertices => self.read_vertex(line),
            Section::Pairs(way) => {
                let mut end = || numbered(words.next().unwrap_or_default(), count);
                let ends = [end()?, end()?];
                // Drawing options and times may stand where the weight would.
                let weight = words
                    .next()
                    .filter(|word| !word.starts_with(|first: char| first.is_alphabetic() || first == '['));
                builder.edge(ends, weight.map(real).transpose()?, way)
            }
            Section::Lists(way) => {
                let from = numbered(words.next().unwrap_or_default(), count)?;
                words.try_for_each(|to| {
                    builder.edge([from, numbered(to.trim_start_matches('-'), count)?], None, way)
                })
            }
            Section::Matrix(_) => words.try_for_each(|word| self.read_cell(word, builder)),
            Section::Other => Ok(()),
        }
    }

    fn read_vertex(&mut self, line: &'a str) -> Result<()> {
        let (number, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let node = numbered(number, self.vertices.unwrap_or(0))? as usize;
        let label = match rest.trim_ascii_start().strip_prefix('"') {
            Some(quoted) => {
                Some(quoted.split_once('"').ok_or_else(|| malformed("a quote opens and never closes"))?.0)
            }
            None => rest.split_ascii_whitespace().next(),
        };
        self.labels.resize(self.labels.len().max(node + 1), None);
        match std::mem::replace(&mut self.labels[node], label) {
            Some(_) => Err(malformed(format!("vertex {} is listed twice", node + 1))),
            None => Ok(()),
        }
    }

    fn read_cell(&mut self, word: &str, builder: &mut Builder) -> Result<()> {
        let [rows, columns] = self.matrix_shape();
        let cell = match self.section {
            Section::Matrix(cell) if cell < rows * columns => cell,
            _ => return Err(malformed(format!("the matrix has more than its {rows} by {columns} cells"))),
        };
        self.section = Section::Matrix(cell + 1);
        builder.undirected_if_symmetric = true;
        let ends = [cell / columns, self.first_mode + cell % columns].map(|end| end as NodeId);
        match real(word)? {
            0.0 => Ok(()),
            weight => builder.edge(ends, Some(weight), Way::stated(self.first_mode == 0)),
        }
    }

    fn matrix_shape(&self) -> [usize; 2] {
        let count = self.vertices.unwrap_or(0);
        if self.first_mode == 0 { [count, count] } else { [self.first_mode, count - self.first_mode] }
    }
}
