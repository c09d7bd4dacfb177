//! `auto` on generated graphs whose answer is known, through the library.

mod case;
mod confidence;
mod doubt;
mod generators;
mod knowledge;
mod objectives;
mod pieces;
mod running;
mod shapes;
mod starts;
mod types;
