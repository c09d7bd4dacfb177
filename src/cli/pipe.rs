//! `iteralign pipe`: jobs in on standard input and results out on standard output. The Python
//! package of the same release is its only caller, so the messages may change with any release.
//!
//! Each message is a line of JSON, followed by the bytes of the files or lists that it announces.
//! A job is a sequence of steps, each based on the one before, and only the last is run. Responses
//! come as jobs end, with the job's number from 0. When standard input closes the process exits
//! at once, so it never outlives its caller.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::num::NonZero;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use clap::Args;
use parking_lot::{Mutex, RwLock};
use serde::Deserialize;
use serde_json::{Value, json};

use super::flags::{Limits, Resources};
use super::{Exit, Failure, say};
use crate::align::{Observer, Progress};
use crate::formats::{self, Reading, read_graph};
use crate::http::Problem;
use crate::job::download::FileFormat;
use crate::job::request::{Field, Fields, GivenGraph, Kind, Request};
use crate::job::rows::{List, SIDES};
use crate::job::{self, Aligned, Basis, ByteSize, Draft, Prepared};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Args)]
pub struct Pipe {
    /// The most jobs at once. They share the threads
    #[arg(long, default_value = "1")]
    jobs: NonZero<usize>,
    /// Also send progress
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Deserialize)]
struct Step {
    fields: BTreeMap<String, Value>,
    /// The field, the file's name and its length.
    files: Vec<(String, String, usize)>,
}

type Lists = Vec<(&'static str, Vec<u8>)>;

impl Pipe {
    pub fn run(self) -> Result<(), Failure> {
        // A caller must not wait for a job whose thread has died.
        std::panic::set_hook(Box::new(|panic| {
            say(panic);
            std::process::exit(Exit::System as i32);
        }));
        let threads = self.resources.threads();
        let jobs = self.jobs.get().min(threads);
        let (sender, receiver) = mpsc::channel();
        let runner = Arc::new(Runner {
            queue: Mutex::new(receiver),
            limits: self.limits.to_limits(),
            memory: self.resources.job_memory(ByteSize(0)),
            jobs: jobs as u64,
            turns: RwLock::new(()),
            progress: self.progress,
        });
        for _ in 0..jobs {
            let (runner, pool) =
                (runner.clone(), rayon::ThreadPoolBuilder::new().num_threads(threads / jobs));
            let pool = pool.build().map_err(|error| Exit::System.because(error))?;
            std::thread::spawn(move || pool.install(|| runner.work()));
        }
        // The queue has no bound, so that this thread is always there to see the input close.
        let mut input = io::stdin().lock();
        for number in 0.. {
            match read_job(&mut input).map_err(|error| Exit::Usage.because(error))? {
                Some(steps) => sender.send((number, steps)).expect("the runner keeps the queue"),
                None => break,
            }
        }
        Ok(())
    }
}

fn read_job(input: &mut impl BufRead) -> io::Result<Option<Vec<Fields>>> {
    let mut line = String::new();
    if input.read_line(&mut line)? == 0 {
        return Ok(None);
    }
    let read_step = |Step { fields, files }| {
        let json = |value: Value| Field { bytes: value.to_string().into(), kind: Kind::Json };
        let mut fields: Fields = fields.into_iter().map(|(name, value)| (name, json(value))).collect();
        for (field, name, length) in files {
            let mut bytes = vec![0; length];
            input.read_exact(&mut bytes)?;
            fields.insert(field, Field { bytes: bytes.into(), kind: Kind::File(name) });
        }
        Ok(fields)
    };
    serde_json::from_str::<Vec<Step>>(&line)?.into_iter().map(read_step).collect::<io::Result<_>>().map(Some)
}

struct Runner {
    queue: Mutex<mpsc::Receiver<(u64, Vec<Fields>)>>,
    limits: formats::Limits,
    memory: ByteSize,
    jobs: u64,
    /// A job that needs more than its share of the memory runs alone.
    turns: RwLock<()>,
    progress: bool,
}

impl Runner {
    fn work(&self) {
        let next = || self.queue.lock().recv().ok();
        while let Some((number, steps)) = next() {
            match self.prepare(steps).and_then(|(readings, prepared)| self.align(readings, prepared)) {
                Ok((job, lists)) => {
                    let lengths: Vec<_> = lists.iter().map(|(name, bytes)| (name, bytes.len())).collect();
                    send(&json!({"number": number, "job": job, "lists": lengths}), &lists);
                }
                Err(problem) => send(&json!({"number": number, "problem": problem}), &Lists::new()),
            }
        }
    }

    fn prepare(&self, steps: Vec<Fields>) -> Result<([Reading; 2], Prepared), Problem> {
        let mut requests = steps.into_iter().map(Request::from_fields);
        let first = requests.next().ok_or_else(|| Problem::malformed("a job has no steps"))??;
        let (source, target) = rayon::join(|| self.read(&first, 0), || self.read(&first, 1));
        let readings = [source?, target?];
        let prepare = |Request { settings, tables, .. }: &Request, basis: Option<&Basis>| {
            let graphs = readings.each_ref().map(|reading| &reading.graph);
            let warnings = readings.each_ref().map(|reading| &reading.warnings[..]);
            job::prepare(Draft { graphs, warnings, settings, tables, basis }, &self.limits, self.memory)
        };
        let mut prepared = prepare(&first, None)?;
        for request in requests {
            let Prepared { settings, evidence, .. } = prepared;
            let basis =
                Basis { id: String::new(), settings, evidence: evidence.into(), replaced: [None, None] };
            prepared = prepare(&request?, Some(&basis))?;
        }
        Ok((readings, prepared))
    }

    fn read(&self, request: &Request, side: usize) -> Result<Reading, Problem> {
        let Some(GivenGraph::File(file)) = &request.graphs[side] else {
            return Err(Problem::bad_field(SIDES[side], "only a service has stored graphs"));
        };
        read_graph(&file.bytes, &request.hints[side], &self.limits)
            .map_err(|error| Problem::from(error).in_graph(SIDES[side]))
    }

    fn align(&self, readings: [Reading; 2], prepared: Prepared) -> Result<(Value, Lists), Problem> {
        let Prepared { settings, options, evidence, plan, inputs } = prepared;
        let is_large = plan.memory_bytes > self.memory.0 / self.jobs;
        let _turn = (is_large.then(|| self.turns.write()), (!is_large).then(|| self.turns.read()));
        let graphs = readings.map(|reading| Arc::new(reading.graph));
        let observer = Reporter(self.progress.then(|| Mutex::new(Instant::now())));
        let ran = job::run(graphs.each_ref().map(|graph| &**graph), &settings, &evidence, &observer);
        let (alignment, report) = ran.map_err(|error| Problem::unprocessable("invalid_job", error))?;

        let aligned = Aligned::new(graphs, Arc::new(alignment), &options);
        let whole = |list: List| {
            let pieces = list.download(&aligned, FileFormat::Ndjson);
            let join = |mut bytes: Vec<u8>, piece: io::Result<Vec<u8>>| {
                bytes.extend(piece.expect("text is written to memory"));
                bytes
            };
            (list.name(), pieces.fold(Vec::new(), join))
        };
        let job = json!({
            "options": options, "warnings": inputs.warnings,
            "summary": report.summary, "evaluation": report.evaluation,
        });
        Ok((job, List::ALL.map(whole).into()))
    }
}

/// Holds the time of the last report, if reports are wanted.
struct Reporter(Option<Mutex<Instant>>);

impl Observer for Reporter {
    fn progress(&self, Progress { phase, matched, total, .. }: Progress) {
        let Some(mut last) = self.0.as_ref().and_then(Mutex::try_lock) else { return };
        if last.elapsed() >= PROGRESS_INTERVAL {
            *last = Instant::now();
            send(&json!({"progress": {"phase": phase, "matched": matched, "total": total}}), &Lists::new());
        }
    }
}

fn send(message: &Value, lists: &Lists) {
    let mut output = io::BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = writeln!(output, "{message}")
        .and_then(|()| lists.iter().try_for_each(|(_, bytes)| output.write_all(bytes)))
        .and_then(|()| output.flush());
    if written.is_err() {
        // The caller has gone.
        std::process::exit(Exit::System as i32);
    }
}
