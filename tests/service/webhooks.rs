//! Webhooks, against a receiver on loopback.

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::{Value, json};

use crate::harness::{Database, Server, eventually, faulty};
use crate::mishaps::refusal;
use crate::receiver::{Delivery, Receiver};
use crate::samples::Pair;

pub const SECRET: &str = "whsec_MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIz";
const KEY: &[u8] = b"012345678901234567890123";

fn flags(receiver: &Receiver) -> [&str; 4] {
    ["--webhook-origins", &receiver.origin, "--webhook-secret", SECRET]
}

pub fn job_for(origin: &str) -> Value {
    Pair::new(20).request(json!({"webhook": format!("{origin}/hook?run=7"), "name": "nightly"}))
}

fn signature(delivery: &Delivery, key: &[u8]) -> String {
    let Delivery { headers, body, .. } = delivery;
    let signed = format!("{}.{}.{body}", headers["webhook-id"], headers["webhook-timestamp"]);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key).unwrap().chain_update(signed).finalize();
    format!("v1,{}", BASE64_STANDARD.encode(mac.into_bytes()))
}

pub fn wait_for_status(server: &Server, job: &str, status: &str) {
    eventually(status, || (server.get(job).expect(200)["webhook_status"] == status).then_some(()));
}

#[test]
fn a_job_is_posted_signed_and_retried_until_it_is_accepted() {
    let receiver = Receiver::start();
    let other_key = [7; 32];
    let secrets = format!("{SECRET},whsec_{}", BASE64_STANDARD.encode(other_key));
    let server = Server::start(&["--webhook-origins", &receiver.origin, "--webhook-secret", &secrets]);
    let (path, job) = server.run(&job_for(&receiver.origin));

    let first = receiver.next().respond("500 Oops");
    let second = receiver.next().respond("204 No Content");
    wait_for_status(&server, &path, "delivered");
    for delivery in [&first, &second] {
        assert_eq!(delivery.line, "POST /hook?run=7 HTTP/1.1");
        assert_eq!(delivery.headers["content-type"], "application/json");
        assert_eq!(serde_json::from_str::<Value>(&delivery.body).unwrap(), job);
        let signatures = [signature(delivery, KEY), signature(delivery, &other_key)];
        assert_eq!(delivery.headers["webhook-signature"], signatures.join(" "));
    }
    assert_eq!(first.headers["webhook-id"], second.headers["webhook-id"]);
    assert!(first.headers["webhook-timestamp"] < second.headers["webhook-timestamp"]);
    assert!(receiver.has_nothing());
}

#[test]
fn a_cancelled_job_is_posted_and_a_redirect_is_not_followed() {
    let (receiver, elsewhere) = (Receiver::start(), Receiver::start());
    let server = Server::start(&[&flags(&receiver)[..], &["--workers", "0"]].concat());
    let job = server.submit(&job_for(&receiver.origin));
    server.send("POST", &format!("{job}/cancel"), &[], "").expect(200);
    for status in ["302 Found", "307 Temporary Redirect"] {
        let delivery = receiver.next().respond(&format!("{status}\r\nLocation: {}/hook", elsewhere.origin));
        assert!(delivery.body.contains(r#""status":"cancelled""#));
    }
    receiver.next().respond("410 Gone");
    wait_for_status(&server, &job, "failed");
    assert!(elsewhere.has_nothing());
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only a debug build can be killed at a chosen point")]
fn a_crash_at_any_step_loses_no_webhook() {
    for point in ["after-finish", "before-webhook", "after-webhook"] {
        let receiver = Receiver::start();
        let server = Server::start(&[&flags(&receiver)[..], &["--workers", "0"]].concat());
        let (job, database) = (server.submit(&job_for(&receiver.origin)), server.database.clone());
        drop(server);
        let mut doomed = Server::launch(faulty(&format!("kill@{point}")), database, &flags(&receiver));
        if point == "after-webhook" {
            receiver.next().respond("200 OK");
        }
        doomed.process.wait().unwrap();
        // On PostgreSQL the dead sender's lease would take twenty seconds to run out.
        if doomed.database.is_postgres() {
            doomed.database.execute("UPDATE jobs SET webhook_due_at = webhook_due_at - 20000");
        }
        let server = doomed.restart(&flags(&receiver));
        assert!(receiver.next().respond("200 OK").body.contains(r#""status":"succeeded""#), "{point}");
        wait_for_status(&server, &job, "delivered");
    }
}

#[test]
fn only_listed_origins_get_webhooks() {
    let (listed, unlisted) = (Receiver::start(), Receiver::start());
    let server = Server::start(&[&flags(&listed)[..], &["--workers", "0"]].concat());
    let (ours, theirs) = (&listed.origin, unlisted.origin.trim_start_matches("http://"));
    for origin in [
        unlisted.origin.clone(),
        format!("{ours}@{theirs}"),
        ours.replace("http", "https"),
        "nonsense".into(),
    ] {
        assert_eq!(server.post_job(&job_for(&origin), &[]).problem(422, "invalid_field")["field"], "webhook");
    }
    Server::start(&[]).post_job(&job_for(ours), &[]).problem(422, "invalid_field");

    // The list in force when the job ends is the one that counts.
    server.submit(&job_for(ours));
    let server = server.restart(&flags(&unlisted));
    server.database.wait_for_log("is not among the server's --webhook-origins");
    assert!(listed.has_nothing() && unlisted.has_nothing());
}

#[test]
fn a_server_refuses_webhook_settings_that_are_unsafe() {
    let (database, receiver) = (Database::sqlite(), Receiver::start());
    let said = |origins: &str, secret: &[&str]| {
        refusal(&database.url, &[&["--webhook-origins", origins], secret].concat())
    };
    assert!(said(&receiver.origin, &[]).contains("--webhook-secret"));
    let weak = said(&receiver.origin, &["--webhook-secret", "hunter22"]);
    assert!(weak.contains("random bytes") && !weak.contains("hunter22"), "{weak}");
    assert!(said(&format!("{}/hook", receiver.origin), &["--webhook-secret", SECRET]).contains("no path"));
}
