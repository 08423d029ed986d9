//! The advice for a turn, in pieces for the page.

use serde::Serialize;
use serde_json::{Value, json};
use warcouncil_advisor::{Advice, AdvisedStep};
use warcouncil_query::Edit;

use super::live::{LiveFinding, LiveHex};
use super::words::Words;
use super::{Overlay, advice};

/// The answer to `advise`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Advice"))]
pub(crate) struct LiveAdvice {
    #[serde(flatten)]
    finding: LiveFinding,
    steps: Vec<LiveAdvisedStep>,
    summary: Vec<String>,
    caveats: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AdvisedStep"))]
struct LiveAdvisedStep {
    deed: String,
    why: String,
    from: LiveHex,
    to: LiveHex,
    /// The edit of `assume` that plays a move or a recruit. An attack has none, since it can end in many ways.
    #[cfg_attr(test, ts(type = "object | null"))]
    edit: Option<Value>,
    attack: Option<LiveAdvisedAttack>,
    svg: AdvisedStepSvg,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "AdvisedAttack"))]
struct LiveAdvisedAttack {
    target: LiveHex,
    weapon: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AdvisedStepSvg {
    arrows: String,
}

impl LiveAdvice {
    pub(super) fn new(words: Words<'_>, advice: &Advice, finding: LiveFinding) -> Self {
        let step = |(step, number): (&AdvisedStep, usize)| {
            let edit = match step.price {
                Some(_) => Edit::Recruit { type_id: step.type_id.clone(), at: step.walk.to },
                None => Edit::Move(step.walk),
            };
            let attack = step.attack.as_ref().map(|attack| LiveAdvisedAttack {
                target: attack.target.into(),
                weapon: words.weapon(step.unit.unwrap_or(step.walk.from), Some(attack.weapon)),
            });
            let overlay = Overlay {
                arrows: vec![advice::arrow(step, number)],
                marked: step.price.map(|_| step.walk.to),
                ..Overlay::default()
            };
            LiveAdvisedStep {
                deed: advice::deed(words, step),
                why: advice::why(words, advice, step),
                from: step.walk.from.into(),
                to: step.walk.to.into(),
                edit: attack.is_none().then(|| json!(edit)),
                attack,
                svg: AdvisedStepSvg { arrows: overlay.arrows_svg(words.scene) },
            }
        };
        Self {
            finding,
            steps: advice.steps.iter().zip(1..).map(step).collect(),
            summary: advice::summary(words, advice),
            caveats: advice::caveats(words, advice),
        }
    }
}
