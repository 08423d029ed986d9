//! The scripts of a game. None is run: each is read only to tell which answers it may change.

mod actions;
mod bounds;
mod change;
mod lua;
mod variables;

use rustc_hash::{FxHashMap, FxHashSet};
use warcouncil_tactics::{Condition, Note, Script, Topic, Trigger};
use warcouncil_wml::Node;

use self::actions::Actions;
pub(crate) use self::actions::{HARMLESS, is_among};
pub(crate) use self::bounds::parts;
use self::bounds::{both, never, opponent, shallow};
use self::change::Moment;
pub(crate) use self::lua::{Lua, Writes};
use self::variables::EmptyArrays;
pub(crate) use self::variables::{root, written};
use crate::rule::{Translator, Unknown};
use crate::values::{Values, list};

/// Past this many, one note stands for the rest.
const MAX_SCRIPTS: usize = 5000;
/// Events that cannot come between a position and the attacks of the coming turns.
const WITHOUT_BEARING: &[&str] = &[
    "preload",
    "prestart",
    "start",
    "victory",
    "defeat",
    "local victory",
    "local defeat",
    "scenario end",
    "time over",
    "enemies defeated",
    "prerecruit",
    "recruit",
    "prerecall",
    "recall",
    "unit placed",
];
/// The keys of a filter that name a rule.
const RULE_KEYS: &[&str] =
    &["special_id", "special_id_active", "special", "special_type", "ability", "ability_type", "trait"];

/// An `[event]` or a `[menu_item]`.
pub(crate) struct Event<'a> {
    pub tag: &'a Node,
    /// The types on the board that bring it into the game.
    pub carriers: Vec<&'a str>,
}

/// For each word in the scripts that run outside fights: what such a script may change, and its name.
#[derive(Default)]
pub(crate) struct Mentions(FxHashMap<String, Vec<(Topic, String)>>);

impl Mentions {
    pub(crate) fn of(&self, word: &str) -> &[(Topic, String)] {
        self.0.get(word).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, words: &FxHashSet<&str>, topic: Topic, script: &str) {
        for &word in words {
            let known = self.0.entry(word.to_owned()).or_default();
            if known.iter().all(|(other, _)| *other != topic) {
                known.push((topic, script.to_owned()));
            }
        }
    }
}

/// The scripts that may change fights, and what the others speak of.
pub(crate) fn read(
    events: &[Event],
    lua: &Lua,
    variables: Option<&Node>,
    rules: &mut Translator,
) -> (Vec<Script>, Mentions) {
    let (mut scripts, mut mentions) = (Vec::new(), Mentions::default());
    let mut actions = Actions::new(events, lua, EmptyArrays::new(events, variables), rules);
    for event in events {
        for name in names(event.tag) {
            if let Some(occasion) = Occasion::named(&name, event.tag) {
                scripts.extend(occasion.scripts(event, &name, &mut actions));
            }
            if let Some(topic) = topic_outside_fights(&name)
                && actions.of_event(event.tag, Moment::During).later != never()
            {
                let mut words = FxHashSet::default();
                add_words(event.tag, &mut words);
                mentions.add(&words, topic, &description(event.tag, &name));
            }
        }
    }
    for chunk in lua.chunks() {
        for name in chunk.handled_events() {
            let Some(Occasion { trigger, .. }) = Occasion::of_fight(&name) else { continue };
            let mut script = Script::new(Note::new(Topic::Combat, &chunk.name, format!("[lua] name={name}")));
            script.trigger = trigger;
            scripts.push(script);
        }
        let words = chunk.literals().flat_map(|literal| words_of(literal.text)).collect();
        for topic in [Topic::Sequence, Topic::LaterTurns] {
            mentions.add(&words, topic, &format!("[lua] {}", chunk.name));
        }
    }
    if scripts.len() > MAX_SCRIPTS {
        scripts.truncate(MAX_SCRIPTS);
        scripts.push(Script::new(Note::new(Topic::Combat, "[event]", "")));
    }
    (scripts, mentions)
}

/// The names on which an event runs. The game takes `_` for a space.
pub(crate) fn names(event: &Node) -> Vec<String> {
    if event.name() == "menu_item" {
        return vec!["menu item".into()];
    }
    list(event.text("name")).take(100).map(|name| name.replace('_', " ")).collect()
}

fn topic_outside_fights(name: &str) -> Option<Topic> {
    match name {
        _ if WITHOUT_BEARING.contains(&name) || Occasion::of_fight(name).is_some() => None,
        "enter hex" | "exit hex" => Some(Topic::Movement),
        _ if name.split(' ').any(|word| word == "turn") => Some(Topic::LaterTurns),
        _ => Some(Topic::Sequence),
    }
}

/// When an event runs, in or just before a fight.
struct Occasion {
    trigger: Trigger,
    moment: Moment,
    /// What is known of the event's primary unit.
    primary: Condition,
    /// Whether it is the second unit that sets it off.
    by_second: bool,
}

impl Occasion {
    fn of_fight(name: &str) -> Option<Self> {
        let (trigger, moment, primary) = match name {
            "pre attack" | "attack" => (Trigger::Fights, Moment::During, Condition::Attacking),
            "attack end" => (Trigger::Fights, Moment::After, Condition::Attacking),
            "attacker hits" | "attacker misses" | "defender hits" | "defender misses" => {
                (Trigger::Strikes, Moment::During, Condition::Attacking)
            }
            "unit hits" | "unit misses" => (Trigger::Strikes, Moment::During, Condition::Always),
            "last breath" | "die" => (Trigger::Dies, Moment::Death, Condition::Always),
            "petrified" => {
                let names = vec!["[petrifies]".into(), "petrifies".into()];
                (Trigger::Fights, Moment::After, opponent(Condition::ActiveSpecial { names, of_abilities: true }))
            }
            // The name is made when the game runs, and may be any of those.
            _ if name.starts_with('$') => (Trigger::Fights, Moment::During, Condition::Always),
            _ => return None,
        };
        Some(Self { trigger, moment, primary, by_second: name.starts_with("defender") })
    }

    /// A move counts only for an event that serves an ability. The others tell the scenario's story.
    fn named(name: &str, event: &Node) -> Option<Self> {
        if name == "moveto" && rule_in(event).is_some() {
            return Some(Self {
                trigger: Trigger::Moves,
                moment: Moment::During,
                primary: Condition::Always,
                by_second: false,
            });
        }
        Self::of_fight(name)
    }

    fn scripts(&self, event: &Event, name: &str, actions: &mut Actions) -> Vec<Script> {
        let effect = actions.of_event(event.tag, self.moment);
        let mut runs = both(self.primary.clone(), actions.rules.event_bound(event.tag));
        let filters = event.tag.children().iter().filter(|tag| tag.name().starts_with("filter"));
        let served = filters.clone().find_map(rule_in);
        if served.is_none() && !event.carriers.is_empty() {
            // Its note must not give away a unit that is hidden, so one of the carriers has to be in sight.
            let carriers = Condition::Tagged(event.carriers.iter().map(|id| format!("type:{id}")).collect());
            runs = both(runs, bounds::somebody(carriers));
        }
        let rule = served.or(event.tag.filled("id")).map_or_else(|| format!("[event] {name}"), String::from);
        let later = if effect.later == effect.fight { never() } else { effect.later };
        let mut scripts = Vec::new();
        for (topic, condition) in [(Topic::Combat, effect.fight), (Topic::Sequence, later)] {
            let condition = both(runs.clone(), condition);
            if condition != never() {
                let mut script = Script::new(Note::new(topic, &rule, description(event.tag, name)));
                script.trigger = self.trigger;
                script.condition = shallow(if self.by_second { opponent(condition) } else { condition });
                scripts.push(script);
            }
        }
        scripts
    }
}

/// The first ability, special or trait that a tag asks for.
fn rule_in(tag: &Node) -> Option<&str> {
    let own = RULE_KEYS.iter().find_map(|key| tag.filled(key).filter(|value| value.len() <= 100));
    own.or_else(|| tag.children().iter().filter(|child| child.name() != "not").find_map(rule_in))
}

/// What tells a reader which event is meant.
fn description(event: &Node, name: &str) -> String {
    let unit = event.child("filter").and_then(|filter| filter.filled("id").or(filter.filled("type")));
    let unit = if event.get("id").is_none() { unit } else { None };
    let keys = [("name", Some(name)), ("id", event.filled("id")), ("filter", unit)];
    let keys = keys.into_iter().filter_map(|(key, value)| Some(Unknown::key(key, value?).0));
    format!("[event] {}", keys.collect::<Vec<_>>().join(" "))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    list(text).chain(text.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(|word| !word.is_empty())
}

/// The words by which a script may refer to a rule or a variable.
fn add_words<'a>(tag: &'a Node, words: &mut FxHashSet<&'a str>) {
    words.insert(tag.name());
    for (key, value) in
        tag.attributes().filter(|(key, _)| !matches!(*key, "message" | "text" | "description" | "image"))
    {
        words.insert(key);
        words.extend(words_of(value));
    }
    for child in tag.children() {
        add_words(child, words);
    }
}
