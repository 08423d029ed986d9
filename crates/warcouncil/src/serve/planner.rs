//! Plans and sweeps for the rules in the page's editor.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::Uri;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use toml::de::{DeTable, DeValue};
use warcouncil_economy::{Game, Rules, builtin};
use warcouncil_planner::analysis::{self, Variation};
use warcouncil_planner::{Options, Outcome, Solution, solve};
use warcouncil_report::plan::{
    Picture, PlanReport, SweepReport, progress_line, rules_errors, solve_error, sweep_error, variation_error,
};
use warcouncil_report::{Diagnostic, Lang, Source, Table};

use super::Shared;
use super::exchange::{Language, Result, aside, parse_body, parse_query};
use super::searches::Watcher;
use crate::files;

const LONGEST_SEARCH: f64 = 3600.0;
const MOST_NUMBERS: usize = 2000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    rules: String,
    /// For a sweep, as after `--vary`.
    #[serde(default)]
    vary: Vec<String>,
    time_limit: Option<f64>,
    /// Of the pictures, in pixels.
    #[serde(default = "usual_width")]
    width: u32,
}

fn usual_width() -> u32 {
    760
}

impl Task {
    fn read(body: &[u8], lang: Lang) -> Result<(Self, Rules, Game)> {
        let task: Self = parse_body(body, lang)?;
        let worded = |errors| rules_errors(&errors, task.source(), lang);
        let rules = Rules::from_toml(&task.rules).map_err(|error| worded(error.into()))?;
        let game = rules.check().map_err(worded)?;
        Ok((task, rules, game))
    }

    fn source(&self) -> Source<'_> {
        Source::new("rules", &self.rules)
    }

    fn options(&self, watcher: &Watcher) -> Options {
        let mut options = Options::default();
        let asked = self.time_limit.map(|seconds| Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_SEARCH)));
        (options.time_limit, options.cancel) = (asked.or(options.time_limit), Some(watcher.stop.clone()));
        options
    }
}

pub fn games(lang: Lang) -> Value {
    let entry = |game: &builtin::Builtin| {
        let checked = Game::from_toml(game.rules).ok();
        let title = checked.as_ref().and_then(|game| game.title(lang.pick("en", "zh")));
        json!({ "name": game.name, "title": title, "rules": game.rules })
    };
    builtin::ALL.iter().map(entry).collect()
}

/// Decodes a file as the command line does, since a browser would misread other encodings without a word.
pub async fn text(Language(lang): Language, uri: Uri, body: Bytes) -> Result<Json<Value>> {
    #[derive(Deserialize)]
    struct Named {
        file: String,
    }
    let Named { file } = parse_query(&uri, lang)?;
    aside(lang, move || Ok(Json(json!({ "text": files::decode_text(&body, &file, lang)? })))).await
}

/// Checks rules without solving them.
pub async fn rules(Language(lang): Language, body: Bytes) -> Result<Json<Value>> {
    aside(lang, move || {
        let (task, _, game) = Task::read(&body, lang)?;
        Ok(Json(json!({ "numbers": numbers(&task.rules, &game) })))
    })
    .await
}

pub async fn plan(State(server): Shared, Language(lang): Language, body: Bytes) -> Result<Response> {
    let (task, _, game) = aside(lang, move || Task::read(&body, lang)).await?;
    Ok(server.searches.start(lang, move |watcher| {
        let (mut options, watched) = (task.options(&watcher), game.clone());
        options.progress = Some(Arc::new(move |now| watcher.progress(&progress_line(&watched, now, lang), None)));
        let solution = solve(&game, &options).map_err(|error| solve_error(&game, &error, lang))?;
        options.time_limit = options.time_limit.map(|limit| limit.saturating_sub(solution.statistics.elapsed));
        let obstacle = (solution.outcome == Outcome::Infeasible).then(|| analysis::explain(&game, &options)).flatten();
        Ok(planned(PlanReport::new(&game, &solution, lang).because(obstacle.as_ref()), &solution, task.width))
    }))
}

fn planned(report: PlanReport<'_>, solution: &Solution, width: u32) -> Value {
    let (table, status) = (
        report.table(),
        match solution.outcome {
            Outcome::Optimal(_) => "optimal",
            Outcome::Infeasible => "infeasible",
            Outcome::Stopped { .. } => "stopped",
        },
    );
    json!({
        "status": status,
        "headline": report.headline(),
        "summary": report.summary(),
        "seconds": solution.statistics.elapsed.as_secs_f64(),
        "pictures": pictures(report.width(width).pictures()),
        "html": table.as_ref().map(Table::html),
        "files": { "json": as_text(&report.json()), "csv": table.as_ref().map(Table::csv), "html": report.html() },
    })
}

pub async fn sweep(State(server): Shared, Language(lang): Language, body: Bytes) -> Result<Response> {
    let (task, rules, game) = aside(lang, move || Task::read(&body, lang)).await?;
    if !(1..=2).contains(&task.vary.len()) {
        return Err(Diagnostic::error(lang.pick("vary one number or two", "请选择一到两个要变化的数值")).into());
    }
    let parse = |text: &String| Variation::parse(text, &game).map_err(|error| variation_error(text, &error, lang));
    let variations = task.vary.iter().map(parse).collect::<std::result::Result<Vec<_>, _>>()?;
    Ok(server.searches.start(lang, move |watcher| {
        let (solved, all) = (AtomicUsize::new(0), variations.iter().map(|one| one.values.len()).product::<usize>());
        let count = || {
            let solved = solved.fetch_add(1, Ordering::Relaxed) + 1;
            watcher.progress(&format!("{solved}/{all}"), Some(solved as f64 / all as f64));
        };
        let started = std::time::Instant::now();
        let swept = analysis::sweep(&rules, &variations, &task.options(&watcher), count)
            .map_err(|error| sweep_error(&error, &variations, task.source(), lang))?;
        let stopped = swept.variants.iter().any(|variant| matches!(variant.outcome, Ok(Outcome::Stopped { .. })));
        let report = SweepReport::new(&swept, lang);
        Ok(json!({
            "status": if stopped { "stopped" } else { "optimal" },
            "headline": report.headline(),
            "summary": report.summary(),
            "seconds": started.elapsed().as_secs_f64(),
            "pictures": pictures(report.width(task.width).picture()),
            "html": report.table().html(),
            "files": { "json": as_text(&report.json()), "csv": report.csv(), "html": report.html() },
        }))
    }))
}

fn pictures(pictures: impl IntoIterator<Item = Picture>) -> Value {
    pictures.into_iter().map(|picture| json!({ "title": picture.title, "svg": picture.svg })).collect()
}

/// JSON goes to the page as text, which keeps numbers that are too large for a script.
fn as_text(value: &impl Serialize) -> Option<String> {
    serde_json::to_string(value).ok().map(|line| line + "\n")
}

/// The numbers that a sweep can vary, by their paths.
fn numbers(rules: &str, game: &Game) -> Map<String, Value> {
    let mut numbers = Map::from_iter([("goal.by".to_owned(), json!(game.by().0.to_string()))]);
    for (key, value) in DeTable::parse(rules).iter().flat_map(|root| root.get_ref()) {
        if !matches!(key.get_ref().as_ref(), "format" | "tick") {
            gather(key.get_ref(), value.get_ref(), &mut numbers);
        }
    }
    numbers
}

fn gather(path: &str, value: &DeValue<'_>, numbers: &mut Map<String, Value>) {
    let digits = match value {
        DeValue::Integer(integer) if integer.radix() == 10 => integer.as_str(),
        DeValue::Float(float) => float.as_str(),
        DeValue::Table(table) => {
            return table.iter().for_each(|(key, value)| {
                let quote = if key.get_ref().contains(['.', '[']) { "\"" } else { "" };
                gather(&format!("{path}.{quote}{}{quote}", key.get_ref()), value.get_ref(), numbers);
            });
        }
        DeValue::Array(array) => {
            let entries = array.iter().enumerate();
            return entries.for_each(|(index, value)| gather(&format!("{path}.{index}"), value.get_ref(), numbers));
        }
        _ => return,
    };
    if numbers.len() < MOST_NUMBERS {
        numbers.insert(path.to_owned(), json!(digits));
    }
}
