//! A planned turn with its reasons. Its figures are those of the rules, not the adviser's quick odds.

mod reasons;
mod series;
mod setbacks;

use warcouncil_tactics::{Action, FightRequest, Hex, Kill, Limits, Move, Play, State, Status, View, Warning};

pub use reasons::Reason;
pub use series::SeriesOdds;
pub use setbacks::{Setback, SetbackCause};

use crate::{Attack, TurnStep};
use series::{Advancement, Series};

/// Differences below this are the noise of floating-point sums.
const NOISE: f64 = 1e-12;

/// A turn's steps, with what they win and what they risk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// In order.
    pub steps: Vec<AdvisedStep>,
    /// The enemies' best play against each of the side's units where the turn leaves it: leaders first, then the worst
    /// off. It supposes that only certain deaths have happened, and that other fighters have their mean hit points if
    /// they live.
    pub risks: Vec<Risk>,
    /// Each single death or advancement in the attacks that would raise those risks.
    pub setbacks: Vec<Setback>,
    /// Rules that may change the figures.
    pub warnings: Vec<Warning>,
}

/// A move, a move with an attack, or a recruit.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdvisedStep {
    /// Where the unit is before the turn's first step; none for a recruit.
    pub unit: Option<Hex>,
    /// Its type.
    pub type_id: String,
    /// Its walk. One that stays, or is recruited, has the same hex at both ends.
    pub walk: Move,
    /// The attack that follows the walk.
    pub attack: Option<AdvisedAttack>,
    /// What a recruit costs.
    pub price: Option<i32>,
    /// What else the step does. A move alone has at least one reason.
    pub reasons: Vec<Reason>,
}

/// An attack, with its figures.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AdvisedAttack {
    /// The defender.
    pub target: Hex,
    /// The attacker's weapon, from 0.
    pub weapon: usize,
    /// The damage of one hit, against the defender as it is before the turn.
    pub damage: i32,
    /// The strikes in one round.
    pub strikes: i32,
    /// The chance to hit, in percent.
    pub chance_to_hit: i32,
    /// None if that is too large to work out.
    pub odds: Option<SeriesOdds>,
}

/// What the enemies can do to one unit after the turn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Risk {
    /// The unit's type.
    pub type_id: String,
    /// Whether it is a leader.
    pub leader: bool,
    /// Its `target` is where the turn leaves the unit.
    pub kill: Kill,
}

impl Advice {
    /// Explains the `steps` that an [`Adviser`](crate::Adviser) has planned for `view`. `limits` are those of the
    /// search for the enemies' best play. A step that the rules refuse is left out.
    #[must_use]
    pub fn explain(view: &View, steps: &[TurnStep], limits: &Limits) -> Self {
        let mut rehearsal = Rehearsal::new(view);
        for &step in steps {
            match step {
                TurnStep::Move(walk) => rehearsal.walk(walk),
                TurnStep::Attack(attack) => rehearsal.attack(attack),
                TurnStep::Recruit { choice, at } => rehearsal.recruit(choice, at),
            };
        }
        let end = rehearsal.end();
        let Rehearsal { mut steps, mut warnings, advancements, .. } = rehearsal;
        reasons::add(view, &view_of(view, &end).with_play(Play::Best), &mut steps);
        let (candidates, mut limits) = (setbacks::candidates(&steps, advancements), limits.clone());
        if !candidates.is_empty() {
            limits.time = limits.time.map(|time| time / 2);
        }
        let risks = risks_on(view, &end, &limits);
        let setbacks = setbacks::judge(&candidates, view, &end, &risks, &limits);
        let all_risks = risks.iter().chain(setbacks.iter().flat_map(|setback| &setback.risks));
        warnings.extend(all_risks.flat_map(|risk| risk.kill.warnings.clone()));
        for warning in &mut warnings {
            // The answer names a unit by the hex that it has now.
            if let warcouncil_tactics::Source::Unit(at) = &mut warning.source {
                *at = steps.iter().rfind(|step| step.walk.to == *at).and_then(|step| step.unit).unwrap_or(*at);
            }
        }
        Self { steps, risks, setbacks, warnings }
    }

    /// The risk to the unit that ends the turn on a hex.
    #[must_use]
    pub fn risk_at(&self, at: Hex) -> Option<&Kill> {
        self.risks.iter().map(|risk| &risk.kill).find(|kill| kill.target == at)
    }

    /// The last attack on each target, whose odds are those of all the attacks on it.
    pub fn last_attacks(&self) -> impl Iterator<Item = &AdvisedAttack> {
        let attacks = || self.steps.iter().filter_map(|step| step.attack.as_ref());
        let is_last = move |index: usize, target| attacks().skip(index + 1).all(|later| later.target != target);
        attacks().enumerate().filter(move |(index, attack)| is_last(*index, attack.target)).map(|(_, attack)| attack)
    }

    /// How many villages the turn takes.
    #[must_use]
    pub fn villages(&self) -> usize {
        self.steps.iter().flat_map(|step| &step.reasons).filter(|it| matches!(it, Reason::Village { .. })).count()
    }

    /// The gold that it spends.
    #[must_use]
    pub fn spent(&self) -> i64 {
        self.steps.iter().filter_map(|step| step.price).map(i64::from).sum()
    }
}

/// The enemies' best play against each of the side's units in `state`.
fn risks_on(view: &View, state: &State, limits: &Limits) -> Vec<Risk> {
    let board = view_of(view, state).with_play(Play::Best);
    let risk = |kill: Kill| {
        let unit = board.unit_at(kill.target)?;
        Some(Risk { type_id: unit.type_id.clone(), leader: unit.leader, kill })
    };
    board.standing_danger(limits).into_iter().filter_map(risk).collect()
}

/// `state` came from `view`, and so holds nothing that its side does not see.
fn view_of(view: &View, state: &State) -> View {
    let Ok(after) = view.after(|old| {
        old.clone_from(state);
        Ok::<(), std::convert::Infallible>(())
    });
    after
}

/// Plays the steps through without the dice.
struct Rehearsal<'a> {
    view: &'a View,
    /// With the moves and the recruits so far, and no fight.
    state: State,
    /// The attacks on the latest target.
    series: Option<Series>,
    steps: Vec<AdvisedStep>,
    /// What the targets so far may have become.
    advancements: Vec<Advancement>,
    warnings: Vec<Warning>,
}

impl<'a> Rehearsal<'a> {
    fn new(view: &'a View) -> Self {
        Self {
            view,
            state: view.state(),
            series: None,
            steps: Vec::new(),
            advancements: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Plays an action that puts a unit on `walk.to`, and notes it as a step.
    fn arrive(&mut self, action: Action, unit: Option<Hex>, walk: Move) -> Option<&mut AdvisedStep> {
        let owner = self.state.village_owner(walk.to);
        self.state.apply(action, &mut |_| 0).ok()?;
        if let Some(series) = &mut self.series {
            series.follow(action);
        }
        let mut reasons = Vec::new();
        if self.state.village_owner(walk.to) != owner {
            reasons.push(Reason::Village { owner });
        }
        let type_id = self.state.unit_at(walk.to)?.form.type_id.clone();
        self.steps.push(AdvisedStep { unit, type_id, walk, attack: None, price: None, reasons });
        self.steps.last_mut()
    }

    /// Where the unit that is on a hex by now began.
    fn origin(&self, at: Hex) -> Option<Hex> {
        self.steps.iter().rfind(|step| step.walk.to == at).map_or(Some(at), |step| step.unit)
    }

    fn walk(&mut self, walk: Move) -> Option<()> {
        self.arrive(self.state.move_to(walk.from, walk.to).ok()?, self.origin(walk.from), walk).map(drop)
    }

    fn recruit(&mut self, choice: usize, at: Hex) -> Option<()> {
        let (_, unit) = self.view.recruits(self.view.side()).find(|&(index, _)| index == choice)?;
        self.arrive(Action::Recruit { choice, at }, None, Move { from: at, to: at })?.price = Some(unit.price);
        Some(())
    }

    fn attack(&mut self, attack: Attack) -> Option<()> {
        let Attack { unit, target, weapon, .. } = attack;
        self.state.engage(unit, target, weapon).ok()?;
        let mut request = FightRequest::new(unit, target);
        request.weapon = Some(weapon);
        let fight = view_of(self.view, &self.state).fight(&request).ok()?;
        self.warnings.extend(fight.warnings);
        if self.steps.last().is_none_or(|last| last.walk.to != unit || last.attack.is_some()) {
            let (origin, type_id) = (self.origin(unit), self.state.unit_at(unit)?.form.type_id.clone());
            let (walk, reasons) = (Move { from: unit, to: unit }, Vec::new());
            self.steps.push(AdvisedStep { unit: origin, type_id, walk, attack: None, price: None, reasons });
        }
        let series = self.series.take().filter(|series| series.target == target);
        let series = self.series.insert(series.unwrap_or_else(|| Series::new(&self.state, target)));
        let odds = series.attack(attack);
        if odds.is_some() {
            self.advancements.retain(|earlier| earlier.unit.at != target);
            self.advancements.extend(series.advancements(&self.state.unit_at(target)?.form.type_id));
        }
        let warcouncil_tactics::Fighter { damage, strikes, chance_to_hit, .. } = fight.attacker;
        self.steps.last_mut()?.attack = Some(AdvisedAttack { target, weapon, damage, strikes, chance_to_hit, odds });
        Some(())
    }

    /// The board that [`Advice::risks`] supposes.
    fn end(&self) -> State {
        let mut end = self.state.clone();
        for step in &self.steps {
            let Some(AdvisedAttack { target, odds: Some(odds), .. }) = step.attack else { continue };
            if let Some(mut unit) = end.unit_at(step.walk.to).map(|unit| unit.to_unit()) {
                (unit.hp, unit.moves) = ((odds.own_hp.floor() as i32).clamp(1, unit.max_hp.max(unit.hp)), 0);
                unit.statuses.set(Status::Uncovered, true);
                // It was a legal unit before, and its figures are still in range.
                let _ = end.put(unit);
            }
            if odds.kill >= 1.0 - NOISE {
                let _ = end.remove(target);
            } else if let Some(mut unit) = end.unit_at(target).map(|unit| unit.to_unit()) {
                unit.hp = (odds.target_hp.ceil() as i32).clamp(1, unit.max_hp.max(unit.hp));
                let _ = end.put(unit);
            }
        }
        end
    }
}
