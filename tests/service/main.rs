//! Tests of the real binary, as its users call it. They share one executable, since each costs a link.

mod access;
mod based_on;
mod cluster;
mod command_line;
#[cfg(debug_assertions)]
mod commit_points;
mod crashes;
mod doubts;
mod downloads;
mod explanations;
mod graphs;
mod harness;
mod jobs;
mod knowledge;
mod limits;
#[cfg(target_os = "linux")]
mod memory;
mod mishaps;
mod operations;
mod page;
mod pipelines;
mod postgres;
mod programs;
mod proxy;
mod queue;
mod receiver;
mod relay;
mod releases;
mod results;
mod samples;
mod space;
mod spec;
mod upkeep;
mod webhooks;
