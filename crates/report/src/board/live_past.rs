//! A game's history and its review, in pieces for the page.

use serde::Serialize;
use warcouncil_query::{Entry, Explanation, MomentJson, Reviewed, Seen};
use warcouncil_tactics::{Hex, Moment};

use super::course::{self, Course};
use super::live::LiveHex;
use super::overlay::{Arrow, NumberedAttack};
use super::words::Words;
use super::{Overlay, history, luck, review};

/// A moment that the page can go to, with what to say and to draw there.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Highlight"))]
struct LiveHighlight {
    #[cfg_attr(test, ts(type = "{ turn: number, side: number, action: number }"))]
    when: MomentJson,
    lines: Vec<String>,
    at: Option<LiveHex>,
    svg: HighlightSvg,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct HighlightSvg {
    arrows: String,
}

impl LiveHighlight {
    fn new(when: Moment, lines: Vec<String>, at: Option<Hex>, arrows: String) -> Self {
        Self { when: when.into(), lines, at: at.map(LiveHex::from), svg: HighlightSvg { arrows } }
    }
}

/// The answer to `history`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "History"))]
pub(crate) struct LiveHistory {
    steps: Vec<LiveHighlight>,
    stopped: Option<String>,
}

fn attack_arrow([unit, target]: [Hex; 2]) -> Arrow {
    Arrow { unit, to: unit, attack: Some(NumberedAttack { number: 1, target }) }
}

impl LiveHistory {
    pub(super) fn new(words: Words<'_>, entries: &[Entry], stop: Option<&Explanation>) -> Self {
        let step = |entry: &Entry| {
            let (at, arrow) = match &entry.seen {
                Seen::Move { from, to, .. } => {
                    (to.or(*from), from.zip(*to).map(|(unit, to)| Arrow { unit, to, attack: None }))
                }
                Seen::Attack { battle, .. } => {
                    (Some(battle.engagement.hexes()[1]), Some(attack_arrow(battle.engagement.hexes())))
                }
                Seen::Recruit { at, .. } | Seen::Recall { at, .. } => (Some(*at), None),
                Seen::TurnBegins => (None, None),
                _ => (None, None),
            };
            let arrows = Overlay { arrows: Vec::from_iter(arrow), ..Overlay::default() }.arrows_svg(words.scene);
            LiveHighlight::new(entry.moment, vec![history::describe(words, entry)], at, arrows)
        };
        let stopped = entries.last().zip(stop).map(|(last, why)| history::stopped(words.lang, last.moment, why));
        Self { steps: entries.iter().map(step).collect(), stopped }
    }
}

/// The answer to `review`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Review"))]
pub(crate) struct LiveReview {
    title: String,
    warnings: Vec<String>,
    luck: Vec<LiveLuck>,
    chart_title: String,
    /// None, like its chart, if it is not known who stood better.
    standing_title: Option<String>,
    swings: Vec<LiveHighlight>,
    mistakes: Vec<LiveHighlight>,
    svg: ReviewSvg,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Luck"))]
struct LiveLuck {
    side: String,
    lines: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ReviewSvg {
    chart: String,
    standing: Option<String>,
}

impl LiveReview {
    pub(super) fn new(
        words: Words<'_>,
        reviewed: &Reviewed,
        stop: Option<&Explanation>,
        warnings: Vec<String>,
    ) -> Self {
        let (lang, all) = (words.lang, &reviewed.review.luck);
        let luck = all.iter().map(|own| {
            let lines = luck::measures(lang, own).map(|(name, measure)| {
                let surplus = measure.net.actual as f64 - measure.net.expected;
                format!("{name} {surplus:+.1} · {}", luck::verdict(lang, &measure.net))
            });
            LiveLuck { side: words.side(own.side), lines: lines.into() }
        });
        let swings = reviewed.swings().map(|(swing, scene)| {
            let hexes = swing.battle.engagement.hexes();
            let arrows = Overlay { arrows: vec![attack_arrow(hexes)], ..Overlay::default() }.arrows_svg(scene);
            LiveHighlight::new(swing.moment, review::swing_in_words(lang, swing, scene).into(), Some(hexes[1]), arrows)
        });
        let mistakes = reviewed.mistakes().map(|(mistake, scene)| {
            let lines = [review::side_and_cost(lang, mistake, scene)]
                .into_iter()
                .chain(review::mistake_in_words(lang, mistake, scene));
            let arrows = review::better_play(mistake).arrows_svg(scene);
            LiveHighlight::new(mistake.moment, lines.collect(), Some(mistake.fault.subject()), arrows)
        });
        let (dice, standings) = (Course::of_luck(lang, all), Course::of_standings(lang, &reviewed.review.standings));
        Self {
            title: luck::headline(words, all),
            warnings: [review::reservations(lang, reviewed, stop), warnings].concat(),
            luck: luck.collect(),
            chart_title: dice.title.clone(),
            standing_title: standings.as_ref().map(|it| it.title.clone()),
            swings: swings.collect(),
            mistakes: mistakes.collect(),
            svg: ReviewSvg { chart: course::svg(lang, &dice), standing: standings.map(|it| course::svg(lang, &it)) },
        }
    }
}
