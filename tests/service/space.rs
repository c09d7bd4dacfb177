//! Disk and memory: running out, getting space back, and keeping what nobody asked to delete.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::thread;

use serde_json::json;

use crate::harness::{BINARY, Database, Server, eventually};
use crate::mishaps::{bulky_graph, lasting_job, outcome, refusal, signal, undisturbed, wait_until_frozen};
use crate::samples::{Pair, endless_job, small_job};

/// Runs the binary with a 48 MiB disk at `folder` that only it sees, after `prepare` has run there.
/// `None` where the system lets no user mount one.
fn with_own_disk(folder: &Path, prepare: &str) -> Option<Command> {
    let command = |prepare| {
        let script =
            format!("mount -t tmpfs -o size=48m none \"$0\" && cd \"$0\" && {prepare} && exec \"$@\"");
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--mount", "sh", "-c", &script]).arg(folder);
        command
    };
    if !command("true").arg("true").output().is_ok_and(|trial| trial.status.success()) {
        eprintln!("skipped: this system has no unprivileged mount namespaces");
        return None;
    }
    let mut command = command(prepare);
    command.arg(BINARY);
    Some(command)
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be frozen at a chosen point")]
fn a_full_disk_gives_a_clear_error_and_costs_no_job() {
    let database = Database::sqlite();
    let folder = database.folder.path().to_owned();
    let Some(mut command) = with_own_disk(&folder, "true") else { return };
    // The disk must fill after the second job is claimed, and before it ends.
    command.env("ITERALIGN_FAULT", "freeze@seed-5");
    let mut server = Server::launch(command, database, &["--lease-seconds", "1", "--threads", "1"]);
    let disk = PathBuf::from(format!("/proc/{}/root{}", server.process.id(), folder.display()));
    let (earlier, _) = server.run(&small_job());
    let stored = outcome(&server, &earlier);

    let running = thread::scope(|scope| {
        // The freeze may come before the answer.
        let running = scope.spawn(|| server.submit(&lasting_job()));
        wait_until_frozen(&server.process);
        let filled = io::copy(&mut io::repeat(0), &mut File::create(disk.join("filler")).unwrap());
        signal(&server.process, libc::SIGCONT);
        assert_eq!(filled.unwrap_err().kind(), ErrorKind::StorageFull);
        running.join().unwrap()
    });
    let problem = server.send("POST", "/graphs", &[], bulky_graph(2_000_000)).problem(507, "storage_full");
    assert!(problem["detail"].as_str().unwrap().contains("disk is full"));
    server.post_job(&small_job(), &[]).problem(507, "storage_full");
    server.database.wait_for_log("the database failed; will try again");
    assert_eq!(outcome(&server, &earlier), stored);

    fs::remove_file(disk.join("filler")).unwrap();
    assert_eq!(outcome(&server, &running), undisturbed(&lasting_job()));
    assert_eq!(server.wait(&running)["attempts"], 1);

    // An upload that fills the disk by itself gives the space back.
    server.send("POST", "/graphs", &[], bulky_graph(40_000_000)).problem(507, "storage_full");
    let graph = bulky_graph(5_000_000);
    eventually("there is room", || (server.send("POST", "/graphs", &[], &graph).status == 201).then_some(()));
    assert_eq!([server.items("/jobs").len(), server.items("/graphs").len()], [2, 5]);

    // The disk goes with the process, but an open file stays.
    let mut file = File::open(disk.join("test.db")).unwrap();
    assert!(server.terminate().success());
    io::copy(&mut file, &mut File::create(folder.join("test.db")).unwrap()).unwrap();
    server.database.assert_sound();
    assert_eq!(outcome(&server.restart(&[]), &earlier), stored);
}

#[test]
fn users_who_have_filled_the_disk_can_still_delete() {
    let database = Database::sqlite();
    let Some(command) = with_own_disk(database.folder.path(), "true") else { return };
    let server = Server::launch(command, database, &[]);
    for bytes in [2_000_000, 100_000, 2000] {
        let graph = bulky_graph(bytes);
        let mut answers = std::iter::repeat_with(|| server.send("POST", "/graphs", &[], &graph));
        answers.find(|answer| answer.status != 201).unwrap().problem(507, "storage_full");
    }
    let oldest = server.items("/graphs").pop().unwrap();
    server.delete(&format!("/graphs/{}", oldest["id"].as_str().unwrap())).expect(204);
    server.run(&small_job());
}

/// Needs no mount, and so runs everywhere.
#[test]
fn a_quota_is_treated_as_a_full_disk() {
    let mut command = Command::new(BINARY);
    let limit = || {
        // SAFETY: the call may follow a fork, and the pointer is to a live value.
        unsafe {
            libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: 2 << 20, rlim_max: 2 << 20 });
        }
        Ok(())
    };
    // SAFETY: as above.
    unsafe { command.pre_exec(limit) };
    let server = Server::launch(command, Database::sqlite(), &[]);
    server.send("POST", "/graphs", &[], bulky_graph(3_000_000)).problem(507, "storage_full");
    server.run(&small_job());
    server.database.assert_sound();
}

#[test]
fn jobs_are_admitted_against_the_limit_of_the_container() {
    let limit = "mkdir memory && echo 41943040 | tee memory.max >memory/memory.limit_in_bytes";
    let Some(command) = with_own_disk(Path::new("/sys/fs/cgroup"), limit) else { return };
    let server = Server::launch(command, Database::new(), &[]);
    let problem = server.post_job(&endless_job(), &[]).problem(422, "job_too_large");
    assert!(problem["detail"].as_str().unwrap().contains("may use 18.00 MiB"), "{problem}");
}

#[test]
fn a_container_of_two_gibibytes_has_room_to_read_ten_million_edges() {
    let limit = "mkdir memory && echo 2147483648 | tee memory.max >memory/memory.limit_in_bytes";
    let Some(command) = with_own_disk(Path::new("/sys/fs/cgroup"), limit) else { return };
    let server = Server::launch(command, Database::new(), &[]);
    let file = "100000 200000\n".repeat(10_000_000);
    assert_eq!(
        server.send("POST", "/graphs", &[], file).expect(201)["dropped"]["duplicate_edges"],
        9_999_999
    );
}

#[test]
fn deleting_frees_the_space() {
    let server = Server::start(&[]);
    let database = &server.database;
    let bytes = || match database.is_postgres() {
        true => {
            // What autovacuum does in its own time.
            database.execute("VACUUM chunks");
            database.sql::<i64>("SELECT pg_total_relation_size('chunks')").unwrap() as u64
        }
        false => {
            let size = |name| fs::metadata(database.folder.path().join(name)).unwrap().len();
            size("test.db") + size("test.db-wal")
        }
    };
    let (job, _) = server.run(&Pair::new(60).request(json!({"seeds": [["a1", Pair::new(60).partner(1)]]})));
    let graph = server.upload(bulky_graph(12_000_000));
    assert!(bytes() > 12_000_000);
    server.delete(&job).expect(204);
    server.delete(&format!("/graphs/{graph}")).expect(204);
    eventually("the space is free", || (bytes() < 1_000_000).then_some(()));
    assert_eq!(["chunks", "iterations", "graphs"].map(|table| database.count(table)), [0; 3]);
}

#[test]
fn graphs_go_with_the_last_of_their_jobs_though_all_are_deleted_at_once() {
    let server = Server::start(&["--workers", "0"]);
    for _ in 0..10 {
        let first = server.submit(&small_job());
        let job = server.get(&first).expect(200);
        let second = server.submit(&json!({"source": job["target"], "target": job["source"]}));
        thread::scope(|scope| {
            scope.spawn(|| server.delete(&first).expect(204));
            server.delete(&second).expect(204);
        });
    }
    assert!(server.items("/graphs").is_empty());
}

#[test]
fn only_a_retention_period_deletes_and_only_what_is_old_and_idle() {
    let server = Server::start(&[]);
    let [idle, needed, lately_used, of_old_job] = [(); 4].map(|()| server.upload(Pair::new(60).source()));
    let request = |graph| json!({"source": graph, "target": graph});
    server.run(&small_job());
    server.run(&request(&of_old_job));
    let (deleted_by_user, _) = server.run(&request(&lately_used));
    let server = server.restart(&["--workers", "0"]);
    let waiting = server.submit(&request(&needed));
    let year = 365 * 86_400_000i64;
    server.database.execute(&format!(
        "UPDATE jobs SET created_at = created_at - {year}, finished_at = finished_at - {year};
        UPDATE graphs SET created_at = created_at - {year}, used_at = used_at - {year}"
    ));

    let server = server.restart(&["--workers", "0"]);
    server.delete(&deleted_by_user).expect(204);
    let (recent, fresh) = (server.submit(&small_job()), server.upload("a,b\nb,c\n"));
    server.send("POST", &format!("{recent}/cancel"), &[], "").expect(200);
    assert_eq!([server.items("/jobs").len(), server.items("/graphs").len()], [4, 9]);

    assert!(refusal(&server.database.url, &["--retention-days", "0"]).contains("above 0"));
    let server = server.restart(&["--workers", "0", "--retention-days", "30"]);
    server.database.wait_for_log("past its retention");
    assert_eq!([server.items("/jobs").len(), server.items("/graphs").len()], [2, 5]);
    let status = |path: String| server.get(&path).status;
    assert_eq!([waiting, recent].map(status), [200; 2]);
    let graphs = [idle, of_old_job, needed, lately_used, fresh];
    assert_eq!(graphs.map(|id| status(format!("/graphs/{id}"))), [404, 404, 200, 200, 200]);
    eventually("the space is free", || (server.database.count("chunks") == 5).then_some(()));
}
