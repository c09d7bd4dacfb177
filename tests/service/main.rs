//! Tests of the real binary, as its users call it. They share one executable, since each costs a link.

mod access;
mod command_line;
mod graphs;
mod harness;
mod jobs;
mod knowledge;
mod limits;
mod operations;
mod page;
mod queue;
mod results;
mod samples;
mod spec;
