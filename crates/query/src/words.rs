//! The words for a request's choices, which JSON and the command line share.

use warcouncil_tactics::{Assignment, Play, Proof, Rating};

/// Each [`Rating`] by its word, the default first.
pub const RATINGS: &[(&str, Rating)] = &[named_rating(Rating::Wesnoth), named_rating(Rating::Classic)];

/// Each [`Assignment`] by its word, the default first.
pub const ASSIGNMENTS: &[(&str, Assignment)] =
    &[named_assignment(Assignment::Best), named_assignment(Assignment::Greedy)];

/// Each [`Play`] by its word, the default first.
pub const PLAYS: &[(&str, Play)] = &[(play_word(Play::Fixed), Play::Fixed), (play_word(Play::Best), Play::Best)];

/// The word for a variant that a newer `tactics` has added. Within one release, clippy leaves none without its own.
pub(crate) const UNKNOWN: &str = "unknown";

pub(crate) const fn rating_word(rating: Rating) -> &'static str {
    match rating {
        Rating::Wesnoth => "wesnoth",
        Rating::Classic => "classic",
        _ => UNKNOWN,
    }
}

pub(crate) const fn assignment_word(assignment: Assignment) -> &'static str {
    match assignment {
        Assignment::Best => "best",
        Assignment::Greedy => "greedy",
        _ => UNKNOWN,
    }
}

pub(crate) const fn play_word(play: Play) -> &'static str {
    match play {
        Play::Fixed => "fixed",
        Play::Best => "best",
        _ => UNKNOWN,
    }
}

pub(crate) const fn proof_word(proof: Proof) -> &'static str {
    match proof {
        Proof::Optimal => "optimal",
        Proof::Feasible => "feasible",
        _ => UNKNOWN,
    }
}

const fn named_rating(rating: Rating) -> (&'static str, Rating) {
    (rating_word(rating), rating)
}

const fn named_assignment(assignment: Assignment) -> (&'static str, Assignment) {
    (assignment_word(assignment), assignment)
}
