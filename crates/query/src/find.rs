//! Puts a question about one position to its view.

use std::time::Duration;

use warcouncil_advisor::{Advice, Adviser};
use warcouncil_tactics::{Attack, FightRequest, Hex, Kill, Limits, Play, Threat, ThreatOptions, View};

use crate::{DANGER_TIME_LIMIT, Error, Finding, KILL_TIME_LIMIT, Price, Question, Request};

/// None for a question about the whole game.
pub(crate) fn find_on_board(view: &View, request: &Request) -> Result<Option<Finding>, Error> {
    Ok(Some(match request.question {
        Question::History | Question::Review { .. } => return Ok(None),
        Question::Board => Finding::Board,
        Question::Units => Finding::Units,
        Question::Reach { unit, moves } => Finding::Reach { unit, reach: view.reach(unit, moves)? },
        Question::Attackers { hex } => Finding::Attackers { hex, attackers: view.attackers(hex)? },
        Question::Threat { hex, options, explain } => {
            let trace = explain.then(|| view.threat_trace(hex, options)).transpose()?;
            Finding::Threat { hex, options, threat: view.threat(hex, options)?, trace }
        }
        Question::ThreatMap { options } => Finding::ThreatMap { options, map: view.threat_map(options) },
        Question::Fight { fight, compare } => find_fight(view, fight, compare)?,
        Question::Kill { target, ref attacks } => find_kill(view, target, attacks.as_deref(), request)?,
        Question::Targets => Finding::Targets { kills: view.targets(&limits(request, KILL_TIME_LIMIT)) },
        Question::Danger { unit } => {
            let danger = view.danger(unit, &limits(request, DANGER_TIME_LIMIT))?;
            Finding::Danger { projections: projections(view, &danger.hexes)?, danger }
        }
        Question::Advise { .. } if view.side() != view.to_move() => {
            return Err(Error::NotToMove { side: view.side(), to_move: view.to_move() });
        }
        Question::Advise { options } => {
            let steps = Adviser::new(options).plan(view);
            Finding::Advice { advice: Advice::explain(view, &steps, &limits(request, DANGER_TIME_LIMIT)) }
        }
        Question::Standing => {
            let kills = view.standing_danger(&limits(request, DANGER_TIME_LIMIT));
            Finding::Standing { projections: projections(view, &kills)?, kills }
        }
    }))
}

fn limits(request: &Request, default_time: Duration) -> Limits {
    let mut limits = Limits::time(request.time_limit.unwrap_or(default_time));
    limits.cancel = request.cancel.clone();
    limits
}

/// A price takes its time out of the request's limit.
fn find_kill(view: &View, target: Hex, attacks: Option<&[Attack]>, request: &Request) -> Result<Finding, Error> {
    let is_priced = request.price.unwrap_or(request.play == Play::Best);
    let mut search = limits(request, KILL_TIME_LIMIT);
    let mut pricing = search.clone();
    if is_priced && let Some(time) = search.time {
        let share = (time / 5).min(DANGER_TIME_LIMIT);
        pricing.time = Some(share);
        search.time = Some(time - share);
    }
    let kill = match attacks {
        Some(given) => view.evaluate(target, given)?,
        None => view.kill(target, &search)?,
    };
    let price = if is_priced { Price::new(view, &kill, &pricing) } else { None };
    Ok(Finding::Kill { kill, given: attacks.is_some(), price })
}

fn find_fight(view: &View, request: FightRequest, compare: bool) -> Result<Finding, Error> {
    let fight = Box::new(view.fight(&request)?);
    let weapons = if compare { view.compare_weapons(&request)? } else { Vec::new() };
    let mut other = None;
    if compare && fight.game_differs {
        let mut flipped = request;
        flipped.as_game = !request.as_game;
        flipped.from = Some(fight.attacker.at);
        flipped.weapon = fight.attacker.weapon;
        other = Some(Box::new(view.fight(&flipped)?));
    }
    Ok(Finding::Fight { fight, as_game: request.as_game, weapons, other })
}

fn projections(view: &View, kills: &[Kill]) -> Result<Vec<Threat>, Error> {
    kills.iter().map(|kill| Ok(view.threat(kill.target, ThreatOptions::default())?)).collect()
}
