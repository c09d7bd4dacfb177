//! `iteralign align`: one job with no server.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use clap::Args;

use super::flags::{Limits, Resources};
use super::hints::OwnHints;
use super::progress::{Bar, describe, describe_doubt};
use super::results::Outputs;
use super::wording::{flag, in_flags, unreadable};
use super::{Exit, Failure, say};
use crate::formats::{Reading, read_graph};
use crate::job::request::hints_of;
use crate::job::rows::SIDES;
use crate::job::{
    self, Aligned, ByteSize, Draft, Method, Prepared, ReadOptions, Refusal, Settings, Table, Tables,
};

pub const AFTER_HELP: &str = "\
Each flag for reading the graphs, and --directed, also exists for one file alone, as in
--source.header=false or --target.weight-column score.

Examples:
  iteralign align a.csv b.graphml > matches.csv
  iteralign align old.gml new.gml --seed-equal-names -o matches.csv --diff changes.csv
  iteralign align a.csv b.csv --truth truth.csv -o matches.csv --summary - | jq .evaluation
  iteralign score a.csv b.csv theirs.csv -o confidence.xlsx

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
    own_hints: OwnHints,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Args)]
#[command(mut_arg("method", |flag| flag.hide(true).conflicts_with("matches")))]
#[command(mut_arg("start", |flag| flag.hide(true).conflicts_with("matches")))]
pub struct Score {
    #[command(flatten)]
    align: Align,
    /// The matching to score: rows of source and target, from any tool
    #[arg(help_heading = None)]
    matches: PathBuf,
}

impl Score {
    pub fn run(mut self) -> Result<(), Failure> {
        self.align.settings.method = Some(Method::Given);
        self.align.tables.start = Some(self.matches);
        self.align.run()
    }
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
    /// Pairs that may be wrong, such as another tool's result. The search begins there
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// Rows of source, target and score, such as BLAST scores: evidence, not constraints
    #[arg(long, value_name = "FILE")]
    prior: Option<PathBuf>,
    /// Rows of node and label. Nodes match only within a label; a blank one forbids nothing
    #[arg(long, value_name = "FILE")]
    source_labels: Option<PathBuf>,
    /// The same for the target
    #[arg(long, value_name = "FILE")]
    target_labels: Option<PathBuf>,
    /// Rows of a node and its numbers, categories or text: evidence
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
            (Table::Start, &self.start),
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
        let opened = self.outputs.open(self.input_files()?)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.resources.threads()).use_current_thread();
        pool.build_global().map_err(|error| Exit::System.because(error))?;

        let (source, target) = rayon::join(|| self.read_graph(0), || self.read_graph(1));
        let readings = [self.announce(0, source?), self.announce(1, target?)];
        let Prepared { settings, options, evidence, inputs, .. } = self.prepare(&readings)?;
        let graphs = readings.map(|reading| Arc::new(reading.graph));
        let (pair, quiet) = (graphs.each_ref().map(|graph| &**graph), self.outputs.quiet);
        if !quiet {
            inputs.warnings.iter().for_each(|warning| say(format_args!("warning: {}", in_flags(warning))));
        }
        let total = pair[0].node_count().min(pair[1].node_count());
        let ran = job::run(pair, &settings, &evidence, &Bar::new(total, quiet));
        let (alignment, report) = ran.map_err(|error| Exit::Usage.because(error))?;

        let aligned = Aligned::new(graphs, Arc::new(alignment), &options);
        self.outputs.write(opened, &aligned, || {
            serde_json::json!({
                "options": options, "tables": inputs.tables, "warnings": inputs.warnings,
                "summary": report.summary, "evaluation": report.evaluation, "seconds": started.elapsed().as_secs_f64(),
            })
        })?;
        if !quiet {
            say(describe(&report, &aligned, started.elapsed().as_secs_f64()));
        }
        match describe_doubt(&report.summary) {
            Some(doubt) if self.outputs.require_reliable => return Err(Exit::Unreliable.because(doubt)),
            Some(doubt) => say(format_args!("warning: {doubt}")),
            None => {}
        }
        Ok(())
    }

    fn graph_file(&self, side: usize) -> &Path {
        [&self.source, &self.target][side]
    }

    /// The files that no output may replace.
    fn input_files(&self) -> Result<Vec<PathBuf>, Failure> {
        let tables = self.tables.given().map(|(_, path)| path);
        let inputs: Vec<_> = [&self.source, &self.target].into_iter().chain(tables).collect();
        if inputs.iter().filter(|path| **path == "-").count() > 1 {
            return Err(Exit::Usage.because("only one file can come from standard input"));
        }
        Ok(inputs.iter().filter_map(|path| fs::canonicalize(path).ok()).collect())
    }

    fn read_graph(&self, side: usize) -> Result<Reading, Failure> {
        let path = self.graph_file(side);
        let hints = hints_of(side, self.read_options.clone(), &self.settings, &self.own_hints.0);
        let mut hints = hints.map_err(|refusal| self.explain(refusal))?;
        hints.name = file_name(path);
        let reading = read_graph(&self.read_file(path)?, &hints, &self.limits.to_limits());
        reading.map_err(|error| {
            let own = error.field.map(|hint| flag(&format!("{}.{hint}", SIDES[side])));
            let Failure(exit, reason) = unreadable(path.display(), error);
            exit.because(
                reason + &own.map(|own| format!("; {own} is for this file alone")).unwrap_or_default(),
            )
        })
    }

    /// Says how a graph was read.
    fn announce(&self, side: usize, reading: Reading) -> Reading {
        if !self.outputs.quiet {
            let (nodes, edges) = (reading.graph.node_count(), reading.graph.edge_count());
            let types = reading.graph.typed_edges().map(|typed| format!(" of {} types", typed.names().len()));
            let dropped = match (reading.dropped.self_loops, reading.dropped.duplicate_edges) {
                (0, 0) => String::new(),
                // Where edges have types, both count as evidence.
                _ if types.is_some() => String::new(),
                (loops, repeats) => format!("; dropped {loops} self loops and {repeats} repeated edges"),
            };
            let (file, types) = (self.graph_file(side).display(), types.unwrap_or_default());
            say(format_args!("{file}: {}, {nodes} nodes, {edges} edges{types}{dropped}.", reading.format));
            reading.notes.iter().for_each(|note| say(format_args!("  {}", in_flags(note))));
        }
        reading
    }

    fn prepare(&self, readings: &[Reading; 2]) -> Result<Prepared, Failure> {
        let mut tables = Tables::new();
        for (table, path) in self.tables.given() {
            tables.insert(table, job::File { name: file_name(path), bytes: self.read_file(path)?.into() });
        }
        let draft = Draft {
            graphs: readings.each_ref().map(|reading| &reading.graph),
            warnings: readings.each_ref().map(|reading| &reading.warnings[..]),
            settings: &self.settings,
            tables: &tables,
            basis: None,
        };
        job::prepare(draft, &self.limits.to_limits(), self.resources.job_memory(ByteSize(0)))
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
            Refusal::Invalid { field, message } => {
                Exit::Usage.because(format!("{}: {message}", flag(&field)))
            }
            Refusal::Missing { .. } | Refusal::Unknown { .. } => Exit::Usage.because(refusal),
            Refusal::TooLarge { .. } => Exit::TooLarge.because(refusal),
        }
    }
}

fn file_name(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_string_lossy().into())
}
