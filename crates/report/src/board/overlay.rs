//! What is drawn over the map: a figure on each hex, a marked hex and numbered arrows.

use std::collections::{BTreeMap, HashMap};
use std::ops::RangeInclusive;

use warcouncil_query::{Answer, Finding, Scene};
use warcouncil_tactics::{Hex, HexThreat, Kill, Proof, Terrain, ThreatMap, Way, WayDeed};

use super::ground;
use super::heat::Scale;

/// Which figure of a [`ThreatMap`] is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layer {
    /// The enemies' power.
    #[default]
    Threat,
    /// The friends' power.
    Support,
    /// Support minus threat.
    Balance,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Figure {
    pub value: f64,
    /// The true value may be higher.
    pub open: bool,
}

impl Figure {
    pub fn death(kill: &Kill) -> Self {
        Self { value: kill.chance, open: kill.proof != Proof::Optimal }
    }
}

/// A unit's move to a hex, and its attack from there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arrow {
    pub unit: Hex,
    pub to: Hex,
    pub attack: Option<NumberedAttack>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct NumberedAttack {
    /// Its place in the order of attacks, from 1.
    pub number: usize,
    pub target: Hex,
}

/// What a map shows besides terrain and units. The default is nothing.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    pub(super) scale: Option<Scale>,
    pub(super) figures: HashMap<Hex, Figure>,
    pub(super) marked: Option<Hex>,
    pub(super) arrows: Vec<Arrow>,
    /// Whether only the hexes around the figures and arrows are drawn.
    pub(super) cropped: bool,
}

impl Overlay {
    /// The picture of an answer, cut to the part of the board that it is about.
    pub fn of(answer: &Answer) -> Self {
        let mut overlay = Self { cropped: true, ..Self::default() };
        match &answer.finding {
            Finding::ThreatMap { map, .. } => return Self::power(map, Layer::Threat),
            Finding::Reach { unit, reach, .. } => {
                let free = reach.hexes.iter().filter(|step| step.free);
                overlay.fill(Scale::Moves, free.map(|step| (step.at, f64::from(step.moves_left))));
                overlay.marked = Some(*unit);
            }
            Finding::Attackers { hex, attackers, .. } => {
                let moves = attackers.units.iter().filter_map(|one| Some((one.unit, *one.from.first()?)));
                overlay.arrows = moves.map(|(unit, to)| Arrow { unit, to, attack: None }).collect();
                overlay.marked = Some(*hex);
            }
            Finding::Threat { hex, threat, .. } => {
                let counted = threat.threat.counted.iter().chain(&threat.support.counted);
                overlay.arrows = counted.map(|one| Arrow { unit: one.unit, to: one.at, attack: None }).collect();
                overlay.fill(Scale::Threat, [(*hex, threat.threat.total.value())].into_iter());
                overlay.marked = Some(*hex);
            }
            Finding::Kill { kill, .. } => overlay = overlay.with_attacks(kill),
            Finding::Targets { kills, .. } | Finding::Standing { kills, .. } => overlay.fill_deaths(kills),
            Finding::Danger { danger, .. } => {
                overlay.fill_deaths(&danger.hexes);
                overlay.marked = Some(danger.unit);
            }
            Finding::Advice { advice, .. } => {
                let steps = advice.steps.iter().zip(1..);
                overlay.arrows = steps.map(|(step, number)| super::advice::arrow(step, number)).collect();
            }
            Finding::Board
            | Finding::Units
            | Finding::Fight { .. }
            | Finding::History { .. }
            | Finding::Review { .. } => overlay.cropped = false,
            _ => overlay.cropped = false,
        }
        overlay
    }

    /// One layer of threat and support, over the whole board.
    pub fn power(map: &ThreatMap, layer: Layer) -> Self {
        let (scale, value): (Scale, fn(&HexThreat) -> Option<i64>) = match layer {
            Layer::Threat => (Scale::Threat, |entry| (entry.threat.0 > 0).then_some(entry.threat.0)),
            Layer::Support => (Scale::Support, |entry| (entry.support.0 > 0).then_some(entry.support.0)),
            Layer::Balance => (Scale::Balance, |entry| (entry.threat.0 > 0).then(|| entry.support.0 - entry.threat.0)),
        };
        let mut overlay = Self::default();
        let figure = |entry: &HexThreat| Some((entry.at, warcouncil_tactics::Power(value(entry)?).value()));
        overlay.fill(scale, map.hexes.iter().filter_map(figure));
        overlay
    }

    /// Adds a sequence of attacks, or the main line of a way, as numbered arrows, and marks its target.
    #[must_use]
    pub fn with_attacks(mut self, kill: &Kill) -> Self {
        if let Some(way) = &kill.way {
            self.add_main_line(way);
        } else {
            for (attack, number) in kill.attacks.iter().map(|odds| &odds.attack).zip(1..) {
                self.arrows.extend(attack.step_aside.map(|step| Arrow { unit: step.from, to: step.to, attack: None }));
                let numbered = NumberedAttack { number, target: kill.target };
                self.arrows.push(Arrow { unit: attack.unit, to: attack.from, attack: Some(numbered) });
            }
        }
        Self { marked: Some(kill.target), ..self }
    }

    fn add_main_line(&mut self, way: &Way) {
        for (index, _) in way.main_line() {
            let step = &way.steps[index];
            let mut arrows: Vec<Arrow> =
                step.moves.iter().map(|it| Arrow { unit: it.unit, to: it.step.to, attack: None }).collect();
            if let WayDeed::Attack { unit, from, target, .. } = step.deed {
                arrows.retain(|arrow| arrow.unit != unit);
                arrows.push(Arrow { unit, to: from, attack: Some(NumberedAttack { number: index + 1, target }) });
            }
            self.arrows.extend(arrows);
        }
    }

    /// The scene's planned moves.
    pub(super) fn planned(scene: &Scene) -> Self {
        let arrows = scene.moves().iter().map(|step| Arrow { unit: step.from, to: step.to, attack: None });
        Self { arrows: arrows.collect(), ..Self::default() }
    }

    /// Draws the whole board, wherever the figures and arrows are.
    #[must_use]
    pub(super) fn uncropped(self) -> Self {
        Self { cropped: false, ..self }
    }

    fn fill(&mut self, scale: Scale, values: impl Iterator<Item = (Hex, f64)>) {
        self.scale = Some(scale);
        self.figures = values.map(|(at, value)| (at, Figure { value, open: false })).collect();
    }

    fn fill_deaths(&mut self, kills: &[Kill]) {
        self.scale = Some(Scale::Death);
        self.figures = kills.iter().map(|kill| (kill.target, Figure::death(kill))).collect();
    }

    /// The figure on a hex, unless the hex is under shroud.
    pub(super) fn figure(&self, scene: &Scene, at: Hex) -> Option<(Scale, Figure)> {
        if scene.view().is_shrouded(at) {
            return None;
        }
        self.scale.zip(self.figures.get(&at).copied())
    }

    /// The columns and rows to draw: those of interest and `margin` around them.
    pub(super) fn window(&self, scene: &Scene, margin: i32) -> Window {
        let board = scene.view().board();
        let mut hexes: Vec<Hex> = Vec::new();
        if self.cropped {
            hexes.extend(self.figures.keys());
            hexes.extend(self.marked);
            hexes.extend(self.arrows.iter().flat_map(|arrow| [arrow.unit, arrow.to]));
        }
        let span = |coordinate: fn(&Hex) -> i32, size: u32| {
            let (low, high) = (hexes.iter().map(coordinate).min(), hexes.iter().map(coordinate).max());
            low.map_or(1, |low| (low - margin).max(1))
                ..=high.map_or(size as i32, |high| (high + margin).min(size as i32))
        };
        Window { columns: span(|hex| hex.x, board.width), rows: span(|hex| hex.y, board.height) }
    }
}

/// A rectangle of the board.
#[derive(Clone, Debug)]
pub(super) struct Window {
    pub columns: RangeInclusive<i32>,
    pub rows: RangeInclusive<i32>,
}

impl Window {
    pub fn hexes(&self) -> impl Iterator<Item = Hex> {
        self.rows.clone().flat_map(|y| self.columns.clone().map(move |x| Hex::new(x, y)))
    }

    /// One terrain of each class that is seen here, by the name of the class.
    pub fn terrains<'a>(&self, scene: &'a Scene) -> BTreeMap<&'a str, &'a Terrain> {
        let mut terrains = BTreeMap::new();
        for terrain in self.hexes().filter_map(|at| scene.terrain(at)) {
            let class = ground::of(terrain).map_or(terrain.name.as_str(), |ground| ground.class);
            terrains.entry(class).or_insert(terrain);
        }
        terrains
    }

    pub fn contains(&self, hex: Hex) -> bool {
        self.columns.contains(&hex.x) && self.rows.contains(&hex.y)
    }
}
