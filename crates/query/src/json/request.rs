//! Requests as JSON, in the form that `parse` reads.

use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use warcouncil_tactics::{Attack, FightRequest, Moves, Sight};

use super::history::MomentJson;
use super::threat::OptionsJson;
use super::{HexJson, MoveJson};
use crate::words::play_word;
use crate::{Edit, Question, Request};

#[derive(Serialize)]
struct RequestJson {
    #[serde(flatten)]
    question: QuestionJson,
    side: Option<u8>,
    see_all: bool,
    as_ai: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    when: Option<MomentJson>,
    play: &'static str,
    price: Option<bool>,
    assume: Vec<Edit>,
    moves: Vec<MoveJson>,
    time_limit: Option<f64>,
}

#[derive(Serialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum QuestionJson {
    Board,
    Units,
    Reach {
        unit: HexJson,
        full_moves: bool,
    },
    #[serde(rename = "reach")]
    Attackers {
        to: HexJson,
    },
    Threat {
        hex: Option<HexJson>,
        #[serde(flatten)]
        options: OptionsJson,
        explain: bool,
    },
    Fight {
        attacker: HexJson,
        defender: HexJson,
        from: Option<HexJson>,
        weapon: Option<usize>,
        as_game: bool,
        next_turn: bool,
        compare: bool,
    },
    Kill {
        target: Option<HexJson>,
        attacks: Option<Vec<AttackJson>>,
    },
    Danger {
        unit: Option<HexJson>,
    },
    History,
    Review {
        mistakes: usize,
    },
    Advise {
        work: u32,
        weights: Map<String, Value>,
    },
}

#[derive(Serialize)]
struct AttackJson {
    unit: HexJson,
    from: HexJson,
    weapon: usize,
    step_aside: Option<MoveJson>,
}

impl AttackJson {
    fn new(attack: &Attack) -> Self {
        let step_aside = attack.step_aside.map(MoveJson::from);
        Self { unit: attack.unit.into(), from: attack.from.into(), weapon: attack.weapon, step_aside }
    }
}

impl QuestionJson {
    fn new(question: &Question) -> Self {
        match *question {
            Question::Board => Self::Board,
            Question::Units => Self::Units,
            Question::Reach { unit, moves } => Self::Reach { unit: unit.into(), full_moves: moves == Moves::Full },
            Question::Attackers { hex } => Self::Attackers { to: hex.into() },
            Question::Threat { hex, options, explain } => {
                Self::Threat { hex: Some(hex.into()), options: options.into(), explain }
            }
            Question::ThreatMap { options } => Self::Threat { hex: None, options: options.into(), explain: false },
            Question::Fight { fight, compare } => {
                let FightRequest { attacker, defender, from, weapon, as_game, next_turn, .. } = fight;
                let (attacker, defender, from) = (attacker.into(), defender.into(), from.map(HexJson::from));
                Self::Fight { attacker, defender, from, weapon, as_game, next_turn, compare }
            }
            Question::Kill { target, ref attacks } => Self::Kill {
                target: Some(target.into()),
                attacks: attacks.as_ref().map(|attacks| attacks.iter().map(AttackJson::new).collect()),
            },
            Question::Targets => Self::Kill { target: None, attacks: None },
            Question::Danger { unit } => Self::Danger { unit: Some(unit.into()) },
            Question::Standing => Self::Danger { unit: None },
            Question::History => Self::History,
            Question::Review { mistakes } => Self::Review { mistakes },
            Question::Advise { mut options } => {
                let weights = options.weights.named().map(|(name, weight)| (name.to_owned(), (*weight).into()));
                Self::Advise { work: options.work, weights: weights.collect() }
            }
        }
    }
}

/// As `docs/query.md` describes it. [`Request::cancel`] is left out.
impl Serialize for Request {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (see_all, as_ai) = match self.sight {
            Sight::Player => (false, false),
            Sight::All => (true, false),
            Sight::Ai => (false, true),
            _ => return Err(S::Error::custom("a request has no field for this kind of sight")),
        };
        let request = RequestJson {
            question: QuestionJson::new(&self.question),
            side: self.side.map(|side| side.0),
            see_all,
            as_ai,
            when: self.when.map(MomentJson::from),
            play: play_word(self.play),
            price: self.price,
            assume: self.assume.clone(),
            moves: self.moves.iter().copied().map(MoveJson::from).collect(),
            time_limit: self.time_limit.map(|limit| limit.as_secs_f64()),
        };
        request.serialize(serializer)
    }
}

/// By [`Request::from_json`], whose errors are data and can be worded in any language.
impl<'de> Deserialize<'de> for Request {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
