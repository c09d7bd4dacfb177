//! Lists: a page of JSON, or every row streamed as a file.

use std::io;
use std::ops::RangeInclusive;

use axum::body::Body;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use utoipa::{IntoParams, ToSchema};

use super::Problem;
use crate::formats::export::{RowFormat, write_row};
use crate::job::download::{Download, FileFormat, download};
use crate::job::request::parse_id;
use crate::job::rows::Rows;

/// A page of long names ends here, short of its `limit`.
pub const MOST_PAGE_BYTES: usize = 4 << 20;

/// One page of a list.
#[derive(Serialize, ToSchema)]
pub struct Page<T> {
    /// The entries of this page.
    items: Vec<T>,
    /// The `cursor` of the next page, or null after the last.
    #[schema(required, example = "100")]
    next: Option<String>,
}

impl<T> Page<T> {
    /// From up to `limit + 1` items: the extra one only shows that there is more.
    pub fn cut(mut items: Vec<T>, limit: usize, cursor: impl Fn(&T) -> String) -> Self {
        let next = (items.len() > limit).then(|| cursor(&items[limit - 1]));
        items.truncate(limit);
        Self { items, next }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The most entries in the page; 100 by default.
    #[param(minimum = 1, maximum = 1000, example = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    #[param(min_length = 1, example = "01a2f3c4-5b6d-7e8f-9a0b-1c2d3e4f5a6b")]
    cursor: Option<String>,
}

impl Paging {
    pub fn limit(&self) -> Result<usize, Problem> {
        within("limit", self.limit.unwrap_or(100), 1..=1000)
    }

    pub fn id(&self) -> Result<Option<String>, Problem> {
        read_cursor(&self.cursor, |text| parse_id(text))
    }

    pub fn number(&self) -> Result<u32, Problem> {
        Ok(read_cursor(&self.cursor, |text| text.parse().ok())?.unwrap_or(0))
    }
}

/// `json` gives one page. The others stream the whole list: `csv` and the Excel workbook `xlsx` have a header row.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(example = "json")]
pub enum ListFormat {
    Json,
    Csv,
    Ndjson,
    Parquet,
    Xlsx,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RowPaging {
    /// `json` gives one page. The other formats stream every row, and take no `limit` or `cursor`.
    #[param(example = "json")]
    format: Option<ListFormat>,
    /// The most rows in the page; 100 by default.
    #[param(minimum = 1, maximum = 10000, example = 100)]
    limit: Option<usize>,
    /// The `next` of the page before.
    #[param(min_length = 1, example = "100")]
    cursor: Option<String>,
}

impl RowPaging {
    /// Answers with the rows of `make`, which like all scanning runs off tokio's threads.
    pub async fn respond<R: Rows>(
        self,
        make: impl FnOnce() -> R + Send + 'static,
    ) -> Result<Response, Problem> {
        let format = match self.format.unwrap_or(ListFormat::Json) {
            ListFormat::Json => return self.page(make).await,
            ListFormat::Csv => FileFormat::Csv,
            ListFormat::Ndjson => FileFormat::Ndjson,
            ListFormat::Parquet => FileFormat::Parquet,
            ListFormat::Xlsx => FileFormat::Xlsx,
        };
        if let Some(name) = self.limit.map(|_| "limit").or(self.cursor.map(|_| "cursor")) {
            return Err(Problem::bad_parameter(
                name,
                "is for JSON pages; the other formats stream every row",
            ));
        }
        let name = format!("{}.{}", R::NAME, format.extension());
        attachment(&name, format.media_type(), move || download(make(), format)).await
    }

    async fn page<R: Rows>(self, make: impl FnOnce() -> R + Send + 'static) -> Result<Response, Problem> {
        let mut room = within("limit", self.limit.unwrap_or(100), 1..=10_000)?;
        let from = read_cursor(&self.cursor, |text| text.parse().ok())?.unwrap_or(0);
        let write = move || {
            let (mut out, columns) = (br#"{"items":["#.to_vec(), R::names());
            let next = make().page(from, |cells| {
                write_row(RowFormat::Ndjson, &columns, cells, &mut out);
                // With a comma for its line end, a row of NDJSON is an item of the array.
                out.pop();
                out.push(b',');
                room -= 1;
                room > 0 && out.len() < MOST_PAGE_BYTES
            });
            out.pop_if(|byte| *byte == b',');
            out.extend(
                format!(r#"],"next":{}}}"#, serde_json::json!(next.map(|next| next.to_string()))).bytes(),
            );
            out
        };
        Ok(([(header::CONTENT_TYPE, "application/json")], spawn_blocking(write).await?).into_response())
    }
}

/// A file to save. Each piece is written as the client takes the last, so a slow client holds no
/// thread and little memory.
pub async fn attachment(
    name: &str,
    media_type: &str,
    make: impl FnOnce() -> Download + Send + 'static,
) -> Result<Response, Problem> {
    let start = move || {
        let mut pieces = make();
        ([pieces.next(), pieces.next()], pieces)
    };
    let body = match spawn_blocking(start).await? {
        // A small file goes with its length.
        ([Some(Ok(whole)), None], _) => Body::from(whole),
        (first, pieces) => {
            let rest = stream::try_unfold(pieces, async |mut pieces| {
                let (piece, pieces) = spawn_blocking(move || (pieces.next(), pieces)).await?;
                io::Result::Ok(piece.transpose()?.map(|piece| (piece, pieces)))
            });
            Body::from_stream(stream::iter(first.into_iter().flatten()).chain(rest))
        }
    };
    let disposition = format!("attachment; filename=\"{name}\"");
    Ok(([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &disposition)], body)
        .into_response())
}

pub fn within<T: PartialOrd + std::fmt::Display>(
    name: &str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<T, Problem> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Problem::bad_parameter(name, format!("must be from {} to {}", range.start(), range.end())))
}

fn read_cursor<T>(cursor: &Option<String>, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, Problem> {
    let invalid = || Problem::bad_parameter("cursor", "is not the `next` of a page of this list");
    cursor.as_deref().map(|text| parse(text).ok_or_else(invalid)).transpose()
}
