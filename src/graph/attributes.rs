//! What is known of each node besides its edges.

use super::{Names, NodeId};

/// Columns of values, each with one value for every node of a graph.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attributes {
    pub columns: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attribute {
    pub name: String,
    pub values: Values,
}

/// One value for every node, by [`NodeId`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Values {
    /// NaN is a missing value.
    Numbers(Vec<f64>),
    /// Categories or free text.
    Texts(Texts),
}

/// One text for every node. An empty text is a missing value.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Texts(pub(super) Names);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Values> {
        self.columns.iter().find(|column| column.name == name).map(|column| &column.values)
    }
}

impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(columns: I) -> Self {
        Self { columns: columns.into_iter().collect() }
    }
}

impl Attribute {
    pub fn new(name: impl Into<String>, values: Values) -> Self {
        Self { name: name.into(), values }
    }
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The values at these positions. One past the end, such as [`super::NO_NODE`], is missing.
    pub fn select(&self, positions: &[NodeId]) -> Self {
        match self {
            Self::Numbers(numbers) => {
                let number = |&position: &NodeId| numbers.get(position as usize).copied().unwrap_or(f64::NAN);
                Self::Numbers(positions.iter().map(number).collect())
            }
            Self::Texts(texts) => {
                Self::Texts(positions.iter().map(|&position| texts.get(position)).collect())
            }
        }
    }
}

/// Two missing numbers are equal, so that a graph equals its copy.
impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        let same = |(left, right): (&f64, &f64)| left == right || (left.is_nan() && right.is_nan());
        match (self, other) {
            (Self::Numbers(left), Self::Numbers(right)) => {
                left.len() == right.len() && left.iter().zip(right).all(same)
            }
            (Self::Texts(left), Self::Texts(right)) => left == right,
            _ => false,
        }
    }
}

impl Texts {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Empty if the value is missing or there is no such node.
    #[inline]
    pub fn get(&self, node: NodeId) -> &str {
        self.0.get(node)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.iter()
    }

    pub fn push(&mut self, text: &str) {
        self.0.push(text);
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        Self(texts.into_iter().collect())
    }
}
