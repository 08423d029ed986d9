//! Which events a command sets off.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use warcouncil_tactics::{Battle, Hex, SideId};
use warcouncil_wml::Node;

use super::conditions::Scope;
use super::dice::Draws;
use super::hidden_draws::HiddenDraws;
use super::player::Player;
use super::scripts::{Exit, Run};
use super::variables::{Variables, is_unknown};
use super::world::World;
use super::{Followed, Reason, excerpt};
use crate::GameData;
use crate::script::{Lua, names};
use crate::tags::any_tag;
use crate::values::{Values, list};

/// Modifications whose scripts change no position, each with a word that marks those scripts. The first narrows
/// advancements, which `combat` allows for, and the second changes colours.
const KNOWN_MODIFICATIONS: [(&str, &str); 2] = [("plan_unit_advance", "pickadvance"), ("Rav_Color_Mod", "Rav_Color")];
/// The most events inside one another.
const MAX_DEPTH: usize = 8;
/// The variables that the game fills for each event: the first six from its units.
const AUTOMATIC: [&str; 10] =
    ["unit", "x1", "y1", "second_unit", "x2", "y2", "weapon", "second_weapon", "damage_inflicted", "owner_side"];

struct Handler {
    tag: Rc<Node>,
    repeats: bool,
    /// Whether it is still in the game; `None` if that is not known.
    is_there: Option<bool>,
}

pub(super) struct Events {
    handlers: Vec<Handler>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// The handlers that have had each id.
    ids: FxHashMap<String, Vec<usize>>,
    /// The types whose events have been added.
    types: FxHashSet<String>,
    marks: Vec<&'static str>,
    pub lua: Lua,
    pub hidden_draws: HiddenDraws,
    pub variables: Variables,
    /// That of the event which is running.
    pub occasion: Occasion,
    pub exit: Exit,
    depth: usize,
}

/// What an event is about.
#[derive(Clone, Copy, Default)]
pub(super) struct Occasion {
    /// The primary unit and the second, and their weapons.
    pub units: [Option<Hex>; 2],
    pub weapons: [Option<usize>; 2],
    /// Where the primary unit has moved from.
    pub origin: Option<Hex>,
    /// Whether no action may change the game: because the event only might fire, or comes in the middle of an action.
    pub is_tentative: bool,
    /// Whether the units are not as the state has them.
    pub is_vague: bool,
    /// Whether it comes once, after the last strike of a fight that the state has yet to conclude.
    pub ends_fight: bool,
}

impl Occasion {
    pub const UNKNOWN: Self = Self {
        units: [None; 2],
        weapons: [None; 2],
        origin: None,
        is_tentative: true,
        is_vague: true,
        ends_fight: false,
    };

    pub fn of(unit: Option<Hex>) -> Self {
        Self { units: [unit, None], ..Self::default() }
    }

    /// An event of a unit whose hex and figures are changing.
    pub fn perhaps(unit: Hex, second: Option<Hex>) -> Self {
        Self { units: [Some(unit), second], ..Self::UNKNOWN }
    }

    fn swapped(self) -> Self {
        Self { units: [self.units[1], self.units[0]], weapons: [self.weapons[1], self.weapons[0]], ..self }
    }
}

impl Events {
    pub fn new(world: &World) -> Self {
        let (header, snapshot) = (&world.save.header, &world.save.snapshot);
        let active =
            || [header].into_iter().chain(header.all("multiplayer")).flat_map(|it| list(it.text("active_mods")));
        let known = KNOWN_MODIFICATIONS.into_iter().filter(|(id, _)| active().any(|own| own == *id));
        let mut events = Self {
            handlers: Vec::new(),
            by_name: FxHashMap::default(),
            ids: FxHashMap::default(),
            types: list(snapshot.text("unit_wml_ids")).map(String::from).collect(),
            marks: known.map(|(_, mark)| mark).collect(),
            lua: Lua::default(),
            hidden_draws: HiddenDraws::default(),
            variables: Variables::new(snapshot.all("variables")),
            occasion: Occasion::default(),
            exit: Exit::No,
            depth: 0,
        };
        // Code that runs whenever the game is loaded can only define things, so it counts by the events it handles.
        let is_preload = |tag: &&Node| names(tag).iter().any(|name| name == "preload") && !events.is_known(tag);
        let of_events = snapshot.all("event").filter(is_preload).flat_map(|event| event.all("lua"));
        events.lua = Lua::read(world.data.lua.iter().chain(snapshot.all("lua")).chain(of_events), &world.data);
        events.hidden_draws.read_variables(snapshot);
        for tag in snapshot.children() {
            match tag.name() {
                "event" => events.add(tag, true),
                "menu_item" => events.add_menu_item(tag, true),
                _ => {}
            }
        }
        for tag in world.tags.values() {
            events.add_those_of(tag, &world.data);
        }
        events
    }

    pub fn has_known_modification(&self) -> bool {
        !self.marks.is_empty()
    }

    fn is_known(&self, event: &Node) -> bool {
        any_tag(event, |tag| self.marks.iter().any(|mark| tag.text("code").contains(mark)))
    }

    pub fn add(&mut self, tag: &Node, mut is_sure: bool) {
        if self.is_known(tag) {
            return;
        }
        self.hidden_draws.read_variables(tag);
        is_sure &= !["id", "first_time_only", "remove"].iter().any(|key| is_unknown(tag, key));
        if let Some(id) = tag.filled("id").filter(|id| !id.contains('$')) {
            let earlier = self.ids.entry(id.to_owned()).or_default();
            let holds_id = |it: &Handler| it.is_there.unwrap_or_else(|| *it.tag == *tag);
            if earlier.last().is_some_and(|&index| holds_id(&self.handlers[index])) {
                return;
            }
            // The id of an event that has run or been removed is not free at once, and when it is free is not known.
            is_sure &= earlier.is_empty();
            earlier.push(self.handlers.len());
        }
        for name in names(tag) {
            // A name that is made while the game runs may be any.
            let name = if name.contains('$') { "$".into() } else { name };
            self.by_name.entry(name).or_default().push(self.handlers.len());
        }
        let repeats = tag.flag("first_time_only") == Some(false);
        self.handlers.push(Handler { tag: Rc::new(tag.clone()), repeats, is_there: is_sure.then_some(true) });
    }

    pub fn add_menu_item(&mut self, item: &Node, is_sure: bool) {
        let mut event = Node::new("event");
        event.set("name", &format!("menu item {}", item.text("id")));
        event.set("first_time_only", "no");
        event.children_mut().extend(item.all("command").flat_map(Node::children).cloned());
        // A second command may replace the first, and one that is not delayed has its variables filled in now.
        let name = event.text("name").replace('_', " ");
        let others = if item.child("command").is_some() { self.by_name.get(&name) } else { None };
        let last = others.and_then(|others| others.last()).map(|&index| &mut self.handlers[index]);
        let is_delayed = item.all("command").all(|it| it.flag("delayed_variable_substitution") != Some(false));
        match last {
            Some(last) if *last.tag == event && is_delayed => {}
            Some(last) => {
                last.is_there = None;
                self.add(&event, false);
            }
            None if event.children().is_empty() => {}
            None => self.add(&event, is_sure && is_delayed),
        }
    }

    /// Adds the events of a `[unit]` and of its type.
    pub fn add_those_of(&mut self, unit: &Node, data: &GameData) {
        self.hidden_draws.read_variables(unit);
        let is_new = self.types.insert(unit.text("type").to_owned());
        let of_type = data.units.events(unit.filled("parent_type").unwrap_or(unit.text("type")));
        for tag in of_type.filter(|tag| is_new || tag.filled("id").is_some()).chain(unit.all("event")) {
            self.add(tag, true);
        }
    }

    /// From now on, an event with one of these ids may be gone, and may be added again.
    pub fn doubt(&mut self, ids: &str) {
        let is_named = |id: &str| ids.contains('$') || list(ids).any(|named| named == id);
        for handler in self.handlers.iter_mut().filter(|it| it.is_there == Some(true) && is_named(it.tag.text("id"))) {
            handler.is_there = None;
        }
    }
}

impl Player<'_> {
    /// Runs the events of these names, or fails if one may change the game in a way that is not followed.
    pub(super) fn fire(&mut self, names: &[&str], occasion: &Occasion) -> Followed {
        for name in names.iter().map(|name| name.replace('_', " ")) {
            let script = |action: &str| Reason::Script { event: excerpt(&name), action: excerpt(action) };
            if name != "preload" && self.lua_may_act(&name, occasion) {
                return Err(script("[lua]"));
            } else if self.events.depth == MAX_DEPTH {
                return Err(script("[fire_event]"));
            }
            let listed = |name: &str| self.events.by_name.get(name).cloned().unwrap_or_default();
            let (mut own, any) = (listed(&name), listed("$"));
            own.sort_by_key(|&index| std::cmp::Reverse(self.events.handlers[index].tag.int("priority").unwrap_or(0)));
            for (index, is_named) in own.into_iter().map(|it| (it, true)).chain(any.into_iter().map(|it| (it, false))) {
                self.events.depth += 1;
                let handled = self.handle(index, &name, if is_named { occasion } else { &Occasion::UNKNOWN });
                self.events.depth -= 1;
                handled?;
            }
        }
        Ok(())
    }

    fn lua_may_act(&self, name: &str, occasion: &Occasion) -> bool {
        let scope = Scope { occasion: *occasion, ..self.scope() };
        let finds_nobody = |filter| scope.find(filter).is_some_and(|units| units.is_empty());
        self.events.lua.handles(name) && !self.events.lua.subjects(name).is_some_and(|it| it.iter().all(finds_nobody))
    }

    fn handle(&mut self, index: usize, name: &str, occasion: &Occasion) -> Followed {
        self.world.spend(100)?;
        let Handler { ref tag, repeats, is_there } = self.events.handlers[index];
        if is_there == Some(false) {
            return Ok(());
        }
        let tag = tag.clone();
        self.world.spend(crate::effort::weight(&tag) / 8)?;
        if self.draws.is_known() && self.events.hidden_draws.are_in_filters(&tag) {
            self.draws = Draws::unknown("[event] [filter]");
        }
        let hidden = self.events.variables.hide(&AUTOMATIC);
        for name in AUTOMATIC {
            self.events.variables.doubt(name);
        }
        let outer = (std::mem::replace(&mut self.events.occasion, *occasion), std::mem::take(&mut self.events.exit));
        // Most events end here, before the variables of their units are made.
        let mut verdict = self.scope().passes(&tag);
        if verdict != Some(false) {
            self.world.version += 1;
            self.store_event_units()?;
            verdict = verdict.or_else(|| self.scope().passes(&tag));
        }
        if verdict != Some(false) {
            let runs = verdict.is_some() && is_there.is_some() && !occasion.is_vague;
            if !repeats {
                self.events.handlers[index].is_there = runs.then_some(false);
            }
            let run = Run { event: name, is_sure: runs && !occasion.is_tentative, is_direct: runs };
            // An event of a fight may run for each strike, and in another order than here.
            if run.is_sure || runs && occasion.ends_fight {
                self.run_all(&tag, run)?;
            } else if repeats {
                self.run_any_number(&tag, run)?;
            } else {
                self.perhaps(|player| player.run_all(&tag, run))?;
            }
        }
        // What leaves an event also leaves the one that fired it.
        let is_left = self.events.exit != Exit::No && self.events.depth > 1;
        (self.events.occasion, self.events.exit) = outer;
        self.events.exit = self.events.exit.max(if is_left { Exit::Perhaps } else { Exit::No });
        self.events.variables.restore(hidden);
        self.world.version += 1;
        Ok(())
    }

    fn store_event_units(&mut self) -> Followed {
        for (at, names) in self.events.occasion.units.into_iter().zip(AUTOMATIC.chunks(3)) {
            let Some(unit) = at.and_then(|at| self.world.state.unit_at(at)) else { continue };
            let tag = self.scope().stored(&unit);
            self.events.variables.set(names[1], tag.text("x"));
            self.events.variables.set(names[2], tag.text("y"));
            self.store(names[0], &[tag], false)?;
        }
        if let Some(Hex { x, y }) = self.events.occasion.origin {
            self.events.variables.set("x2", &x.to_string());
            self.events.variables.set("y2", &y.to_string());
        }
        Ok(())
    }

    /// The events between two sides' turns, before healing. `ended` is the number of the turn that was played last.
    pub(super) fn fire_before_turn(&mut self, ended: Option<u32>, turn: u32, side: SideId) -> Followed {
        let occasion = &Occasion::default();
        if let Some(ended) = ended.filter(|&ended| ended != turn) {
            self.fire(&["turn end", &format!("turn {ended} end")], occasion)?;
        }
        for (name, number) in [("turn_number", turn), ("side_number", side.0.into())] {
            self.events.variables.set(name, &number.to_string());
        }
        if ended != Some(turn) {
            self.fire(&[&format!("turn {turn}"), "new turn"], occasion)?;
        }
        let (own, both) = (format!("side {side} turn"), format!("side {side} turn {turn}"));
        self.fire(&["side turn", &own, &format!("side turn {turn}"), &both], occasion)
    }

    /// The events of the `refresh` that follows healing, or of the `end` of a side's turn.
    pub(super) fn fire_in_turn(&mut self, stage: &str, turn: u32, side: SideId) -> Followed {
        let any = if stage == "end" { "side turn" } else { "turn" };
        let (own, both) = (format!("side {side} turn {stage}"), format!("side {side} turn {turn} {stage}"));
        self.fire(&[&format!("{any} {stage}"), &own, &format!("{any} {turn} {stage}"), &both], &Occasion::default())
    }

    pub(super) fn fire_before_strikes(&mut self, hexes: [Hex; 2], weapons: [Option<usize>; 2]) -> Followed {
        let occasion = Occasion { units: hexes.map(Some), weapons, is_tentative: true, ..Occasion::default() };
        self.fire(&["pre attack", "attack"], &occasion)
    }

    /// The events of a fight's strikes and of its end. The state is still as it was before the fight.
    pub(super) fn fire_after_strikes(&mut self, battle: &Battle, weapons: [Option<usize>; 2]) -> Followed {
        let units = battle.engagement.hexes().map(Some);
        let attack = Occasion { units, weapons, is_tentative: true, ..Occasion::default() };
        let as_primary = |is_attacker: bool| if is_attacker { attack } else { attack.swapped() };
        let was_known = self.draws.is_known();
        // The strikes' events come in any order, so each may see the variables that the others have set.
        loop {
            let before = self.events.variables.clone();
            for (by_attacker, hit) in [(true, true), (true, false), (false, true), (false, false)] {
                if battle.strikes.iter().any(|strike| (strike.by_attacker, strike.hit) == (by_attacker, hit)) {
                    let (who, how) =
                        (if by_attacker { "attacker" } else { "defender" }, if hit { "hits" } else { "misses" });
                    self.fire(&[&format!("{who} {how}")], &attack)?;
                    self.fire(&[&format!("unit {how}")], &as_primary(by_attacker))?;
                }
            }
            if self.events.variables == before {
                break;
            }
        }
        if was_known {
            // A script that has rolled the dice between two strikes has changed the later ones.
            self.draws.check_known()?;
        }
        let ends = [(true, battle.outcome.attacker), (false, battle.outcome.defender)];
        let dying = ends.into_iter().find(|(_, end)| end.hp == 0).map(|(is_attacker, _)| as_primary(is_attacker));
        for (is_attacker, _) in ends.into_iter().filter(|(_, end)| end.petrified && end.hp > 0) {
            self.fire(&["petrified"], &as_primary(is_attacker))?;
        }
        if let Some(death) = dying {
            self.fire(&["last breath"], &death)?;
        }
        self.fire(&["attack end"], &Occasion { ends_fight: true, ..attack })?;
        dying.map_or(Ok(()), |death| self.fire(&["die"], &Occasion { ends_fight: true, ..death }))
    }
}
