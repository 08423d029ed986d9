//! Samples of the errors and warnings about a position.

use std::path::{Path, PathBuf};

use warcouncil_position::{self as position, EXAMPLE, Options};
use warcouncil_query::{self as query, Question, Request, Session};
use warcouncil_report::board::{
    Art, Layer, live_json, position_errors, query_error, replay_stop, setup_error, wesnoth_error,
};
use warcouncil_report::{Diagnostic, Lang, Source};
use warcouncil_tactics::{self as tactics, Hex, Move, Note, Position, SetupError, SideId, Topic};
use warcouncil_wesnoth::{self as wesnoth, MapFault, Reason, Stop, wml};

use crate::definitions::literals;
use crate::{Worded, name};

const HEX: Hex = Hex::new(1, 2);
const SIDE: SideId = SideId(1);

pub fn check(worded: &mut Worded) {
    requests(worded);
    edits(worded);
    questions(worded);
    setups(worded);
    position_files(worded);
    position_values(worded);
    saves(worded);
    markup(worded);
    warnings(worded);
}

fn file() -> PathBuf {
    "file".into()
}

fn requests(worded: &mut Worded) {
    use query::{Error as E, Expected as X};
    let (step, cause) = (Move { from: HEX, to: HEX }, tactics::Error::NoUnit { at: HEX });
    let when = tactics::Moment::new(1, SIDE, 0);
    let errors = [
        E::Syntax(name()),
        E::WideCharacter('，'),
        E::NotAnObject,
        E::MissingField { field: "x" },
        E::UnknownField { field: name(), valid: Vec::new() },
        E::WrongValue { field: "x", expected: X::Hex },
        E::TooManyMoves { count: 1 },
        E::Move { number: 1, step, cause: cause.clone() },
        E::EnemyMove { number: 1, step, side: SIDE },
        E::TooManyEdits { count: 1 },
        E::Edit { number: 1, cause: cause.clone().into() },
        E::Moved { from: HEX, to: HEX },
        E::OffBoard { at: HEX, last: HEX },
        E::NoSuchSide { side: SIDE, count: 1 },
        E::Unreadable { reason: name(), translations: [("zh".into(), "原因".into())].into() },
        E::NotToMove { side: SIDE, to_move: SIDE },
        E::NoHistory,
        E::NoSuchMoment { when, first: when, last: when },
        E::NoSuchAction { when, count: 1 },
        E::Unfollowed { last: when, why: query::Explanation::new(name(), [("zh".into(), "原因".into())].into()) },
        E::Position(SetupError::SharedHex { at: HEX }),
        E::Tactics(cause),
    ];
    worded.check("query::Error", errors, |error, lang| query_error(lang, &error));

    let expected = [
        X::Hex,
        X::Boolean,
        X::Index,
        X::Side,
        X::Seconds,
        X::Moves,
        X::Attacks,
        X::Text,
        X::Edits,
        X::End,
        X::Work,
        X::Weights,
        X::Moment,
        X::OneOf(vec!["x"]),
    ];
    worded.check("query::Expected", expected, |expected, lang| {
        query_error(lang, &E::WrongValue { field: "x", expected })
    });
}

fn edits(worded: &mut Worded) {
    use query::EditError as E;
    let errors = [
        E::UnknownType { name: name(), closest: None },
        E::NoSuchOutcome { attacker: 1, defender: 1 },
        E::NotRecruitable { name: name() },
        E::EnemyMove { side: SIDE },
        E::Setup(SetupError::OffBoard { at: HEX }),
        E::Tactics(tactics::Error::NoUnit { at: HEX }),
    ];
    worded.check("query::EditError", errors, |cause, lang| query_error(lang, &query::Error::Edit { number: 1, cause }));
}

fn questions(worded: &mut Worded) {
    use tactics::Error as E;
    let errors = [
        E::NoSuchSide { side: SIDE },
        E::OffBoard { at: HEX },
        E::NoUnit { at: HEX },
        E::Petrified { unit: HEX },
        E::NotEnemies { attacker: HEX, defender: HEX },
        E::NoSuchWeapon { unit: HEX, weapon: 1, count: 1 },
        E::WeaponUnusable { unit: HEX, weapon: 1 },
        E::Unarmed { unit: HEX },
        E::NotAdjacent { from: HEX, target: HEX },
        E::CannotEngage { unit: HEX, target: HEX },
        E::Occupied { at: HEX },
        E::Shrouded { at: HEX },
        E::Impassable { unit: HEX, at: HEX },
        E::Blocked { unit: HEX, at: HEX },
        E::TooFar { unit: HEX, at: HEX, moves: 1 },
        E::NoAttackLeft { unit: HEX },
        E::OutOfTurn { unit: HEX },
        E::TooManyAttacks { count: 2, max: 1 },
        E::FightTooLarge { target: HEX },
        E::MustAdvance { unit: HEX },
        E::NoSuchChoice { choice: 2, count: 1 },
        E::TooDear { price: 2, gold: 1 },
        E::OutsideCastle { at: HEX },
        E::BoardFull,
    ];
    worded.check("tactics::Error", errors, |error, lang| query_error(lang, &error.into()));
}

fn setups(worded: &mut Worded) {
    use SetupError as E;
    let errors = [
        E::BoardSize { width: 0, height: 0 },
        E::CellCount { found: 1, expected: 2 },
        E::UnknownTerrain { at: HEX },
        E::SideCount { count: 0 },
        E::TooManyUnits { count: 1 },
        E::UnknownSideToMove { side: SIDE },
        E::UnknownSide { at: HEX, side: SIDE },
        E::OffBoard { at: HEX },
        E::SharedHex { at: HEX },
        E::FootingCount { at: HEX, found: 1, expected: 2 },
        E::OutOfRange { unit: Some(HEX), what: "x", value: 2, min: 0, max: 1 },
    ];
    worded.check("tactics::SetupError", errors, |error, lang| setup_error(lang, Path::new("file"), &error));
}

fn position_error(kind: position::ErrorKind, lang: Lang) -> Diagnostic {
    let mut errors = position::read("=", &Options::default()).unwrap_err();
    errors[0].kind = kind;
    position_errors(lang, Source::new("file", "="), &errors).remove(0)
}

fn position_files(worded: &mut Worded) {
    use position::ErrorKind as E;
    let errors = [
        E::Syntax(name()),
        E::NewerFormat { found: 2 },
        E::UnknownKey { key: name(), closest: None, valid: Vec::new() },
        E::MissingKey { key: "x" },
        E::Conflict { key: "x", other: "y" },
        E::WrongType { key: name(), expected: position::Expected::Text },
        E::OutOfRange { key: name(), min: 0, max: 1 },
        E::UnknownName { what: position::Name::Value, name: name(), closest: None, valid: Vec::new() },
        E::SharedSymbol { symbol: name() },
        E::TwoTranslations { name: name(), other: name() },
        E::RaggedMap { row: 1, found: 1, expected: 2 },
        E::OffMap { width: 1, height: 1 },
        E::NoStart { side: 1 },
        E::NotVillage,
        E::Operands { expected: 2 },
        E::Cycle { name: name() },
        E::TooLong { mebibytes: 1 },
        E::TooLarge { limit: 1 },
        E::Setup(SetupError::SharedHex { at: HEX }),
        E::NoFolder,
        E::NoWesnoth,
        E::Wesnoth(Box::new(wesnoth::Error::NoData { wanted: None })),
    ];
    worded.check("position::ErrorKind", errors, position_error);
}

fn position_values(worded: &mut Worded) {
    use position::{ErrorKind as E, Expected as X, Name as N};
    let expected = [X::Integer, X::Number, X::Text, X::Boolean, X::Table, X::Hex, X::Colour, X::Symbol, X::Version];
    worded.check("position::Expected", expected, |expected, lang| {
        position_error(E::WrongType { key: name(), expected }, lang)
    });

    let names = [N::Terrain, N::Symbol, N::UnitType, N::Special, N::Ability, N::TimeOfDay, N::Value];
    worded.check("position::Name", names, |what, lang| {
        position_error(E::UnknownName { what, name: name(), closest: None, valid: Vec::new() }, lang)
    });
}

fn saves(worded: &mut Worded) {
    use wesnoth::Error as E;
    let series = wesnoth::Series::of("1.18").unwrap();
    let errors = [
        E::Wml(wml::ErrorKind::Damaged.into()),
        E::NotASave { file: file() },
        E::Replay { file: file() },
        E::StartOfScenario { file: file() },
        E::NoData { wanted: Some(series) },
        E::NotData { folder: file() },
        E::WrongVersion { wanted: series, found: series, folder: file() },
        E::UnknownUnitType { type_id: name(), add_ons: vec![name()], closest: Some(name()) },
        E::UnknownTerrain { code: name(), add_ons: vec![name()] },
        E::UnknownOption { type_id: name(), name: name(), closest: Some(name()) },
        E::BadValue { file: file(), line: 1, tag: name(), key: name(), value: name() },
        E::TooMany { file: file(), what: "units", most: 1 },
        E::Map { file: file(), fault: MapFault::Empty },
        E::Unplayable { file: file(), stop: Box::new(Stop::new(None, 0, Reason::TooLong)) },
    ];
    worded.check("wesnoth::Error", errors, |error, lang| wesnoth_error(lang, &error));

    let reasons = [
        Reason::Script { event: name(), action: name() },
        Reason::Unsupported { what: name() },
        Reason::Differs { recorded: name(), found: name() },
        Reason::Illegal(tactics::Error::NoUnit { at: HEX }),
        Reason::Missing { what: name() },
        Reason::Unmodelled { rule: name() },
        Reason::UnknownAdvancement,
        Reason::TooLong,
        Reason::Position(SetupError::SharedHex { at: HEX }),
        Reason::Data(Box::new(E::NotASave { file: file() })),
    ];
    worded.check("wesnoth::Reason", reasons, |reason, lang| replay_stop(lang, &Stop::new(None, 7, reason)));

    let refusals: [tactics::EnlistError; 2] =
        [SetupError::TooManyUnits { count: 1 }.into(), tactics::Error::BoardFull.into()];
    worded.check("tactics::EnlistError", refusals, |error, lang| replay_stop(lang, &Stop::new(None, 7, error.into())));

    let faults = [
        MapFault::Empty,
        MapFault::BadCell { x: 1, y: 1, cell: name() },
        MapFault::Ragged { y: 1, found: 1, expected: 2 },
        MapFault::TooLarge,
        MapFault::TooManyTerrains,
    ];
    worded.check("wesnoth::MapFault", faults, |fault, lang| wesnoth_error(lang, &E::Map { file: file(), fault }));
}

fn markup(worded: &mut Worded) {
    use wml::{ErrorKind as E, Limit as L};
    let word = |kind: E, lang| wesnoth_error(lang, &wesnoth::Error::Wml(kind.into()));
    let errors = [
        E::Unreadable(name()),
        E::Truncated,
        E::Damaged,
        E::Encoding,
        E::TooLarge(L::FileSize),
        E::Unexpected { expected: "=", found: 'x' },
        E::Unclosed(name()),
        E::Unopened(name()),
        E::BadDirective(name()),
        E::UnknownMacro(name()),
        E::Arguments { name: name(), expected: 1, found: 2 },
        E::Recursion(name()),
        E::OutsideData(name()),
        E::NestedQuote,
        E::Raised(name()),
    ];
    worded.check("wml::ErrorKind", errors, word);

    let limits = [L::FileSize, L::UnpackedSize, L::Nesting, L::Items, L::MacroDepth, L::MacroCalls, L::ExpandedSize];
    worded.check("wml::Limit", limits, |limit, lang| word(E::TooLarge(limit), lang));
}

fn warnings(worded: &mut Worded) {
    use Topic::*;
    let topics = [Movement, Sight, Combat, Healing, Sequence, LaterTurns, Anything];
    let answer = |topic| {
        let mut setup = position::read(EXAMPLE, &Options::default()).unwrap().position.setup().clone();
        setup.notes = vec![Note::new(topic, "x", "")];
        Session::new(Position::new(setup).unwrap()).answer(&Request::new(Question::Units)).unwrap()
    };
    worded.check("tactics::Topic", topics, |topic, lang| {
        let live = live_json(&answer(topic), lang, Layer::Threat, &Art::default());
        Diagnostic::warning(live["warnings"][0].as_str().unwrap())
    });

    // The list above is held to be complete, so JSON's words are checked with it too.
    let words = topics.map(|topic| answer(topic).to_json()["warnings"][0]["topic"].clone());
    assert_eq!(words, ["movement", "sight", "combat", "healing", "sequence", "later_turns", "anything"]);
}

#[test]
fn every_quantity_that_an_error_names_has_its_chinese() {
    for what in literals("wesnoth", &["too_many(\"", "what: \""]) {
        let error = wesnoth_error(Lang::Zh, &wesnoth::Error::TooMany { file: file(), what, most: 1 });
        assert!(!error.message().contains(what), "{what}");
    }
    for what in literals("tactics", &[".number(\"", ".count(\"", ".within(\""]) {
        let error =
            setup_error(Lang::Zh, &file(), &SetupError::OutOfRange { unit: None, what, value: 2, min: 0, max: 1 });
        let is_key = !what.contains(' ');
        assert!(is_key || !error.message().contains(what), "{what}");
    }
}
