//! Advises a whole turn, and reviews a game that has been played: the luck of each side, and its mistakes.
//!
//! Give an [`Adviser`] one side's [`View`](warcouncil_tactics::View) for the steps of its turn. They are advice, not
//! proof. [`Advice::explain`] gives them their reasons and exact odds.
//!
//! Give [`review`] a [`History`](warcouncil_tactics::History). Luck is calculated exactly. A mistake is judged only by
//! what its player could see, and comes with a better play whose odds are exact; its cost in gold is an estimate. The
//! crate reads no files and knows no unit, map or faction by name.

mod advice;
mod attacks;
mod evaluation;
mod explanation;
mod exposure;
mod luck;
mod mistake;
mod review;
mod standing;
mod sum;
mod turn;

pub use advice::{AdviceOptions, Adviser, Attack, ThreatModel, TurnStep, Weights};
pub use explanation::{Advice, AdvisedAttack, AdvisedStep, Reason, Risk, SeriesOdds, Setback, SetbackCause};
pub use luck::{Luck, Measure, Swing, Tally};
pub use mistake::{Fault, Mistake};
pub use review::{Review, ReviewOptions, review};
pub use standing::{Assets, Standing};
