//! The draws that a script may make in a formula or in a test of its own. They are not followed, so no later draw of
//! the same command is known.

use warcouncil_wml::Node;

use crate::script::is_among;
use crate::tags::{any_tag, visit};
use crate::values::Values;

/// Tags whose actions are looked at one by one, when they run.
const BODIES: &str = "then else do case command event";
/// Tags that do not fill in the variables of the [`BODIES`] inside them.
const CONTROLS: &str = "if elseif switch while repeat for foreach set_menu_item";
/// Tags that hold tests, and what the game itself knows inside them. Any other test is a script's own.
const TESTERS: &str = "if elseif while filter_condition show_if";
const TESTS: &str = "variable have_unit have_location have_side found_item true false then else elseif do";

/// What is known of the dice in a game's scripts.
#[derive(Default)]
pub(super) struct HiddenDraws {
    /// Whether a variable may hold text such as `1d6`, and so bring dice into any formula that it is put into.
    are_in_variables: bool,
}

impl HiddenDraws {
    /// Takes note of the values that a tag gives to variables, at any depth.
    pub fn read_variables(&mut self, tag: &Node) {
        visit(tag, &mut |tag| {
            let is_store = is_among("set_variable set_variables variables", tag.name());
            let is_name = |key: &str| tag.name() != "variables" && is_among("name to_variable", key);
            let holds_dice = |it: &Node| it.attributes().any(|(key, value)| !is_name(key) && has_dice(value));
            self.are_in_variables |= is_store && any_tag(tag, holds_dice);
            !is_store
        });
    }

    /// Whether an event may draw as its filters are tested.
    pub fn are_in_filters(&self, event: &Node) -> bool {
        let mut filters = event.children().iter().filter(|it| it.name().starts_with("filter"));
        self.are_in_keys(event) || filters.any(|filter| self.are_in(filter))
    }

    /// Whether an action may draw, apart from the actions that it runs.
    pub fn are_in(&self, action: &Node) -> bool {
        let is_own = |tag: &Node| self.are_in_keys(tag) || is_among(TESTERS, tag.name()) && calls_lua(tag);
        if is_among(CONTROLS, action.name()) {
            is_own(action) || action.children().iter().any(|part| self.are_in(part))
        } else if is_among(BODIES, action.name()) && action.flag("delayed_variable_substitution") != Some(false) {
            is_own(action)
        } else {
            any_tag(action, is_own)
        }
    }

    fn are_in_keys(&self, tag: &Node) -> bool {
        let rolls = |formula: &str| has_dice(formula) || self.are_in_variables && formula.contains('$');
        self.are_in_variables && tag.name() == "insert_tag"
            || tag.attributes().any(|(key, value)| key == "lua_function" || formulas(key, value).is_some_and(rolls))
    }
}

/// A part of a value that has all its formulas.
fn formulas<'a>(key: &str, value: &'a str) -> Option<&'a str> {
    if key.ends_with("formula") || value.starts_with('(') && value.ends_with(')') {
        return Some(value);
    }
    Some(value.split_once("$(")?.1.rsplit_once(')')?.0)
}

/// Whether text has the operator `d`: that letter alone, and not as a variable, a field or the end of a word.
fn has_dice(text: &str) -> bool {
    let is_of_word = |c: char| c.is_alphabetic() || c == '_';
    text.match_indices('d').any(|(at, _)| {
        !text[..at].ends_with(|c| is_of_word(c) || "$.'".contains(c)) && !text[at + 1..].starts_with(is_of_word)
    })
}

/// Whether some of these tests may call a function in Lua.
fn calls_lua(tests: &Node) -> bool {
    tests.children().iter().any(|test| match test.name() {
        "and" | "or" | "not" => calls_lua(test),
        "lua" => test.text("code").contains(['(', '{']) || test.text("code").contains("rand"),
        name => !is_among(TESTS, name),
    })
}
