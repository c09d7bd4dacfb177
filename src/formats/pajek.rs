//! Pajek networks: numbered vertices, then any number of sections of arcs, edges, lists or matrices.

use super::builder::{Builder, numbered};
use super::edge_data::EdgeData;
use super::edges::Way;
use super::error::{Result, malformed, quote};
use super::input::{after_keyword, lines};
use super::numbers::{is_infinite, is_missing, is_number, real, whole};
use crate::graph::NodeId;

/// The options that say how a vertex or a line is drawn.
const DRAWING: [&str; 26] = [
    "s_size", "x_fact", "y_fact", "phi", "r", "q", "bc", "bw", "lc", "la", "lr", "lphi", "fos", "font", "w",
    "c", "p", "s", "a", "ap", "lp", "h1", "h2", "a1", "k1", "k2",
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    #[default]
    Start,
    Vertices,
    Pairs(Way),
    Lists(Way),
    /// With the count of cells so far: a row may span lines.
    Matrix(usize),
    /// A project file's partition or vector, with the count of its values so far.
    Values(usize),
    Other,
}

#[derive(Default)]
struct Network {
    section: Section,
    /// The section's name: that of a relation, a partition or a vector.
    title: String,
    vertices: Option<usize>,
    /// In a two-mode network, how many vertices are of the first mode; else zero.
    first_mode: usize,
    listed: Vec<bool>,
    labelled: Vec<bool>,
    has_links: bool,
    has_spare_cells: bool,
    is_drawn: bool,
    unknown_section: Option<String>,
}

/// Whether `*Network` comes first, or `*Vertices` and a count after at most a few lines of text.
pub fn starts_document(text: &str) -> bool {
    let counts = |line| {
        after_keyword(line, "*vertices").is_some_and(|rest| rest.trim_start().starts_with(char::is_numeric))
    };
    let mut head = lines(text).filter(|line| !line.starts_with(['#', '%'])).take(8).enumerate();
    head.any(|(index, line)| counts(line) || (index == 0 && after_keyword(line, "*network").is_some()))
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let mut network = Network::default();
    for line in lines(text).filter(|line| !line.starts_with(['%', '#'])) {
        let read = match line.starts_with('*') {
            true => network.open_section(line, builder),
            false => network.read_line(line, builder),
        };
        read.map_err(|error| error.within(text, line))?;
    }
    network.close_section().map_err(|error| error.at_end(text))?;
    if !network.has_links {
        builder.warn("The file has no *Edges or *Arcs, so it may be cut short.");
    }
    if network.has_spare_cells {
        builder.warn("The matrix has more cells than the network has vertices for. They are not used.");
    }
    if network.is_drawn {
        builder.note("The vertices' places are not used, as they belong to a drawing.");
    }
    if let Some(line) = network.unknown_section {
        builder.warn(format!("Unknown sections are not used, such as {line}."));
    }
    // Among labelled vertices, one without a label keeps its number.
    if network.labelled.contains(&true) {
        for node in (0..network.labelled.len()).filter(|&node| !network.labelled[node]) {
            builder.attributes.set(node as NodeId, "label", &(node + 1).to_string());
        }
    }
    builder.name_nodes(&["label"], "number")
}

impl Network {
    fn open_section(&mut self, line: &str, builder: &mut Builder) -> Result<()> {
        self.close_section()?;
        let (keyword, rest) = line[1..].split_at(line[1..].find([' ', '\t', ':']).unwrap_or(line.len() - 1));
        let keyword = keyword.to_ascii_lowercase();
        if keyword == "vertices"
            && matches!(self.section, Section::Values(_) | Section::Other)
            && self.vertices.is_some()
        {
            return Ok(());
        }
        self.section = match (keyword.as_str(), self.vertices) {
            ("network" | "vertices", Some(_)) => {
                return Err(malformed("the file holds more than one network"));
            }
            ("vertices", None) => {
                let mut counts = rest.split_ascii_whitespace();
                let count = whole(counts.next().unwrap_or_default())?;
                builder.numbered_nodes("", 1, count)?;
                (self.vertices, self.listed, self.labelled) =
                    (Some(count), vec![false; count], vec![false; count]);
                self.first_mode = counts.next().and_then(|word| word.parse().ok()).unwrap_or(0).min(count);
                Section::Vertices
            }
            ("arcs" | "edges" | "arcslist" | "edgeslist" | "matrix", None) => {
                return Err(malformed("expected *Vertices"));
            }
            (_, None) => Section::Start,
            ("arcs", _) => Section::Pairs(Way::Directed),
            ("edges", _) => Section::Pairs(Way::Undirected),
            ("arcslist", _) => Section::Lists(Way::Directed),
            ("edgeslist", _) => Section::Lists(Way::Undirected),
            ("matrix", _) => Section::Matrix(0),
            ("partition" | "vector", _) => Section::Values(0),
            ("permutation" | "cluster" | "hierarchy", _) => Section::Other,
            _ => {
                self.unknown_section.get_or_insert_with(|| quote(line));
                Section::Other
            }
        };
        // `*Arcs :2 "inhibits"` is a relation, by its name or else its number.
        let title = match (self.section, rest.trim_ascii()) {
            (Section::Values(_), "") => &keyword,
            (Section::Values(_), name) => name.trim_matches('"'),
            (_, rest) => words(rest.strip_prefix(':').unwrap_or_default()).take(2).last().unwrap_or_default(),
        };
        self.title = title[..title.floor_char_boundary(256)].into();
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

    fn read_line(&mut self, line: &str, builder: &mut Builder) -> Result<()> {
        let count = self.vertices.unwrap_or(0);
        let (mut words, mut data) = (words(line).peekable(), EdgeData::default());
        // A line may start with its relation, as in `2: 1 3`.
        let relation = words.next_if(|word| word.ends_with(':')).map(|word| word.trim_end_matches(':'));
        if matches!(self.section, Section::Pairs(_) | Section::Lists(_) | Section::Matrix(_)) {
            builder.offer(&mut data, "relation", relation.unwrap_or(&self.title))?;
        }
        match self.section {
            Section::Vertices => self.read_vertex(line, builder),
            Section::Pairs(way) => {
                let mut end = || numbered(words.next().unwrap_or_default(), count);
                let ends = [end()?, end()?];
                // Drawing options and times may stand where the weight would.
                let is_option =
                    |word: &str| word.starts_with(|first: char| first.is_alphabetic() || first == '[');
                let weight = words.next_if(|word| !is_option(word) || is_infinite(word) || is_missing(word));
                builder.offer(&mut data, "weight", weight.unwrap_or_default())?;
                for (key, value) in options(words) {
                    builder.offer(&mut data, if key == "l" { "label" } else { key }, value)?;
                }
                builder.edge_with(ends, &data, way)
            }
            Section::Lists(way) => {
                let from = numbered(words.next().unwrap_or_default(), count)?;
                words.try_for_each(|to| {
                    builder.edge_with([from, numbered(to.trim_start_matches('-'), count)?], &data, way)
                })
            }
            Section::Matrix(cell) => self.read_cells(&words.collect::<Vec<_>>(), cell, &data, builder),
            Section::Values(node) if node < count => {
                builder.attributes.set(node as NodeId, &self.title, line);
                self.section = Section::Values(node + 1);
                Ok(())
            }
            Section::Start | Section::Values(_) | Section::Other => Ok(()),
        }
    }

    /// A number, a label, the place and shape in the drawing, and options, among which networkx puts attributes.
    fn read_vertex(&mut self, line: &str, builder: &mut Builder) -> Result<()> {
        let mut words = words(line);
        let node = numbered(words.next().unwrap_or_default(), self.listed.len())?;
        if std::mem::replace(&mut self.listed[node as usize], true) {
            return Err(malformed(format!("vertex {} is listed twice", node + 1)));
        }
        if line.matches('"').count() == 1 {
            return Err(malformed("a quote opens and never closes"));
        }
        let label = words.next().unwrap_or_default();
        self.labelled[node as usize] = !label.is_empty();
        builder.attributes.set(node, "label", label);
        let words: Vec<_> = words.take_while(|word| !word.starts_with('[')).collect();
        let (place, rest) = words.split_at(words.iter().take_while(|word| is_number(word)).count());
        self.is_drawn |= place.iter().any(|number| number.parse() != Ok(0.0));
        // Options come in pairs, so a word too many is the shape. networkx calls no shape an ellipse.
        let (shape, rest) = rest.split_at(rest.len() % 2);
        let shape = shape.iter().filter(|shape| **shape != "ellipse").map(|&shape| ("shape", shape));
        for (key, value) in shape.chain(options(rest.iter().copied())) {
            let title = match key {
                "label" => "own label",
                "ic" => "color",
                key => key,
            };
            builder.attributes.set(node, title, value);
        }
        Ok(())
    }

    fn read_cells(
        &mut self,
        words: &[&str],
        first: usize,
        data: &EdgeData,
        builder: &mut Builder,
    ) -> Result<()> {
        let [rows, columns] = self.matrix_shape();
        // A line holds one row or part of one, unless it holds them all.
        let room = if words.len() == rows * columns { words.len() } else { columns };
        let used = words.len().min(room).min(rows * columns - first);
        self.has_spare_cells |= used < words.len();
        self.section = Section::Matrix(first + used);
        builder.undirected_if_symmetric = true;
        for (cell, word) in (first..).zip(&words[..used]) {
            let ends = [cell / columns, self.first_mode + cell % columns].map(|end| end as NodeId);
            if !(ends[0] == ends[1] && is_infinite(word)) && real(word)?.is_some_and(|weight| weight != 0.0) {
                let mut data = data.clone();
                builder.offer(&mut data, "weight", word)?;
                builder.edge_with(ends, &data, Way::stated(self.first_mode == 0))?;
            }
        }
        Ok(())
    }

    fn matrix_shape(&self) -> [usize; 2] {
        let count = self.vertices.unwrap_or(0);
        if self.first_mode == 0 { [count, count] } else { [self.first_mode, count - self.first_mode] }
    }
}

/// Words, or the texts between quotes.
fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = rest.trim_ascii_start();
        let word;
        (word, rest) = match start.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => start.split_once([' ', '\t']).unwrap_or((start, "")),
        };
        (!start.is_empty()).then_some(word)
    })
}

/// The pairs of a key and a value that are not about the drawing. A list of times ends them.
fn options<'a>(words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let mut words = words.take_while(|word| !word.starts_with('['));
    let pairs = std::iter::from_fn(move || words.next().zip(words.next()));
    pairs.filter(|(key, _)| key.starts_with(char::is_alphabetic) && !DRAWING.contains(key))
}
