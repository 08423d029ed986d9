//! Tests of the public interface. The `twin` modules work each answer out again, slowly and from the rules alone.

mod fixture;
mod quirks;
mod random;
mod twin;

mod against_twins;
mod best_bounds;
mod best_play;
mod coming_turn;
mod fog;
mod limits;
mod play;
mod pruning;
mod reports;
mod sequences;
mod unusual_rules;
