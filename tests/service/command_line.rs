use std::fs;
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::downloads::fetch;
use crate::harness::{BINARY, Server};
use crate::samples::{Pair, rows};

/// A folder with `a.csv`, `b.csv` and `truth.csv`.
struct Folder(TempDir);

impl Folder {
    fn new(pair: &Pair) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, content) in
            [("a.csv", pair.source()), ("b.csv", pair.target()), ("truth.csv", pair.truth())]
        {
            folder.write(name, &content);
        }
        folder
    }

    fn write(&self, name: &str, content: &str) {
        fs::write(self.0.path().join(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.current_dir(self.0.path()).arg("align").args(arguments.split(' '));
        command
    }

    /// Standard output and standard error of a run that must end with this code.
    #[track_caller]
    fn align(&self, arguments: &str, code: i32) -> [String; 2] {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let streams = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(status.code(), Some(code), "{arguments}: {}", streams[1]);
        streams
    }
}

#[test]
fn the_command_gives_what_the_api_gives() {
    let pair = Pair::new(150);
    let (server, folder) = (Server::start(&[]), Folder::new(&pair));
    for method in ["auto", "fast"] {
        let (path, job) = server
            .run(&pair.request(json!({"method": method, "random_seed": 3, "truth": rows(&pair.truth())})));
        let options = format!("--method {method} --random-seed 3 --truth truth.csv --threads 1");
        let [matches, said] =
            folder.align(&format!("a.csv b.csv {options} --summary s.json --candidates c.csv"), 0);
        assert_eq!(matches, server.matches_csv(&path));
        assert_eq!(folder.read("c.csv"), server.get(&format!("{path}/candidates?format=csv")).text);
        assert!(said.contains("150 nodes") && said.contains("Hits@1"), "{said}");
        let summary: Value = serde_json::from_str(&folder.read("s.json")).unwrap();
        for field in ["options", "summary", "evaluation"] {
            assert_eq!(summary[field], job[field]);
        }
    }
}

#[test]
fn exit_codes_tell_failures_apart_and_no_failure_touches_a_file() {
    let pair = Pair::new(40);
    let folder = Folder::new(&pair);
    folder.write("old.csv", "precious");
    folder.write("broken.csv", "a,b\nb,c\nc\nc,d\n");
    for (arguments, code, cause) in [
        ("a.csv missing.csv -o old.csv", 1, "missing.csv"),
        ("a.csv b.csv -o no/folder.csv", 1, "no/folder.csv"),
        ("a.csv b.csv -o ./a.csv", 2, "already an input"),
        ("a.csv b.csv -o old.csv --diff old.csv", 2, "already an input or output"),
        ("a.csv b.csv --summary -", 2, "standard output"),
        ("a.csv b.csv -o old.csv --first-batch 3", 2, "--first-batch"),
        ("a.csv broken.csv -o old.csv", 3, "broken.csv: line 3"),
        ("b.csv a.csv -o old.csv --seeds truth.csv", 3, "truth.csv: line"),
        ("a.csv b.csv -o old.csv --job-memory 1kB", 4, "needs about"),
    ] {
        let [out, said] = folder.align(arguments, code);
        assert!(out.is_empty() && said.contains(cause), "{arguments}: {said}");
    }
    assert_eq!([folder.read("old.csv"), folder.read("a.csv")], ["precious".into(), pair.source()]);
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 5);

    assert_eq!(folder.align("a.csv b.csv -q -o old.csv", 0), ["", ""]);
    assert!(folder.read("old.csv").starts_with("source,target,confidence,iteration"));
}

#[test]
fn an_unreliable_result_fails_only_on_request() {
    let folder = Folder::new(&Pair::new(300));
    folder.write("unrelated.csv", &Pair::new(301).target());
    assert!(folder.align("a.csv unrelated.csv", 0)[1].contains("NOT reliable"));
    assert!(folder.align("a.csv unrelated.csv -q", 0)[1].starts_with("warning: the result is not reliable"));
    assert!(folder.align("a.csv unrelated.csv -q --require-reliable", 5)[1].contains("not reliable"));
}

#[test]
fn each_output_takes_its_format_from_its_extension() {
    let pair = Pair::new(80);
    let (server, folder) = (Server::start(&[]), Folder::new(&pair));
    let (job, _) = server.run(&pair.request(json!({})));
    let outputs = [
        ("output", "m.Parquet", "matches?format=parquet"),
        ("candidates", "c.xlsx", "candidates?format=xlsx"),
        ("diff", "d.jsonl", "diff?format=ndjson"),
        ("questions", "q.txt", "questions?format=csv"),
        ("ambiguities", "m.csv", "ambiguities?format=csv"),
        ("suspect-seeds", "s.csv", "suspect_seeds?format=csv"),
        ("types", "t.csv", "types?format=csv"),
        ("graph", "g.graphml", "graph"),
    ];
    let flags: String = outputs.iter().map(|(flag, file, _)| format!(" --{flag} {file}")).collect();
    folder.align(&format!("a.csv b.csv{flags}"), 0);
    for (_, file, route) in outputs {
        assert!(
            fs::read(folder.0.path().join(file)).unwrap() == fetch(&server, &format!("{job}/{route}")),
            "{file}"
        );
    }
    for file in ["seeds.parquet", "seeds.xlsx"] {
        folder.align(&format!("a.csv b.csv -o {file}"), 0);
        let [summary, _] = folder.align(&format!("a.csv b.csv --seeds {file} -o again.csv --summary -"), 0);
        assert_eq!(serde_json::from_str::<Value>(&summary).unwrap()["tables"], json!({"seeds": 80}));
    }
    folder.align("a.csv b.csv -o m.xlsx --output-format csv", 0);
    assert_eq!(folder.read("m.xlsx"), server.matches_csv(&job));
}

#[test]
fn each_file_has_its_own_hints_and_graphs_that_differ_never_score_one() {
    let folder = Folder::new(&Pair::new(20));
    folder.write("old.csv", "year,mentor,pupil,hours\n1990,a,b,2\n1991,b,c,1\n");
    folder.write("new.csv", "source,target,weight\na,b,50\nb,c,1\n");
    let hints = "--source.source-column mentor --source.target-column 3 --source.weight-column hours";
    let [_, said] =
        folder.align(&format!("old.csv new.csv {hints} --target.header --seed-equal-names --diff d.csv"), 0);
    assert!(said.contains("the graphs differ") && !said.contains("S3 1.000"), "{said}");
    assert!(folder.read("d.csv").ends_with("\n,a,b,a,b,weight,,,2.0,50.0\n"));
    let [_, said] = folder.align("new.csv old.csv --weight-column hours", 3);
    assert!(said.contains("--source.weight-column is for this file alone"), "{said}");
}

#[test]
fn a_pipeline_can_feed_it_and_close_its_output() {
    let folder = Folder::new(&Pair::new(100));
    let mut command = folder.command("- b.csv -q --summary s.json");
    let mut process =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(process.stdout.take());
    std::io::copy(&mut folder.read("a.csv").as_bytes(), &mut process.stdin.take().unwrap()).unwrap();
    let output = process.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
    assert!(folder.read("s.json").contains("expected_accuracy"));
}

#[test]
fn a_first_row_that_may_be_a_header_is_warned_of_with_its_flag() {
    let folder = Folder::new(&Pair::new(40));
    folder.write("frame.csv", "0,1\n5,6\n6,0\n");
    let [_, said] = folder.align("frame.csv frame.csv", 0);
    assert!(
        said.contains("warning: source: ") && said.contains("pandas") && said.contains("set --header=true"),
        "{said}"
    );
    for (header, edges) in [(true, "2 edges"), (false, "3 edges")] {
        let [_, said] = folder.align(&format!("frame.csv frame.csv --header={header}"), 0);
        assert!(said.contains(edges), "{said}");
    }
}
