//! What the actions of an event may change. An action that is not known here may change anything.

use rustc_hash::FxHashMap;
use warcouncil_tactics::Condition;
use warcouncil_wml::Node;

use super::bounds::{Party, both, never};
use super::change::{Change, Effect, Moment, on_party};
use super::variables::{EmptyArrays, root, written};
use super::{Event, Lua, Occasion, names};
use crate::rule::Translator;
use crate::tags::{any_tag, visit};
use crate::values::{Values, list};

/// Tags that show, say, test or remember something, or change only gold and orders to the computer.
pub(crate) const HARMLESS: &str = "achievement allow_end_turn allow_extra_recruit allow_recruit allow_undo and \
    animate_unit break change_theme chat clear_global_variable clear_menu_item clear_variable color_adjust continue \
    delay deprecated_message disallow_end_turn disallow_extra_recruit disallow_recruit endlevel false filter \
    filter_attack filter_condition filter_location filter_second filter_second_attack filter_side find_path \
    floating_text get_global_variable gold have_location have_side have_unit hide_help hide_unit inspect item label \
    lock_view micro_ai modify_ai modify_turns move_unit_fake move_units_fake music not objectives on_redo on_undo \
    open_help or print progress_achievement redraw remove_event remove_item remove_sound_source return screen_fade \
    scroll scroll_to scroll_to_unit select_unit set_achievement set_extra_recruit set_global_variable set_menu_item \
    set_recruit set_sub_achievement set_variable set_variables show_if show_objectives sound sound_source store_gold \
    store_items store_locations store_map_dimensions store_reachable_locations store_relative_direction store_side \
    store_starting_location store_time_of_day store_turns store_unit_defense store_unit_defense_on store_unit_type \
    store_unit_type_ids store_villages store_zoom story text_input true unhide_unit unit_overlay remove_unit_overlay \
    unit_worth unlock_view variable volume wml_message zoom";
/// Tags that only hold actions.
const HOLDERS: &str =
    "case command do else for foreach message option random_placement repeat switch then unsynced while";
/// Tags that change the board, but no unit's hit points or statuses.
const OF_THE_BOARD: &str = "capture_village end_turn lift_fog modify_side place_shroud recall remove_shroud \
    remove_time_area replace_map replace_schedule reset_fog terrain terrain_mask time_area tunnel unit";

pub(crate) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The event whose actions are being read.
#[derive(Clone, Copy)]
struct Scope<'a> {
    event: &'a Node,
    moment: Moment,
    /// Whether another event has fired it, so that its own units may be any.
    is_fired: bool,
    /// The array of the innermost `[foreach]`, and its name for an item.
    each: Option<(&'a str, &'a str)>,
}

impl Scope<'_> {
    fn on(self, party: Option<Party>, units: Condition, change: Change) -> Effect {
        on_party(if self.is_fired { None } else { party }, units, change, self.moment)
    }
}

pub(super) struct Actions<'a, 'r> {
    pub rules: &'a mut Translator<'r>,
    lua: &'a Lua,
    arrays: EmptyArrays<'a>,
    by_name: FxHashMap<String, Vec<&'a Node>>,
    /// What the events of a name do when another fires them. While that is being worked out, it is anything.
    fired: FxHashMap<(String, Moment), Vec<(Condition, Effect)>>,
    /// How many `[fire_event]`s are being followed.
    depth: usize,
}

impl<'a, 'r> Actions<'a, 'r> {
    pub(super) fn new(
        events: &'a [Event],
        lua: &'a Lua,
        arrays: EmptyArrays<'a>,
        rules: &'a mut Translator<'r>,
    ) -> Self {
        let mut by_name: FxHashMap<String, Vec<&Node>> = FxHashMap::default();
        for event in events {
            for name in names(event.tag) {
                by_name.entry(name).or_default().push(event.tag);
            }
        }
        Self { rules, lua, arrays, by_name, fired: FxHashMap::default(), depth: 0 }
    }

    /// What an event does once its filters have passed.
    pub(super) fn of_event(&mut self, event: &Node, moment: Moment) -> Effect {
        self.of_all(event, Scope { event, moment, is_fired: false, each: None })
    }

    fn of_all<'e>(&mut self, holder: &'e Node, scope: Scope<'e>) -> Effect {
        holder.children().iter().fold(Effect::none(), |so_far, action| so_far.or(self.of_action(action, scope)))
    }

    fn of_action<'e>(&mut self, action: &'e Node, mut scope: Scope<'e>) -> Effect {
        let filter = action.child("filter");
        match action.name() {
            _ if self.arrays.is_filled_by(action) => Effect::UNKNOWN,
            _ if self.arrays.is_idle_loop(action) => Effect::none(),
            "if" | "elseif" => self.of_branches(action, scope),
            "foreach" => {
                scope.each = Some((action.text("array"), action.filled("variable").unwrap_or("this_item")));
                self.of_all(action, scope)
            }
            "event" => self.of_new_event(action, scope.moment),
            "fire_event" => self.of_firing(action, scope.moment),
            "kill" | "put_to_recall_list" => self.on_units(Some(action), Change::Harm, scope),
            "harm_unit" if action.text("amount").starts_with(['-', '$']) => {
                self.on_units(filter, Change::Anything, scope)
            }
            "harm_unit" => self.on_units(filter, Change::Harm, scope).or(self.on_harmer(action, scope)),
            "store_unit" if action.flag("kill") == Some(true) && !is_unstored(action, scope.event) => {
                self.on_units(filter, Change::Harm, scope)
            }
            "store_unit" => Effect::none(),
            "unstore_unit" => self.of_unstoring(action.text("variable"), scope),
            "heal_unit" => self.on_units(filter, Change::Anything, scope),
            "petrify" | "unpetrify" | "transform_unit" => self.on_units(Some(action), Change::Anything, scope),
            "move_unit" | "role" | "remove_trait" => self.on_units(Some(action), Change::Rules, scope),
            "teleport" => self.on_units(filter, Change::Rules, scope),
            "object" => {
                let branches = action.all("then").chain(action.all("else"));
                let own = self.on_units(filter, Change::of_object(action), scope);
                branches.fold(own, |so_far, branch| so_far.or(self.of_all(branch, scope)))
            }
            "remove_object" => self.of_removal(action, scope),
            "modify_unit" => self.on_units(filter, Change::of_modify_unit(action), scope),
            "modify_side"
                if action.attributes().all(|(key, _)| is_among("side gold income recruit village_gold", key)) =>
            {
                Effect::none()
            }
            name if is_among(HARMLESS, name) || self.lua.writes(name).is_some() => Effect::none(),
            name if is_among(HOLDERS, name) => self.of_all(action, scope),
            name if is_among(OF_THE_BOARD, name) && scope.moment != Moment::During => {
                Effect { fight: never(), later: Condition::Always }
            }
            _ => Effect::UNKNOWN,
        }
    }

    /// An `[if]` or an `[elseif]`.
    fn of_branches<'e>(&mut self, action: &'e Node, scope: Scope<'e>) -> Effect {
        let test = if scope.is_fired { Condition::Always } else { self.rules.test_bound(action) };
        action.children().iter().fold(Effect::none(), |so_far, branch| match branch.name() {
            "then" => so_far.or(self.of_all(branch, scope).given(&test)),
            "else" | "elseif" => so_far.or(self.of_action(branch, scope)),
            _ => so_far,
        })
    }

    /// `[harm_unit]` gives experience to the unit that does the harm.
    fn on_harmer(&mut self, action: &Node, scope: Scope) -> Effect {
        match action.child("filter_second") {
            Some(harmer) if action.flag("experience") != Some(false) => {
                self.on_units(Some(harmer), Change::Orders, scope)
            }
            _ => Effect::none(),
        }
    }

    /// A change to the units that pass a filter; without one, to the primary unit.
    fn on_units(&mut self, filter: Option<&Node>, change: Change, scope: Scope) -> Effect {
        let Some(filter) = filter else {
            return scope.on(Some(Party::Primary), Condition::Always, change);
        };
        let own_id =
            scope.event.child("filter").filter(|own| own.child("or").is_none()).and_then(|own| own.filled("id"));
        let is_primary =
            filter.child("or").is_none() && own_id.is_some_and(|id| id == filter.text("id") && !id.contains(','));
        let party = if is_primary { Some(Party::Primary) } else { Party::named_by(filter) };
        scope.on(party, self.rules.unit_bound(filter), change)
    }

    fn of_removal(&mut self, action: &Node, scope: Scope) -> Effect {
        let (mut object, mut pattern) = (Node::new("object"), Node::new("modifications"));
        if let Some(id) = action.filled("object_id").filter(|id| !id.contains(',')) {
            object.set("id", id);
        }
        pattern.children_mut().push(object);
        let bearers = both(self.rules.unit_bound(action), self.rules.saved_part(&pattern).unwrap_or_default());
        scope.on(Party::named_by(action), bearers, Change::Rules)
    }

    /// A unit is put back as it was stored, but for the fields that the event has set.
    fn of_unstoring(&mut self, variable: &str, scope: Scope) -> Effect {
        let own = root(variable);
        let array = scope.each.filter(|(_, item)| *item == own).map_or(own, |(array, _)| root(array));
        let (mut change, mut stores) = (Change::Nothing, Vec::new());
        visit(scope.event, &mut |tag| {
            if tag.name() == "store_unit" && written(tag).any(|path| root(path) == array) {
                stores.push(tag);
                return false;
            }
            let is_own = |path: &&str| [own, array].contains(&root(path));
            // A loop writes its items back, and one over the unit itself is followed by its item's name.
            let parts = match tag.name() {
                "clear_variable" => tag.text("name"),
                "foreach" => tag.text("array"),
                _ => "",
            };
            for path in written(tag).chain(list(parts).filter(|path| path.contains('.'))).filter(is_own) {
                let field = path.rsplit_once("].").filter(|(head, _)| !head.contains('.')).or(path.split_once('.'));
                change = change.max(field.map_or(Change::Anything, |(_, field)| Change::of_field(root(field))));
            }
            if self.lua.writes(tag.name()).is_some() && tag.attributes().any(|(_, value)| is_own(&value)) {
                change = Change::Anything;
            }
            !self.arrays.is_idle_loop(tag)
        });
        match Party::in_variable(array) {
            Some(party) if stores.is_empty() => scope.on(Some(party), Condition::Always, change),
            _ if stores.is_empty() => Effect::UNKNOWN,
            _ => stores
                .into_iter()
                .fold(Effect::none(), |so_far, store| so_far.or(self.on_units(store.child("filter"), change, scope))),
        }
    }

    /// An event that this one adds may run in the same fight, or in a later one.
    fn of_new_event(&mut self, event: &Node, moment: Moment) -> Effect {
        let occasions = names(event).into_iter().filter_map(|name| Occasion::of_fight(&name));
        let Some(own) = occasions.map(|occasion| occasion.moment).min_by_key(|&own| own != Moment::During) else {
            return Effect::none();
        };
        let effect = self.of_event(event, if own == Moment::Death { Moment::After } else { own }).on_anybody();
        if moment != Moment::During && own == Moment::During { Effect { fight: never(), ..effect } } else { effect }
    }

    fn of_firing(&mut self, action: &Node, moment: Moment) -> Effect {
        let name = action.text("name").replace('_', " ");
        if name.is_empty() || name.contains(['$', ',']) || self.depth == 8 || self.lua.handles(&name) {
            return Effect::UNKNOWN;
        }
        // Its primary unit need not be the one that dies.
        let key = (name, if moment == Moment::Death { Moment::After } else { moment });
        if !self.fired.contains_key(&key) {
            self.fired.insert(key.clone(), vec![(Condition::Always, Effect::UNKNOWN)]);
            self.depth += 1;
            let events = self.by_name.get(&key.0).cloned().unwrap_or_default();
            let read = |event: &Node| {
                let primary = event.child("filter").map(|filter| self.rules.unit_bound(filter));
                (
                    primary.unwrap_or_default(),
                    self.of_all(event, Scope { event, moment: key.1, is_fired: true, each: None }),
                )
            };
            let effects = events.into_iter().map(read).collect();
            self.depth -= 1;
            self.fired.insert(key.clone(), effects);
        }
        let party = action.child("primary_unit").and_then(Party::named_by);
        self.fired[&key].iter().fold(Effect::none(), |so_far, (primary, effect)| {
            so_far.or(effect.clone().given(&party.map(|party| party.meets(primary.clone())).unwrap_or_default()))
        })
    }
}

/// Whether an event puts back the units that one of its tags has stored.
fn is_unstored(store: &Node, event: &Node) -> bool {
    let array = root(store.filled("variable").unwrap_or("unit"));
    any_tag(event, |tag| {
        let unstores = |tag: &Node| tag.name() == "unstore_unit";
        let in_loop = || tag.all("do").flat_map(Node::children).any(unstores);
        unstores(tag) && root(tag.text("variable")) == array || tag.text("array") == array && in_loop()
    })
}
