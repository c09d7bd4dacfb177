//! Accuracy and time on graph pairs with a known answer: `cargo bench --bench accuracy -- --help`.

mod case;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Instant;

use case::{Case, Scrambled};
use clap::Parser;
use iteralign::align::{Knowledge, Options, Unobserved, align, evaluate};
use serde_json::{Map, Value};

/// Aligns scrambled copies of graph pairs, and prints a Markdown table of accuracy and time.
#[derive(Parser)]
struct Arguments {
    /// Holds pairs/NAME/{source.edges,target.edges,truth.tsv} and graphs/NAME.edges, each with two
    /// whole numbers a line. Without it, nothing runs.
    data: Option<PathBuf>,
    /// The pairs to align [default: all].
    #[arg(long, value_delimiter = ',')]
    pairs: Vec<String>,
    #[arg(long, value_delimiter = ',', default_value = "auto,fast,optimal")]
    methods: Vec<String>,
    /// A job option, such as steps=7. Several values, as in normalize=true,false, get a row each.
    #[arg(long, value_name = "OPTION=VALUES")]
    set: Vec<String>,
    /// Scramblings to average over. The time is their median.
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..))]
    runs: u64,
    /// The first scrambling.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Instead, align this graph (or this pair's target) with copies that lack some edges, and print TSV.
    #[arg(long, value_name = "GRAPH", conflicts_with = "pairs")]
    sweep: Option<String>,
    /// The percentages of edges that the sweep removes.
    #[arg(long, value_delimiter = ',', default_value = "0,5,10,15,20,25,30", requires = "sweep")]
    noise: Vec<f64>,
    /// Passed by `cargo bench`, and not by `cargo test`.
    #[arg(long, hide = true)]
    bench: bool,
}

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A method with one choice of the options.
struct Variant {
    method: String,
    settings: String,
    options: Options,
}

fn main() -> Outcome<()> {
    // `cargo test --all-targets` passes its own flags and filters.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let arguments = Arguments::parse();
    let Some(data) = &arguments.data else {
        eprintln!("accuracy: skipped, as no data folder was given; see --help");
        return Ok(());
    };
    match &arguments.sweep {
        Some(graph) => sweep(data, graph, &arguments),
        None => table(data, &arguments),
    }
}

fn table(data: &Path, arguments: &Arguments) -> Outcome<()> {
    let variants = variants(arguments)?;
    let mut pairs = arguments.pairs.clone();
    if pairs.is_empty() {
        for entry in data.join("pairs").read_dir()? {
            pairs.push(entry?.file_name().to_string_lossy().into_owned());
        }
        pairs.sort();
    }
    println!("| Pair | Method | Settings | Hits@1 | Hits@5 | MRR | Seconds |");
    println!("| --- | --- | --- | ---: | ---: | ---: | ---: |");
    for pair in pairs {
        let case = Case::read(&data.join("pairs").join(&pair))?;
        for Variant { method, settings, options } in &variants {
            let figures = measure(|seed| case.scrambled(seed), options, arguments)?;
            println!("| {pair} | {method} | {settings} | {} |", figures.join(" | "));
        }
    }
    Ok(())
}

fn sweep(data: &Path, graph: &str, arguments: &Arguments) -> Outcome<()> {
    let variants = variants(arguments)?;
    let pair = data.join("pairs").join(graph);
    let file =
        if pair.is_dir() { pair.join("target.edges") } else { data.join(format!("graphs/{graph}.edges")) };
    let edges = case::read_pairs(&file)?;
    println!("graph\tpercent_removed\tmethod\tsettings\thits_at_1\thits_at_5\tmrr\tseconds");
    for &percent in &arguments.noise {
        for Variant { method, settings, options } in &variants {
            let figures =
                measure(|seed| Case::noisy_copy(&edges, percent, seed).scrambled(seed), options, arguments)?;
            println!("{graph}\t{percent}\t{method}\t{settings}\t{}", figures.join("\t"));
        }
    }
    Ok(())
}

/// Every method with every combination of the values of `--set`.
fn variants(arguments: &Arguments) -> Outcome<Vec<Variant>> {
    let known = serde_json::to_value(Options::default())?;
    let mut choices = vec![Vec::new()];
    for set in &arguments.set {
        let parts = set.split_once('=').filter(|(option, _)| known.get(option).is_some());
        let (option, values) =
            parts.ok_or_else(|| format!("--set {set}: expected a job option, as in steps=7"))?;
        let extended =
            |choice: Vec<_>| values.split(',').map(move |value| [&choice[..], &[(option, value)]].concat());
        choices = choices.into_iter().flat_map(extended).collect();
    }
    let mut variants = Vec::new();
    for method in &arguments.methods {
        for choice in &choices {
            let mut fields = Map::new();
            for &(option, value) in choice.iter().chain(&[("method", method.as_str())]) {
                fields.insert(option.into(), value.parse().unwrap_or_else(|_| Value::from(value)));
            }
            let settings: Vec<_> = choice.iter().map(|(option, value)| format!("{option}={value}")).collect();
            variants.push(Variant {
                method: method.clone(),
                settings: if choice.is_empty() { "defaults".into() } else { settings.join(" ") },
                options: serde_json::from_value(fields.into())?,
            });
        }
    }
    Ok(variants)
}

/// Mean Hits@1, Hits@5 and MRR, and the median seconds in the engine.
fn measure(
    case: impl Fn(u64) -> Scrambled,
    options: &Options,
    arguments: &Arguments,
) -> Outcome<[String; 4]> {
    let (mut sums, mut seconds) = ([0.0; 3], Vec::new());
    for seed in arguments.seed..arguments.seed + arguments.runs {
        let Scrambled { graphs: [source, target], truth } = case(seed);
        let start = Instant::now();
        let alignment = align(&source, &target, options, &Knowledge::default(), &Unobserved)?;
        seconds.push(start.elapsed().as_secs_f64());
        let scores = evaluate(&alignment, &truth);
        sums = [sums[0] + scores.hits_at_1, sums[1] + scores.hits_at_5, sums[2] + scores.mrr];
    }
    seconds.sort_by(f64::total_cmp);
    let [hits_at_1, hits_at_5, mrr] = sums.map(|sum| format!("{:.4}", sum / arguments.runs as f64));
    Ok([hits_at_1, hits_at_5, mrr, format!("{:.3}", seconds[seconds.len() / 2])])
}
