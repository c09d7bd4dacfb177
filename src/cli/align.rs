//! `iteralign align`: one job with no server.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::{Args, ValueEnum};

use super::flags::{Limits, Resources};
use super::output::Output;
use super::progress::{Bar, describe};
use super::{Exit, Failure, say};
use crate::align::Shape;
use crate::formats::export::RowFormat;
use crate::formats::{Fault, ReadError, Reading, read_graph};
use crate::graph::Graph;
use crate::job::rows::{self, MatchFilter};
use crate::job::{self, Aligned, ByteSize, Evidence, ReadOptions, Refusal, Settings, Table, Tables};

pub const AFTER_HELP: &str = "\
Examples:
  iteralign align a.csv b.graphml > matches.csv
  iteralign align old.gml new.gml --seed-equal-names -o matches.csv --diff changes.csv
  iteralign align a.csv b.csv --truth truth.csv -o matches.csv --summary - | jq .evaluation

Exit codes:
  0  done
  1  a file could not be read or written
  2  the command is wrong
  3  a file's content is wrong
  4  the job is too large for the memory or the limits
  5  with --require-reliable: the results are written, but not reliable";

#[derive(Args)]
pub struct Align {
    /// The graph whose nodes are to be found: a file in any supported format, or - for standard input
    source: PathBuf,
    /// The graph to find them in
    target: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    tables: TableFiles,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    read_options: ReadOptions,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
#[command(next_help_heading = "Output (- is standard output)")]
struct Outputs {
    /// Where the matches go
    #[arg(short, long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    /// The form of the matches and the other lists
    #[arg(long, value_name = "FORMAT", default_value = "csv")]
    output_format: OutputFormat,
    /// Write only the matches with at least this confidence
    #[arg(long, value_name = "P", value_parser = probability)]
    min_confidence: Option<f32>,
    /// Also write the options, summary and evaluation as JSON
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
    /// Also write the edges that only one graph has
    #[arg(long, value_name = "FILE")]
    diff: Option<PathBuf>,
    /// Exit with 5 if the graphs gave too little to go on
    #[arg(long)]
    require_reliable: bool,
    /// Say nothing on standard error but errors
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum OutputFormat {
    Csv,
    Ndjson,
}

#[derive(Args)]
#[command(next_help_heading = "What you know")]
struct TableFiles {
    /// The right pairs, used to score the result and for nothing else
    #[arg(long, value_name = "FILE")]
    truth: Option<PathBuf>,
    /// Pairs known to be right, which stay fixed. A matches file is accepted as it is
    #[arg(long, value_name = "FILE")]
    seeds: Option<PathBuf>,
    /// Rows of source, target and score, such as BLAST scores: evidence, not constraints
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Rows of node and label. Nodes match only within a label
    #[arg(long, value_name = "FILE")]
    source_labels: Option<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_labels: Option<PathBuf>,
    /// Rows of a node and numbers: evidence
    #[arg(long, value_name = "FILE")]
    source_features: Option<PathBuf>,
    /// The same for the target, with the same columns
    #[arg(long, value_name = "FILE")]
    target_features: Option<PathBuf>,
}

impl TableFiles {
    fn given(&self) -> impl Iterator<Item = (Table, &PathBuf)> {
        let paths = [
            (Table::Truth, &self.truth),
            (Table::Seeds, &self.seeds),
            (Table::Prior, &self.prior),
            (Table::SourceLabels, &self.source_labels),
            (Table::TargetLabels, &self.target_labels),
            (Table::SourceFeatures, &self.source_features),
            (Table::TargetFeatures, &self.target_features),
        ];
        paths.into_iter().filter_map(|(table, path)| Some((table, path.as_ref()?)))
    }
}

impl Align {
    pub fn run(self) -> Result<(), Failure> {
        let started = Instant::now();
        let [matches, unmatched, candidates, interchangeable, diff, summary] = self.check_paths()?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.resources.threads()).use_current_thread();
        pool.build_global().map_err(|error| Exit::System.because(error))?;

        let (source, target) =
            rayon::join(|| self.read_graph(&self.source), || self.read_graph(&self.target));
        let graphs = [self.announce(&self.source, source?), self.announce(&self.target, target?)];
        let pair = graphs.each_ref().map(|graph| &**graph);
        let evidence = self.read_evidence(pair)?;
        let plan =
            job::plan(pair.map(Shape::of), &self.settings, &evidence, self.resources.job_memory(ByteSize(0)));
        let plan = plan.map_err(|refusal| self.explain(refusal))?;
        let total = pair[0].node_count().min(pair[1].node_count());
        let ran = job::run(pair, &self.settings, &evidence, &Bar::new(total, self.outputs.quiet));
        let (alignment, report) = ran.map_err(|error| Exit::Usage.because(error))?;

        let aligned = Aligned { graphs, alignment: Arc::new(alignment), directed: plan.directed };
        let format = match self.outputs.output_format {
            OutputFormat::Csv => RowFormat::Csv,
            OutputFormat::Ndjson => RowFormat::Ndjson,
        };
        let filter = MatchFilter { min_confidence: self.outputs.min_confidence, ..MatchFilter::default() };
        matches.map_or(Ok(()), |out| out.write_rows(&rows::Matches(aligned.clone(), filter), format))?;
        unmatched.map_or(Ok(()), |out| out.write_rows(&rows::Unmatched(aligned.clone(), None), format))?;
        candidates.map_or(Ok(()), |out| out.write_rows(&rows::Candidates(aligned.clone(), None), format))?;
        interchangeable
            .map_or(Ok(()), |out| out.write_rows(&rows::Interchangeable(aligned.clone(), None), format))?;
        diff.map_or(Ok(()), |out| out.write_rows(&rows::Diff(aligned, None), format))?;

        let seconds = started.elapsed().as_secs_f64();
        if let Some(out) = summary {
            let options = self.settings.filled_in(&plan);
            let json = serde_json::json!({
                "options": options, "summary": report.summary, "evaluation": report.evaluation, "seconds": seconds,
            });
            out.write(|out| writeln!(out, "{json:#}"))?;
        }
        if !self.outputs.quiet {
            say(describe(&report, total, seconds));
        }
        if self.outputs.require_reliable && !report.summary.reliable {
            return Err(Exit::Unreliable.because("the result is not reliable"));
        }
        Ok(())
    }

    /// Before any work: can each output be written, and would none overwrite an input?
    fn check_paths(&self) -> Result<[Option<Output>; 6], Failure> {
        let tables = self.tables.given().map(|(_, path)| path);
        let inputs: Vec<_> = [&self.source, &self.target].into_iter().chain(tables).collect();
        let Outputs { output, unmatched, candidates, interchangeable, diff, summary, .. } = &self.outputs;
        let paths = [&Some(output.clone()), unmatched, candidates, interchangeable, diff, summary];
        if inputs.iter().filter(|path| **path == "-").count() > 1 {
            return Err(Exit::Usage.because("only one file can come from standard input"));
        }
        if paths.into_iter().flatten().filter(|path| *path == "-").count() > 1 {
            return Err(Exit::Usage
                .because("only one output can go to standard output; give the matches a file with -o"));
        }
        let mut taken = inputs.iter().filter_map(|path| fs::canonicalize(path).ok()).collect();
        let mut outputs = [const { None }; 6];
        for (output, path) in outputs.iter_mut().zip(paths) {
            *output = path.as_ref().map(|path| Output::new(path, &mut taken)).transpose()?;
        }
        Ok(outputs)
    }

    fn read_graph(&self, path: &Path) -> Result<Reading, Failure> {
        let hints = self.read_options.to_hints(self.settings.directed.filter(|&directed| directed));
        let reading = read_graph(&self.read_file(path)?, &hints, &self.limits.to_limits());
        reading.map_err(|error| unreadable(path.display(), error))
    }

    /// Says how a graph was read.
    fn announce(&self, path: &Path, reading: Reading) -> Arc<Graph> {
        if !self.outputs.quiet {
            let (nodes, edges) = (reading.graph.node_count(), reading.graph.edge_count());
            let dropped = match (reading.dropped.self_loops, reading.dropped.duplicate_edges) {
                (0, 0) => String::new(),
                (loops, repeats) => format!("; dropped {loops} self loops and {repeats} repeated edges"),
            };
            say(format_args!(
                "{}: {}, {nodes} nodes, {edges} edges{dropped}.",
                path.display(),
                reading.format
            ));
            reading.notes.iter().for_each(|note| say(format_args!("  {}", in_flags(note))));
        }
        Arc::new(reading.graph)
    }

    fn read_evidence(&self, graphs: [&Graph; 2]) -> Result<Evidence, Failure> {
        let mut tables = Tables::new();
        for (table, path) in self.tables.given() {
            tables.insert(table, self.read_file(path)?.into());
        }
        Evidence::read(graphs, &tables, &self.settings, &self.limits.to_limits())
            .map_err(|refusal| self.explain(refusal))
    }

    fn read_file(&self, path: &Path) -> Result<Vec<u8>, Failure> {
        let (limit, mut bytes) = (self.limits.to_limits().bytes, Vec::new());
        let mut read = |input: &mut dyn Read| input.take(limit as u64 + 1).read_to_end(&mut bytes);
        let read = if path == "-" {
            read(&mut io::stdin())
        } else {
            File::open(path).and_then(|mut file| read(&mut file))
        };
        match read {
            Ok(length) if length <= limit => Ok(bytes),
            Ok(_) => {
                Err(Exit::TooLarge
                    .because(format!("{} is over {limit} bytes; raise --max-file", path.display())))
            }
            Err(error) => Err(Exit::System.because(format!("cannot read {}: {error}", path.display()))),
        }
    }

    /// Speaks of files and flags where the API speaks of fields.
    fn explain(&self, refusal: Refusal) -> Failure {
        match refusal {
            Refusal::Unreadable { field, error } => {
                match self.tables.given().find(|(table, _)| table.name() == field) {
                    Some((_, path)) => unreadable(path.display(), error),
                    None => unreadable(flag(field), error),
                }
            }
            Refusal::Invalid(invalid) => {
                Exit::Usage.because(format!("{}: {}", flag(invalid.field), invalid.message))
            }
            Refusal::TooLarge { .. } => Exit::TooLarge.because(refusal),
        }
    }
}

fn unreadable(file: impl std::fmt::Display, error: ReadError) -> Failure {
    let exit = if matches!(error.fault, Fault::TooLarge | Fault::OverLimit) {
        Exit::TooLarge
    } else {
        Exit::BadInput
    };
    let message = in_flags(&error.to_string());
    let hint = error.field.map(flag).filter(|flag| !message.contains(flag));
    exit.because(format!(
        "{file}: {message}{}",
        hint.map(|flag| format!(" (see {flag})")).unwrap_or_default()
    ))
}

/// The readers give advice by the API's names, as in `set header=true`.
fn in_flags(advice: &str) -> String {
    let phrases =
        ["set header=", "set format=", "set source_column", "and target_column", "set weight_column"];
    phrases.into_iter().fold(advice.to_owned(), |advice, phrase| {
        advice.replace(phrase, &phrase.replace(' ', " --").replace('_', "-"))
    })
}

fn flag(field: &str) -> String {
    if rows::SIDES.contains(&field) { field.to_uppercase() } else { format!("--{}", field.replace('_', "-")) }
}

fn probability(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("expected a number from 0 to 1")
}
