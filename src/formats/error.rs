//! Why a file was refused.

pub(super) type Result<T, E = ReadError> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    Malformed,
    /// The file has several readings, and `field` names the hint that settles it.
    Ambiguous,
    /// A table names a node that its graph lacks.
    UnknownNode,
    /// Two rows of a table cannot both hold.
    Contradiction,
    /// Past [`super::Limits::bytes`].
    TooLarge,
    /// Past any other limit.
    OverLimit,
}

#[derive(Clone, Debug, thiserror::Error)]
#[error("{}{message}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct ReadError {
    pub fault: Fault,
    pub message: String,
    /// From 1. For inline JSON rows and for Parquet, the row's number.
    pub line: Option<u64>,
    /// The hint that is at fault or would help.
    pub field: Option<&'static str>,
    /// The byte of the text that is blamed.
    pub(super) offset: Option<usize>,
}

impl ReadError {
    #[cold]
    pub fn new(fault: Fault, message: impl Into<String>) -> Self {
        Self { fault, message: message.into(), line: None, field: None, offset: None }
    }

    /// Blames the line that holds byte `offset`, unless one is blamed already. Lines are counted
    /// only here, so that no reader pays for them while all is well.
    #[cold]
    pub(super) fn at(self, text: impl AsRef<[u8]>, offset: usize) -> Self {
        let text = text.as_ref();
        let before = &text[..offset.min(text.len())];
        let ends = memchr::memchr2_iter(b'\n', b'\r', before)
            .filter(|&end| text[end] == b'\n' || text.get(end + 1) != Some(&b'\n'));
        Self { offset: self.offset.or(Some(offset)), ..self.on_row(ends.count() + 1) }
    }

    /// Blames the line on which `part`, a slice of `text`, starts.
    pub(super) fn within(self, text: &str, part: &str) -> Self {
        self.at(text, offset_in(text, part))
    }

    /// Blames the last line that holds anything.
    pub(super) fn at_end(self, text: &str) -> Self {
        self.at(text, text.trim_end().len())
    }

    pub(super) fn on_row(self, row: usize) -> Self {
        Self { line: self.line.or(Some(row as u64)), ..self }
    }

    pub(super) fn about(self, field: &'static str) -> Self {
        Self { field: Some(field), ..self }
    }
}

pub(super) fn malformed(message: impl Into<String>) -> ReadError {
    ReadError::new(Fault::Malformed, message)
}

pub(super) fn ambiguous(field: &'static str, message: impl Into<String>) -> ReadError {
    ReadError::new(Fault::Ambiguous, message).about(field)
}

pub(super) fn over_limit(limit: usize, what: &str) -> ReadError {
    ReadError::new(Fault::OverLimit, format!("the file is past the limit of {limit} {what}"))
}

pub(super) fn too_large(limit: usize) -> ReadError {
    ReadError::new(Fault::TooLarge, format!("the content is past the limit of {limit} bytes"))
}

/// A library's complaint, which may quote any amount of the input.
pub(super) fn broken(what: &str, error: impl std::fmt::Display) -> ReadError {
    malformed(format!("{what}: {}", clip(&error.to_string(), 160).replace(char::is_control, " ")))
}

/// A piece of the input for a message: in quotes, on one line, and short.
pub(super) fn quote(text: &str) -> String {
    format!("{:?}", clip(text, 48))
}

/// The first few of some names, for a message.
pub(super) fn quote_some<S: AsRef<str>>(names: &[S]) -> String {
    let shown: Vec<_> = names.iter().take(5).map(|name| quote(name.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Where `part`, a slice of `text`, starts in it.
pub(super) fn offset_in(text: &str, part: &str) -> usize {
    (part.as_ptr() as usize).saturating_sub(text.as_ptr() as usize)
}

fn clip(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
