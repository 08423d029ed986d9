//! Plays the commands in order.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use warcouncil_tactics::{Action, Deed, Hex, History, Move, Note, SideId, Status, Topic};
use warcouncil_wml::Node;

use super::dice::{Draws, draw_new_unit, name_draws};
use super::events::{Events, Occasion};
use super::record::{Command, Record, hex, path};
use super::world::World;
use super::{Followed, Reason, Replay, Stop, start};
use crate::tags::without;
use crate::values::Values;
use crate::{Error, GameData};

pub(super) struct Player<'a> {
    pub world: World,
    pub events: Events,
    /// Those of the command that is being played.
    pub draws: Draws,
    /// That command, and all that follow it.
    pub commands: &'a [Command<'a>],
    /// The commands before it.
    pub past: &'a [Command<'a>],
    /// Whether the side to move has begun its turn and not ended it.
    pub is_in_turn: bool,
    /// Whether any turn has begun.
    pub has_begun: bool,
    /// The ids of the `[object]`s that scripts have given.
    pub taken_objects: FxHashSet<String>,
    /// The sides whose leader a script has taken off the board during this command.
    pub lifted_leaders: Vec<SideId>,
    /// The `[heal_unit]`s that wait for a fight to be concluded, each with the hex of its unit.
    pub healings: Vec<(Hex, Node)>,
    /// For each side, whether its moves lift fog at once.
    looks_at_once: Vec<bool>,
    /// The units whose moves have not lifted fog yet, each with a hex that it passed.
    unseen: Vec<(Hex, Hex)>,
}

pub(super) fn play(record: &Record, data: Arc<GameData>) -> Result<Replay, Error> {
    let commands = record.commands();
    let unplayable = |line, reason| match reason {
        Reason::Data(error) => *error,
        reason => Error::Unplayable { file: record.start.file.clone(), stop: Box::new(Stop::new(None, line, reason)) },
    };
    let mut player = Player::new(record, &commands, data.clone()).map_err(|reason| unplayable(0, reason))?;
    let mut history = player.is_in_turn.then(|| History::new(player.world.state.clone()));
    let (mut snapshot, mut mismatch) = (record.snapshot.as_ref(), None);
    for (index, command) in commands.iter().enumerate() {
        let is_due = |tag: &mut &Node| tag.int("replay_pos").is_some_and(|at| at > 0 && command.index >= at as usize);
        mismatch = mismatch.or(snapshot.take_if(is_due).and_then(|tag| player.difference_from(tag)));
        (player.past, player.commands) = commands.split_at(index);
        match (player.step(), &mut history) {
            (Ok(None), _) => {}
            (Ok(Some(deed)), Some(history)) => history.push(deed, player.world.state.clone()),
            (Ok(Some(_)), None) => history = Some(History::new(player.world.state.clone())),
            (Err(reason), _) => {
                let history = history.ok_or_else(|| unplayable(command.line, reason.clone()))?;
                let stop = Some(Stop::new(Some(history.last().moment), command.line, reason));
                return Ok(Replay { history, stop, data });
            }
        }
    }
    let mut history = history.ok_or_else(|| unplayable(0, Reason::missing("[init_side]")))?;
    if let Some(detail) = mismatch.or(snapshot.and_then(|tag| player.difference_from(tag))) {
        history.add_note(Note::new(Topic::Anything, "[snapshot]", detail));
    }
    Ok(Replay { history, stop: None, data })
}

impl<'a> Player<'a> {
    fn new(record: &Record, commands: &'a [Command<'a>], data: Arc<GameData>) -> Followed<Self> {
        let save = start::start(record, commands, &data)?;
        let looks_at_once = save.snapshot.all("side").map(|side| side.flag("auto_shroud") != Some(false)).collect();
        let world = World::new(save, data)?;
        let (events, draws) = (Events::new(&world), Draws::unknown(""));
        let is_in_turn = record.start.snapshot.flag("init_side_done") == Some(true);
        let (past, unseen, taken_objects, lifted_leaders, healings) = Default::default();
        Ok(Self {
            world,
            events,
            draws,
            commands,
            past,
            is_in_turn,
            has_begun: is_in_turn,
            taken_objects,
            lifted_leaders,
            healings,
            looks_at_once,
            unseen,
        })
    }

    pub fn command(&self) -> &'a Command<'a> {
        &self.commands[0]
    }

    /// Plays the next command, and says what it did if that is a step of the history.
    fn step(&mut self) -> Followed<Option<Deed>> {
        let command = self.command();
        self.draws = Draws::of(command, self.world.save.header.text("random_mode"));
        let deed = match command.action {
            _ if self.past.is_empty() => self.start().map(|()| None)?,
            Some(tag) if tag.name() == "init_side" => self.begin_turn(tag).map(|()| Some(Deed::TurnBegins))?,
            Some(tag) => self.act(tag)?,
            None => None,
        };
        if let Some(count) = command.result("next_unit_id").map(|next| next.clamp(1, 1 << 30) - 1) {
            // A modification that is known to change nothing may still make units to look at.
            if count != self.world.unit_count && !self.events.has_known_modification() {
                return Err(Reason::differs("next_unit_id", count + 1, self.world.unit_count + 1));
            }
            self.world.unit_count = count;
        }
        if !command.choices.is_empty() && !matches!(deed, Some(Deed::Attack(_))) {
            return Err(Reason::unsupported("[choose]"));
        }
        self.check_leaders()?;
        let sides = self.looks_at_once.len();
        self.world.spend(1000 + 100 * self.world.tags.len() + (6 + sides / 8) * self.world.board.cells.len())?;
        Ok(deed)
    }

    /// Stops if a script has left a side with villages but no leader: it is not known when the game takes them away.
    fn check_leaders(&mut self) -> Followed {
        let state = &self.world.state;
        let has_leader = |side| state.units().any(|unit| unit.side == side && unit.form.leader);
        match self.lifted_leaders.drain(..).find(|&side| !has_leader(side) && state.villages(side).len() > 0) {
            Some(side) => Err(Reason::unsupported(&format!("[kill] side={side} canrecruit=yes"))),
            None => Ok(()),
        }
    }

    fn act(&mut self, tag: &Node) -> Followed<Option<Deed>> {
        let side = self.world.state.to_move();
        Ok(match tag.name() {
            _ if !self.is_in_turn => return Err(Reason::missing("[init_side]")),
            "move" => self.walk(tag)?,
            "attack" => Some(self.attack(tag)?),
            "recruit" => Some(self.recruit(tag)?),
            "recall" => Some(self.recall(tag)?),
            "disband" => {
                self.take_from_recall_list(tag)?;
                self.world.rebuild()?;
                None
            }
            "end_turn" => self.end_turn().map(|()| None)?,
            "auto_shroud" => {
                self.looks_at_once[usize::from(side.0) - 1] = tag.flag("active") != Some(false);
                None
            }
            "update_shroud" => {
                self.catch_up_on_sight();
                None
            }
            "fire_event" => {
                self.fire(&[tag.text("raise")], &Occasion::of(hex(tag.child("source")).ok())).map(|()| None)?
            }
            other => return Err(Reason::unsupported(&format!("[{other}]"))),
        })
    }

    fn start(&mut self) -> Followed {
        if self.has_begun {
            return Ok(());
        }
        // When the game first sets these is not known.
        self.events.variables.doubt("turn_number");
        self.events.variables.doubt("side_number");
        self.fire(&["preload"], &Occasion::default())?;
        for at in self.scope().find(&Node::new("filter")).unwrap_or_default() {
            self.fire(&["unit placed"], &Occasion::of(Some(at)))?;
        }
        self.fire(&["prestart", "start"], &Occasion::default())?;
        if self.draws.is_known()
            && let Some(count) = self.command().result("random_calls")
        {
            self.check_draws(count)?;
        }
        for side in (1..=self.looks_at_once.len() as u8).map(SideId) {
            self.world.state.restore_fog(side);
        }
        Ok(())
    }

    fn check_draws(&self, recorded: i32) -> Followed {
        let found = self.draws.count;
        if i64::from(recorded) == found.into() { Ok(()) } else { Err(Reason::differs("random_calls", recorded, found)) }
    }

    fn begin_turn(&mut self, tag: &Node) -> Followed {
        if self.is_in_turn {
            self.end_turn()?;
        }
        let (before, mut next) = (self.world.state.clone(), self.world.state.clone());
        if self.has_begun {
            next.apply(Action::EndTurn, &mut |_| 0)?;
        }
        let (turn, side) = (next.turn(), next.to_move());
        if tag.int("side_number").is_some_and(|number| number != i32::from(side.0)) {
            return Err(Reason::differs("side_number", tag.text("side_number"), side));
        }
        self.fire_before_turn(self.has_begun.then(|| before.turn()), turn, side)?;
        if self.has_begun {
            self.check_healing()?;
            self.world.state.apply(Action::EndTurn, &mut |_| 0)?;
        } else {
            self.begin_to_rest(side)?;
        }
        (self.is_in_turn, self.has_begun) = (true, true);
        self.fire_in_turn("refresh", turn, side)?;
        self.world.state.restore_fog(before.to_move());
        self.world.state.restore_fog(side);
        Ok(())
    }

    /// Nobody is healed when the very first turn begins, but a unit that then stands still has rested.
    fn begin_to_rest(&mut self, side: SideId) -> Followed {
        let own: Vec<_> =
            self.world.state.units().filter(|unit| unit.side == side).map(|unit| unit.to_unit()).collect();
        for mut unit in own {
            unit.statuses.set(Status::Resting, unit.moves == unit.max_moves);
            self.world.state.put(unit)?;
        }
        Ok(())
    }

    /// Healing is never recorded, so a rule of it that is not modelled must have nobody to act on.
    fn check_healing(&self) -> Followed {
        let state = &self.world.state;
        for owner in state.units() {
            let Some(note) = owner.form.notes.iter().find(|note| note.topic == Topic::Healing) else { continue };
            let is_hurt =
                |at| state.unit_at(at).is_some_and(|it| it.hp < it.max_hp || it.statuses.has(Status::Poisoned));
            if is_hurt(owner.at) || note.affects_neighbours && owner.at.neighbours().into_iter().any(is_hurt) {
                return Err(Reason::Unmodelled { rule: note.rule.clone() });
            }
        }
        Ok(())
    }

    /// The state's turn ends only when the next begins, since a game can be over in between.
    fn end_turn(&mut self) -> Followed {
        self.catch_up_on_sight();
        self.is_in_turn = false;
        self.fire_in_turn("end", self.world.state.turn(), self.world.state.to_move())
    }

    fn walk(&mut self, tag: &Node) -> Followed<Option<Deed>> {
        let ordered = path(tag)?;
        let (from, recorded) = (ordered[0], self.command().final_hex());
        let end = recorded.map_or(Some(ordered.len() - 1), |end| ordered.iter().rposition(|&hex| hex == end));
        let mut walked = &ordered[..=end.ok_or(Reason::missing("final_hex_x,final_hex_y"))?];
        // The whole path shows an ambush. Without one, the unit was stopped by what it saw, or by its last move.
        let mut state = self.world.state.clone();
        let mut to = state.walk(&ordered);
        if recorded.is_some_and(|end| to != Ok(end)) {
            state = self.world.state.clone();
            to = state.walk(walked);
        }
        let to = to?;
        if let Some(end) = recorded.filter(|&end| end != to) {
            return Err(Reason::differs("final_hex", end, to));
        }
        walked = &walked[..=walked.iter().rposition(|&hex| hex == to).unwrap_or(0)];
        if walked.len() == 1 {
            self.world.state = state;
            return Ok(None);
        }
        let captures = state.village_owner(to) != self.world.state.village_owner(to);
        self.fire(&["exit hex", "enter hex"], &Occasion::perhaps(from, None))?;
        self.world.state = state;
        let mover = self.world.tags.remove(&from);
        self.world.tags.extend(mover.map(|tag| (to, tag)));
        for (unit, _) in &mut self.unseen {
            if *unit == from {
                *unit = to;
            }
        }
        self.unseen.extend(walked[1..].iter().map(|&passed| (to, passed)));
        if self.looks_at_once[usize::from(self.world.state.to_move().0) - 1] {
            self.catch_up_on_sight();
        }
        let arrival = Occasion::of(Some(to));
        if captures {
            self.fire(&["capture"], &arrival)?;
        }
        self.fire(&["moveto"], &Occasion { origin: Some(from), ..arrival })?;
        let has_drawn = self.draws.is_known() && self.draws.count > 0;
        self.fire(&["sighted"], &Occasion::UNKNOWN)?;
        if has_drawn {
            // The game may have run that event first, and then its draws have changed those of the others.
            self.draws.check_known()?;
        }
        Ok(Some(Deed::Move(Move { from, to })))
    }

    pub fn catch_up_on_sight(&mut self) {
        for (unit, from) in std::mem::take(&mut self.unseen) {
            // A script may have taken the unit away, and then it sees nothing.
            let _ = self.world.state.look_from(unit, from);
        }
    }

    fn recruit(&mut self, tag: &Node) -> Followed<Deed> {
        let mut unit = Node::new("unit");
        unit.set("type", tag.text("type"));
        unit.set("random_gender", "yes");
        unit.set("generate_name", "no");
        self.world.unit_count += 1;
        draw_new_unit(&mut unit, self.world.unit_count, &self.world.data, &mut self.draws)?;
        // Only the draws of a name may follow.
        let before_name = i64::from(self.draws.count);
        let kind = self.world.data.units.resolve(unit.text("type"), unit.text("gender"), "");
        let named = kind.filter(|kind| kind.flag("generate_name") != Some(false));
        self.draws.skip(named.map_or(0, |kind| name_draws(&kind, &self.world.data)));
        let at = self.enlist(unit, tag, None)?;
        if let Some(recorded) = self.command().result("random_calls")
            && ![0, 12, 20].contains(&(i64::from(recorded) - before_name))
        {
            return Err(Reason::differs("random_calls", recorded, before_name));
        }
        self.fire(&["prerecruit", "recruit"], &Occasion::of(Some(at)))?;
        Ok(Deed::Recruit(at))
    }

    fn recall(&mut self, tag: &Node) -> Followed<Deed> {
        let unit = self.take_from_recall_list(tag)?;
        let side = self.world.side_mut(self.world.state.to_move())?;
        let price = [&unit, side].into_iter().filter_map(|tag| tag.int("recall_cost")).find(|&cost| cost >= 0);
        let at = self.enlist(without(&unit, &["hitpoints"]), tag, Some(price.unwrap_or(20)))?;
        self.world.rebuild()?;
        self.fire(&["prerecall", "recall"], &Occasion::of(Some(at)))?;
        Ok(Deed::Recall(at))
    }

    fn take_from_recall_list(&mut self, command: &Node) -> Followed<Node> {
        let waiting = self.world.side_mut(self.world.state.to_move())?.children_mut();
        let index = waiting.iter().position(|tag| tag.name() == "unit" && tag.get("id") == command.get("value"));
        Ok(waiting.remove(index.ok_or(Reason::missing("value"))?))
    }

    /// Places a unit on the hex of a command, for a price or else for its own.
    fn enlist(&mut self, tag: Node, command: &Node, price: Option<i32>) -> Followed<Hex> {
        let at = hex(Some(command))?;
        let unit = self.world.build(&tag, self.world.state.to_move(), at)?;
        let price = price.unwrap_or(unit.price);
        self.world.state.enlist(unit, price)?;
        self.unseen.push((at, at));
        self.catch_up_on_sight();
        self.arrived(tag, at, "unit placed", &Occasion::of(Some(at)))?;
        Ok(at)
    }

    /// Takes note of a unit that has come into the state, or has changed its type there.
    pub fn arrived(&mut self, tag: Node, at: Hex, event: &str, occasion: &Occasion) -> Followed {
        self.events.add_those_of(&tag, &self.world.data);
        self.world.adopt(tag, at)?;
        self.fire(&[event], occasion)?;
        self.fire(&["sighted"], &Occasion::UNKNOWN)
    }
}
