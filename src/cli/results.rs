//! Which results `iteralign align` writes, and where.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::output::Output;
use super::{Exit, Failure};
use crate::job::Aligned;
use crate::job::download::{FileFormat, download, merged_graphml};
use crate::job::rows::{List, MatchFilter, Matches};

#[derive(Args)]
#[command(next_help_heading = "Output (- is standard output)")]
pub struct Outputs {
    /// Where the matches go
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The form of the matches and the other lists [default: by the file's extension, else csv]
    #[arg(long, value_name = "FORMAT")]
    output_format: Option<FileFormat>,
    /// Write only the matches with at least this confidence
    #[arg(long, value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
    /// Also write the options, warnings, summary and evaluation as JSON
    #[arg(long, value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Also write the nodes with no partner
    #[arg(long, value_name = "FILE")]
    unmatched: Option<PathBuf>,
    /// Also write each source node's ranked candidates
    #[arg(long, value_name = "FILE")]
    candidates: Option<PathBuf>,
    /// Also write the groups of nodes that structure cannot tell apart
    #[arg(long, value_name = "FILE")]
    interchangeable: Option<PathBuf>,
    /// Also write the edges that only one graph has, or whose type or weight differs
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Also write the nodes whose true partner would tell the most
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// Also write the sets of matches that could change together
    #[arg(long, value_name = "FILE")]
    ambiguities: Option<PathBuf>,
    /// Also write the seeds that the graphs contradict
    #[arg(long, value_name = "FILE")]
    suspect_seeds: Option<PathBuf>,
    /// Also write the correspondence of edge types that was learned
    #[arg(long, value_name = "FILE")]
    types: Option<PathBuf>,
    /// Also write both graphs merged, as GraphML
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// Exit with 5 if the result is not reliable
    #[arg(long)]
    pub require_reliable: bool,
    /// Say nothing on standard error but errors, and that a result is not reliable
    #[arg(short, long)]
    pub quiet: bool,
}

pub enum Content {
    List(List, FileFormat),
    Graph,
    Summary,
}

impl Outputs {
    fn path(&self, list: List) -> Option<&PathBuf> {
        match list {
            List::Matches => Some(&self.output),
            List::Unmatched => self.unmatched.as_ref(),
            List::Candidates => self.candidates.as_ref(),
            List::Interchangeable => self.interchangeable.as_ref(),
            List::Diff => self.diff.as_ref(),
            List::Questions => self.questions.as_ref(),
            List::Ambiguities => self.ambiguities.as_ref(),
            List::SuspectSeeds => self.suspect_seeds.as_ref(),
            List::Types => self.types.as_ref(),
        }
    }

    fn format(&self, path: &Path) -> FileFormat {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let named = FileFormat::ALL.into_iter().find(|format| extension == format.extension());
        self.output_format.or(named).unwrap_or(if extension == "jsonl" {
            FileFormat::Ndjson
        } else {
            FileFormat::Csv
        })
    }

    /// Before any work: can each output be written, and would none overwrite one of the `taken` files?
    pub fn open(&self, mut taken: Vec<PathBuf>) -> Result<Vec<(Content, Output)>, Failure> {
        let list = |list| self.path(list).map(|path| (Content::List(list, self.format(path)), path));
        let mut wanted: Vec<_> = List::ALL.into_iter().filter_map(list).collect();
        wanted.extend(self.graph.as_ref().map(|path| (Content::Graph, path)));
        wanted.extend(self.summary.as_ref().map(|path| (Content::Summary, path)));
        match &wanted.iter().filter(|(_, path)| *path == "-").collect::<Vec<_>>()[..] {
            [_, _, ..] => Err(Exit::Usage
                .because("only one output can go to standard output; give the matches a file with -o")),
            [(Content::List(_, format @ (FileFormat::Parquet | FileFormat::Xlsx)), _)]
                if io::stdout().is_terminal() =>
            {
                Err(Exit::Usage
                    .because(format!("{} is not text; give it a file with -o", format.extension())))
            }
            _ => wanted
                .into_iter()
                .map(|(content, path)| Ok((content, Output::new(path, &mut taken)?)))
                .collect(),
        }
    }

    pub fn write(
        &self,
        opened: Vec<(Content, Output)>,
        aligned: &Aligned,
        summary: impl Fn() -> serde_json::Value,
    ) -> Result<(), Failure> {
        for (content, output) in opened {
            let mut pieces = match content {
                Content::List(List::Matches, format) => {
                    let filter =
                        MatchFilter { min_confidence: self.min_confidence, ..MatchFilter::default() };
                    download(Matches(aligned.clone(), filter), format)
                }
                Content::List(list, format) => list.download(aligned, format),
                Content::Graph => merged_graphml(aligned.clone()),
                Content::Summary => Box::new([Ok(format!("{:#}\n", summary()).into_bytes())].into_iter()),
            };
            output.write(|out| pieces.try_for_each(|piece| out.write_all(&piece?)))?;
        }
        Ok(())
    }
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}
