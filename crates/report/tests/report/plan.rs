//! Samples of the planner's errors.

use warcouncil_economy::{
    BrokenRule, Expected, ExportError, Feature, Game, Mistake, NumberError, OrderId, PlanMistake, Rules, Tick,
    TimeError, Violation, WrittenPlan, builtin,
};
use warcouncil_planner::SolveError;
use warcouncil_planner::analysis::{SweepError, VariationError};
use warcouncil_report::plan::{
    export_error, plan_error, rules_errors, solve_error, sweep_error, time_error, variation_error,
};
use warcouncil_report::{Diagnostic, Lang, Source};

use crate::{Worded, name};

pub fn check(worded: &mut Worded) {
    let game = Game::from_toml(builtin::ARCHERS.rules).unwrap();
    mistakes(worded);
    values(worded);
    plans(worded, &game);
    searches(worded, &game);
}

fn mistake(mistake: Mistake, lang: Lang) -> Diagnostic {
    let mut error = Rules::from_toml("=").unwrap_err();
    error.mistake = mistake;
    rules_errors(&error.into(), Source::new("file", "="), lang).remove(0)
}

/// A real violation, since its type cannot be built from outside.
fn violation(game: &Game) -> Violation {
    game.replay(WrittenPlan::read(game, "0 1000 tent").unwrap().plan()).unwrap_err()
}

fn mistakes(worded: &mut Worded) {
    use Mistake::*;
    let samples = [
        Syntax(name()),
        FullWidth { found: '，', ascii: ',' },
        TooLong { most: 1 },
        NewerFormat(2),
        UnknownKey { name: name(), closest: None, allowed: &[] },
        UnknownItem { name: name(), closest: None },
        UnknownOrder { name: name(), closest: None },
        NoSuchEntry { index: name(), count: 1 },
        Missing("by"),
        Expected(self::Expected::Number),
        Number(NumberError::Comma),
        Time(TimeError::NoClock),
        TooSmall(1),
        TooMany { most: 1 },
        NotOneOf(&["up"]),
        BadName { most: 1 },
        NameTaken(name()),
        NeedsTime(name()),
        NotWhole(name()),
        CappedStore(name()),
        BadGrowth,
        BadGoal,
        DeadlineAfterEnd { by: Tick(1) },
        ArrivesTooLate { time: 1 },
        StartInUse(name()),
        TooFine(name()),
        SpeedsTooFine,
        Conflict { key: name(), other: "sum" },
        Needs { key: "count", other: "sum" },
        Misplaced { item: name(), has: "sum", key: "cost" },
        LaterSum(name()),
        NotAPool(name()),
        CappedMember(name()),
        NothingToBoost(name()),
        NothingToSpeed(name()),
        HoldsItself(name()),
        ReleaseNameTaken(name()),
        SharedByLevels(name()),
        MixedLevels,
        PastLastLevel(1),
        SeveralLevels,
    ];
    worded.check("economy::Mistake", samples, mistake);
}

fn values(worded: &mut Worded) {
    use Expected as E;
    let expected = [
        E::Number,
        E::WholeNumber,
        E::Time,
        E::Text,
        E::Table,
        E::Amounts,
        E::List,
        E::Language,
        E::Path,
        E::Boolean,
        E::Tables,
    ];
    worded.check("economy::Expected", expected, |expected, lang| mistake(Mistake::Expected(expected), lang));

    let numbers = [NumberError::Malformed, NumberError::Comma, NumberError::OutOfRange];
    worded.check("economy::NumberError", numbers, |error, lang| mistake(Mistake::Number(error), lang));

    let times = [
        TimeError::Malformed,
        TimeError::Number(NumberError::Comma),
        TimeError::FullWidth { found: '，', ascii: ',' },
        TimeError::UnknownUnit(name()),
        TimeError::NoClock,
        TimeError::BetweenTicks { before: Tick(1) },
        TimeError::TooLate,
        TimeError::BadLength,
        TimeError::HoursOrMinutes(1, 30),
    ];
    worded.check("economy::TimeError", times, |error, lang| time_error("x", &error, lang));
}

fn plans(worded: &mut Worded, game: &Game) {
    let order = OrderId(0);
    let mistakes = [
        PlanMistake::Json(name()),
        PlanMistake::Empty,
        PlanMistake::UnknownOrder { name: name(), closest: None },
        PlanMistake::AmbiguousName(name()),
        PlanMistake::NoOrder,
        PlanMistake::StrayNumber,
        PlanMistake::TimeOrCount,
        PlanMistake::ExtraCell,
        PlanMistake::UnknownColumn(name()),
        PlanMistake::BadCount,
        PlanMistake::TwoColumns(name(), name()),
        PlanMistake::CommentOrHeader,
        PlanMistake::TitleOrOrder,
        PlanMistake::SupplyOrCount,
        PlanMistake::NoRelease(name()),
        PlanMistake::WrongLevel(2),
        PlanMistake::Number(NumberError::Comma),
        PlanMistake::Time(TimeError::NoClock),
        PlanMistake::FullWidth { found: '，', ascii: ',' },
        PlanMistake::NeverPossible { order, tick: Tick(1), rule: Box::new(BrokenRule::Overflow) },
    ];
    worded.check("economy::PlanMistake", mistakes, |mistake, lang| {
        let mut error = WrittenPlan::read(game, "").unwrap_err();
        error.mistake = mistake;
        plan_error(game, &error, Source::new("file", ""), lang)
    });

    let BrokenRule::Cost(short) = violation(game).rule else { panic!("the tents cost too much") };
    let rules = [
        BrokenRule::Malformed,
        BrokenRule::AfterTheEnd(order),
        BrokenRule::PastHorizon,
        BrokenRule::BeforeDeadline(Tick(1)),
        BrokenRule::Limit(order, 1),
        BrokenRule::Requires(order, short),
        BrokenRule::Cost(short),
        BrokenRule::InUse(short),
        BrokenRule::Held(order, short),
        BrokenRule::Negative(short),
        BrokenRule::Deadline(short),
        BrokenRule::Goal(short),
        BrokenRule::Overflow,
    ];
    worded.check("economy::BrokenRule", rules, |rule, lang| {
        let mut violation = violation(game);
        violation.rule = rule;
        solve_error(game, &SolveError::Opening(violation), lang)
    });
}

fn searches(worded: &mut Worded, game: &Game) {
    let solving = [SolveError::OutOfRange, SolveError::Unbounded(OrderId(0)), SolveError::Opening(violation(game))];
    worded.check("planner::SolveError", solving, |error, lang| solve_error(game, &error, lang));

    let varying = [
        VariationError::Malformed,
        VariationError::Number(name(), NumberError::Comma),
        VariationError::Time(name(), TimeError::NoClock),
        VariationError::BadStep,
        VariationError::TooMany,
    ];
    worded.check("planner::VariationError", varying, |error, lang| variation_error("x", &error, lang));

    let invalid = Rules::new().check().unwrap_err();
    let sweeping = [SweepError::Size, SweepError::Repeated(name()), SweepError::Rules(Vec::new(), invalid)];
    worded.check("planner::SweepError", sweeping, |error, lang| {
        sweep_error(&error, &[], Source::new("file", ""), lang).remove(0)
    });

    let exporting = [
        ExportError::TooLarge,
        ExportError::NoBound(name()),
        ExportError::TooManyDigits(name()),
        ExportError::Unsupported { feature: Feature::Cap, key: "cap" },
    ];
    worded.check("economy::ExportError", exporting, |error, lang| export_error(&error, lang));
}
