//! The hints for reading a graph file, declared once for JSON, multipart, the spec and the command line.

use clap::Args;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

use crate::formats::Hints;

/// How to read a graph file, where its content leaves a doubt.
#[derive(Clone, Debug, Default, Deserialize, ToSchema, IntoParams, Args)]
#[into_params(parameter_in = Query)]
#[command(next_help_heading = "Reading the graphs", about = None, long_about = None)]
pub struct ReadOptions {
    /// The graph file's format. By default it is recognised from the file's name and content.
    #[arg(long, value_parser = crate::formats::FORMAT_NAMES.to_vec())]
    #[schema(example = "edgelist")]
    #[param(example = "edgelist")]
    pub format: Option<String>,
    /// Whether the first row names the columns.
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[schema(example = true)]
    #[param(example = true)]
    pub header: Option<bool>,
    /// The column of an edge's first end: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "protein1")]
    #[param(example = "protein1")]
    pub source_column: Option<String>,
    /// The column of an edge's second end: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "protein2")]
    #[param(example = "protein2")]
    pub target_column: Option<String>,
    /// The column of an edge's weight: its name, or its number from 1.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "combined_score")]
    #[param(example = "combined_score")]
    pub weight_column: Option<String>,
    /// The column of an edge's type: its name, its number from 1, or `none`.
    #[arg(long, value_name = "COLUMN")]
    #[schema(example = "relation")]
    #[param(example = "relation")]
    pub type_column: Option<String>,
    /// The node attribute that names the nodes of a graph file; `id` keeps the file's ids.
    #[arg(long, value_name = "NAME")]
    #[schema(example = "label")]
    #[param(example = "label")]
    pub name_attribute: Option<String>,
    /// A workbook's sheet: its name, or its number from 1.
    #[arg(long, value_name = "SHEET")]
    #[schema(example = "Edges")]
    #[param(example = "Edges")]
    pub sheet: Option<String>,
}

impl ReadOptions {
    /// `hints`, but for what these options set.
    pub fn over(self, mut hints: Hints) -> Hints {
        let Self {
            format,
            header,
            source_column,
            target_column,
            weight_column,
            type_column,
            name_attribute,
            sheet,
        } = self;
        hints.format = format.or(hints.format);
        hints.header = header.or(hints.header);
        hints.source_column = source_column.or(hints.source_column);
        hints.target_column = target_column.or(hints.target_column);
        hints.weight_column = weight_column.or(hints.weight_column);
        hints.type_column = type_column.or(hints.type_column);
        hints.name_attribute = name_attribute.or(hints.name_attribute);
        hints.sheet = sheet.or(hints.sheet);
        hints
    }
}
