//! `auto` on generated graphs whose answer is known, through the library.

mod case;
mod confidence;
mod generators;
mod knowledge;
mod running;
mod shapes;
