//! How soon a cancelled job frees its threads, and how closely a job keeps its time limit.

use std::time::Duration;

use crate::harness::{Server, eventually};
use crate::{Bench, once, row, stored};

pub fn run(bench: &Bench) {
    if !bench.wants("cancel") && !bench.wants("limit") {
        return;
    }
    let server = Server::start(&[]);
    let mut request = stored(&server, bench.edge_lists());
    let (whole, _) = once(|| server.run(&request));
    row("a whole job", whole, None, "");
    for percent in [2, 10, 25, 50, 75, 90] {
        let name = format!("cancel/at {percent}%");
        if bench.wants(&name) {
            cancel(&name, &server, &server.submit(&request), whole * percent / 100);
        }
    }
    for percent in [5, 25, 50, 75] {
        let (name, limit) = (format!("limit/of {percent}%"), whole * percent / 100);
        if bench.wants(&name) {
            request["time_limit_seconds"] = limit.as_secs_f64().into();
            let (time, (_, job)) = once(|| server.run(&request));
            row(&name, time, None, format!("for {limit:.2?}; {} matched", job["summary"]["matched"]));
        }
    }
}

fn cancel(name: &str, server: &Server, job: &str, delay: Duration) {
    // An attempt is counted only once its threads are free.
    let attempts = || -> Vec<String> {
        let metrics = server.get("/metrics").text;
        metrics
            .lines()
            .filter(|line| line.starts_with("iteralign_job_seconds_count"))
            .map(Into::into)
            .collect()
    };
    std::thread::sleep(delay);
    let before = attempts();
    let (answered, answer) = once(|| server.send("POST", &format!("{job}/cancel"), &[], ""));
    if answer.status == 409 || answer.expect(200)["started_at"].is_null() {
        return println!("{name}: the job was not running");
    }
    let (freed, ()) = once(|| eventually("the attempt ends", || (attempts() != before).then_some(())));
    let phase = &answer.expect(200)["progress"]["phase"];
    row(name, answered + freed, None, format!("answered in {answered:.1?}, during {phase}"));
}
