//! What the user said about a file.

/// All of it is optional. Start from [`Hints::default`], and set the fields that are known.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Hints {
    /// The file's name or path. Only its extension is used.
    pub name: Option<String>,
    /// One of [`FORMAT_NAMES`].
    pub format: Option<String>,
    pub directed: Option<bool>,
    pub header: Option<bool>,
    /// A column's name, or its number from 1.
    pub source_column: Option<String>,
    pub target_column: Option<String>,
    /// Also the name of an edge attribute, or `none` to leave the weights out.
    pub weight_column: Option<String>,
    /// Like `weight_column`, for the edges' types.
    pub type_column: Option<String>,
    /// The node attribute that names the nodes of a graph file, or `id`.
    pub name_attribute: Option<String>,
    /// A workbook's sheet: its name, or its number from 1.
    pub sheet: Option<String>,
}

pub const FORMAT_NAMES: &[&str] = &[
    "edgelist",
    "adjacency",
    "adjlist",
    "sif",
    "mtx",
    "graphml",
    "gml",
    "gexf",
    "pajek",
    "leda",
    "json",
    "cytoscape",
    "ntriples",
    "parquet",
    "xlsx",
    "npy",
    "npz",
];

impl Hints {
    pub(super) fn refuses_weights(&self) -> bool {
        self.weight_column.is_some() && self.weight().is_none()
    }

    pub(super) fn refuses_types(&self) -> bool {
        self.type_column.is_some() && self.kind().is_none()
    }

    pub(super) fn weight(&self) -> Option<&str> {
        self.weight_column.as_deref().filter(|name| !name.eq_ignore_ascii_case("none"))
    }

    pub(super) fn kind(&self) -> Option<&str> {
        self.type_column.as_deref().filter(|name| !name.eq_ignore_ascii_case("none"))
    }

    /// The columns that are asked for: the source's, the target's, the weight's and the type's.
    pub(super) fn columns(&self) -> [Option<&str>; 4] {
        [self.source_column.as_deref(), self.target_column.as_deref(), self.weight(), self.kind()]
    }
}
