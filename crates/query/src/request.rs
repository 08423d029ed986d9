//! What can be asked.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use warcouncil_advisor::AdviceOptions;
use warcouncil_tactics::{Attack, FightRequest, Hex, Moment, Move, Moves, Play, SideId, Sight, ThreatOptions};

use crate::Edit;

/// How long `danger` searches, and `advise` for the enemies' reply, unless a request says otherwise.
pub const DANGER_TIME_LIMIT: Duration = Duration::from_secs(2);
/// How long `kill` searches unless a request says otherwise.
pub const KILL_TIME_LIMIT: Duration = Duration::from_secs(10);
/// The most planned moves in a request, and the most edits.
pub const MAX_MOVES: usize = 1000;
/// The most [`work`](AdviceOptions::work) that a request in JSON can ask for. Planning cannot be cancelled.
pub const MAX_WORK: u32 = 10_000;
/// How many mistakes of each side a review lists unless a request says otherwise.
pub const MISTAKES_SHOWN: usize = 3;

/// One question. Further options will be fields of [`Request`] or new questions.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Question {
    /// The map, the sides and the time of day.
    Board,
    /// The units that are seen.
    Units,
    /// Where a unit can go.
    Reach { unit: Hex, moves: Moves },
    /// Who can attack a hex.
    Attackers { hex: Hex },
    /// Threat and support on a hex; with `explain`, every candidate that was weighed too.
    Threat { hex: Hex, options: ThreatOptions, explain: bool },
    /// Threat and support on every hex.
    ThreatMap { options: ThreatOptions },
    /// The odds of one fight; with `compare`, those of the attacker's other weapons too.
    Fight { fight: FightRequest, compare: bool },
    /// The best way to kill a unit, or the odds of the given `attacks`.
    Kill { target: Hex, attacks: Option<Vec<Attack>> },
    /// The best way to kill each enemy that can be attacked.
    Targets,
    /// The chance that a unit is killed on each hex where it can end its move.
    Danger { unit: Hex },
    /// The chance that each of the side's units is killed where it stands.
    #[doc(alias = "danger")]
    Standing,
    /// The actions of the game, as far as the side saw them.
    History,
    /// The luck of the game, and so many of the costliest mistakes of each side: of all sides if the game is a replay
    /// and none is named.
    Review { mistakes: usize },
    /// The rest of the turn of the asking side, which must be to move.
    Advise { options: AdviceOptions },
}

/// A question, and who asks it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// The question.
    pub question: Question,
    /// The side that asks. Default: the side to move.
    pub side: Option<SideId>,
    /// How much it sees.
    pub sight: Sight,
    /// The moment of a replay, or of a save's past. Default: a save's present, or a replay's end.
    pub when: Option<Moment>,
    /// How the attackers of `kill` and `danger` play.
    pub play: Play,
    /// Whether a kill comes with its [`Price`](crate::Price). Default: under best play.
    pub price: Option<bool>,
    /// Suppositions, made in order before the planned moves.
    pub assume: Vec<Edit>,
    /// Planned moves, made in order before the question is answered.
    pub moves: Vec<Move>,
    /// How long a search may run. Default: [`KILL_TIME_LIMIT`] or [`DANGER_TIME_LIMIT`].
    pub time_limit: Option<Duration>,
    /// A search gives what it has soon after this becomes true.
    pub cancel: Option<Arc<AtomicBool>>,
}

impl Request {
    /// The question, asked by the side to move with what it can see.
    #[must_use]
    pub fn new(question: Question) -> Self {
        Self {
            question,
            side: None,
            sight: Sight::Player,
            when: None,
            play: Play::Fixed,
            price: None,
            assume: Vec::new(),
            moves: Vec::new(),
            time_limit: None,
            cancel: None,
        }
    }
}
