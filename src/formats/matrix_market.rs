//! Matrix Market: a banner, a size line, then entries by coordinate or column by column.

use super::builder::{Builder, numbered};
use super::edges::Way;
use super::error::{Result, malformed, quote};
use super::input::lines;
use super::numbers::{is_infinite, real, whole};
use crate::graph::NodeId;

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Banner {
    dense: bool,
    /// How many numbers make a value: none for a pattern, two for a complex number.
    parts: usize,
    symmetry: Symmetry,
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let first = lines(text).next().unwrap_or(text);
    let banner = banner(first).map_err(|error| error.within(text, first))?;
    let mut lines = lines(text).filter(|line| !line.starts_with('%'));
    let size = lines.next().ok_or_else(|| malformed("the file ends before its size line").at_end(text))?;
    let mut matrix = Matrix::sized(size, banner, builder).map_err(|error| error.within(text, size))?;
    let mut found = 0;
    for line in lines {
        found += 1;
        if found > matrix.entries {
            let message = format!("there are more entries than the {} declared", matrix.entries);
            return Err(malformed(message).within(text, line));
        }
        matrix.add(line, builder).map_err(|error| error.within(text, line))?;
    }
    if found < matrix.entries {
        return Err(
            malformed(format!("the file ends after {found} of {} entries", matrix.entries)).at_end(text)
        );
    }
    if !matrix.banner.dense {
        builder.edges.sum_repeats();
    }
    if matrix.has_spare_values {
        builder.warn("The banner says pattern, so the values after the coordinates are not used.");
    }
    if matrix.banner.parts == 2 {
        builder.note("The weight of a complex entry is its modulus.");
    }
    Ok(())
}

fn banner(line: &str) -> Result<Banner> {
    let words: Vec<_> =
        line.trim_start_matches('%').split_ascii_whitespace().take(5).map(str::to_ascii_lowercase).collect();
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let ["matrixmarket", "matrix", storage @ ("coordinate" | "array"), field, symmetry] = words[..] else {
        return Err(malformed("expected a banner such as %%MatrixMarket matrix coordinate real general"));
    };
    let parts = match field {
        "pattern" if storage == "coordinate" => 0,
        "real" | "double" | "integer" | "unsigned-integer" => 1,
        "complex" => 2,
        _ => return Err(malformed(format!("unknown kind of value {}", quote(field)))),
    };
    let symmetry = match symmetry {
        "general" => Symmetry::General,
        "symmetric" | "hermitian" => Symmetry::Symmetric,
        "skew-symmetric" => Symmetry::Skew,
        _ => return Err(malformed(format!("unknown symmetry {}", quote(symmetry)))),
    };
    Ok(Banner { dense: storage == "array", parts, symmetry })
}

struct Matrix {
    banner: Banner,
    rows: usize,
    columns: usize,
    entries: usize,
    first_column: NodeId,
    /// The row and column of a dense matrix's next entry.
    next: [NodeId; 2],
    has_spare_values: bool,
}

impl Matrix {
    fn sized(line: &str, banner: Banner, builder: &mut Builder) -> Result<Self> {
        let sizes = line.split_ascii_whitespace().take(4).map(whole).collect::<Result<Vec<_>>>()?;
        let (rows, columns, listed) = match (banner.dense, &sizes[..]) {
            (false, &[rows, columns, entries]) => (rows, columns, Some(entries)),
            (true, &[rows, columns]) => (rows, columns, None),
            _ => return Err(malformed("expected the counts of rows, columns and, unless dense, entries")),
        };
        if banner.symmetry != Symmetry::General && rows != columns {
            return Err(malformed("a symmetric matrix must be square"));
        }
        let first_column = builder.matrix_nodes(rows, columns, 1)?;
        let entries = listed.unwrap_or(match banner.symmetry {
            Symmetry::General => rows * columns,
            Symmetry::Symmetric => rows * (rows + 1) / 2,
            Symmetry::Skew => rows * rows.saturating_sub(1) / 2,
        });
        let next = [NodeId::from(banner.symmetry == Symmetry::Skew), 0];
        Ok(Self { banner, rows, columns, entries, first_column, next, has_spare_values: false })
    }

    fn add(&mut self, line: &str, builder: &mut Builder) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        let mut word = || words.next().ok_or_else(|| malformed("this entry is cut short"));
        let [row, column] = match self.banner.dense {
            true => self.advance(),
            false => [numbered(word()?, self.rows)?, numbered(word()?, self.columns)?],
        };
        let is_loop = row == column && self.first_column == 0;
        let mut part = || {
            let word = word()?;
            real(word)
                .map(Option::unwrap_or_default)
                .or_else(|error| if is_loop && is_infinite(word) { Ok(0.0) } else { Err(error) })
        };
        let weight = match self.banner.parts {
            0 => None,
            1 => Some(part()?),
            _ => Some(part()?.hypot(part()?).min(f32::MAX)),
        };
        match words.next() {
            Some(_) if self.banner.parts == 0 => self.has_spare_values = true,
            Some(_) => return Err(malformed("this entry has more numbers than the banner allows")),
            None => {}
        }
        let ends = [row, self.first_column + column];
        match self.banner.symmetry {
            _ if weight == Some(0.0) => Ok(()),
            Symmetry::General if self.first_column > 0 => builder.edge(ends, weight, Way::Unstated),
            Symmetry::General => builder.edge(ends, weight, Way::Directed),
            Symmetry::Skew if self.banner.parts == 1 => {
                builder.edge(ends, weight, Way::Directed)?;
                builder.edge([column, row], weight.map(|weight| -weight), Way::Directed)
            }
            Symmetry::Symmetric | Symmetry::Skew => builder.edge(ends, weight, Way::Undirected),
        }
    }

    /// Steps down the columns, or down their parts below the diagonal.
    fn advance(&mut self) -> [NodeId; 2] {
        let [row, column] = self.next;
        self.next = match self.banner.symmetry {
            _ if row as usize + 1 < self.rows => [row + 1, column],
            Symmetry::General => [0, column + 1],
            Symmetry::Symmetric => [column + 1, column + 1],
            Symmetry::Skew => [column + 2, column + 1],
        };
        [row, column]
    }
}
