//! The reasons why a result may be unreliable, and what to tell the user.

#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Unrelated,
    Mirrored,
    Symmetric,
    Noisy,
}

impl Doubt {
    pub fn advice(self) -> &'static str {
        match self {
            Self::Unrelated => {
                "The graphs fit no better than unrelated graphs could be made to. If they do share nodes, \
                 give seeds: a few dozen known pairs often suffice. Features or a prior also help."
            }
            Self::Mirrored => {
                "The graphs fit, but large parts of them mirror each other, and fit as well the other way \
                 round. A few seeds in each part would tell them apart."
            }
            Self::Symmetric => {
                "The graphs fit, but many other alignments fit as well, because their nodes look alike. \
                 Seeds, labels or features would tell the nodes apart."
            }
            Self::Noisy => {
                "The graphs differ too much for most matches to be sure. Keep those of high confidence, \
                 and give more seeds, features or a prior."
            }
        }
    }
}
