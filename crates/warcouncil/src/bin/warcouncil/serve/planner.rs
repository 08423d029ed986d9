//! Plans, checks and sweeps for the rules in the page's editor.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::Uri;
use axum::response::Response;
use serde::Deserialize;
use serde_json::{Value, json};
use warcouncil::{
    Context, GameRequest, Input, Lang, Limits, LoadedGame, PlanRequest, SweepRequest, builtin_rules, decode_text,
};
use warcouncil_economy::{Clock, Rules, Tick};

use super::Shared;
use super::http::{Language, Result, blocking, parse_body, parse_query};

const LONGEST_SEARCH: f64 = 3600.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Task {
    rules: String,
    /// For a sweep, as after `--vary`.
    #[serde(default)]
    vary: Vec<String>,
    /// For a check, the text of the plan, and whether it is read as with `--supply`.
    #[serde(default)]
    plan: String,
    #[serde(default)]
    supply: bool,
    time_limit: Option<f64>,
    /// Of the pictures, in pixels.
    #[serde(default = "usual_width")]
    width: u32,
}

fn usual_width() -> u32 {
    760
}

impl Task {
    fn read(body: &[u8], lang: Lang) -> Result<(Self, LoadedGame)> {
        let task: Self = parse_body(body, lang)?;
        let game = GameRequest::new(Input::text("rules", &task.rules)).load(&Context::new(lang))?;
        Ok((task, game))
    }

    fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        if let Some(seconds) = self.time_limit {
            limits.time_limit = Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_SEARCH));
        }
        limits
    }
}

pub fn games(lang: Lang) -> Value {
    let entries = warcouncil::games().into_iter().map(|(name, game)| {
        json!({ "name": name, "title": game.title(lang.pick("en", "zh")), "rules": builtin_rules(name, lang).ok() })
    });
    entries.collect()
}

/// Decodes a file as the command line does, since a browser would misread other encodings without a word.
pub async fn text(Language(lang): Language, uri: Uri, body: Bytes) -> Result<Json<Value>> {
    #[derive(Deserialize)]
    struct Named {
        file: String,
    }
    let Named { file } = parse_query(&uri, lang)?;
    blocking(lang, move || Ok(Json(json!({ "text": decode_text(&body, &file, lang)? })))).await
}

/// Checks rules without solving them.
pub async fn rules(Language(lang): Language, body: Bytes) -> Result<Json<Value>> {
    blocking(lang, move || {
        let (_, game) = Task::read(&body, lang)?;
        let numbers = game.numbers();
        let range = |(path, ticks): &(String, String)| {
            let clock = game.game().clock().filter(|_| Rules::is_time(path))?;
            Some((path.clone(), times_around(clock, ticks.parse().ok()?, path == "goal.by")))
        };
        let times = Value::from_iter(numbers.iter().filter_map(range));
        Ok(Json(json!({ "numbers": Value::from_iter(numbers), "times": times })))
    })
    .await
}

/// About ten times to sweep, from half of `ticks` to one and a half times it. A later horizon can take far longer to
/// solve, so a horizon goes no further than it is.
fn times_around(clock: Clock, ticks: u32, is_horizon: bool) -> Value {
    let step = (ticks / 10).max(1);
    let reach = ticks / 2 / step * step;
    let to = if is_horizon { ticks } else { ticks + reach.max(3 * step) };
    let [from, to, step] = [ticks - reach, to, step].map(|ticks| clock.write(Tick(ticks)));
    json!({ "from": from, "to": to, "step": step })
}

pub async fn plan(State(server): Shared, Language(lang): Language, body: Bytes) -> Result<Response> {
    let (task, game) = blocking(lang, move || Task::read(&body, lang)).await?;
    let mut request = PlanRequest::default();
    request.limits = task.limits();
    Ok(server.searches.start(lang, task.width, move |context| {
        let answer = game.plan(&request, context)?;
        Ok(Arc::new(move |width| json!(answer.report(lang).width(width).live_json())))
    }))
}

pub async fn check(State(server): Shared, Language(lang): Language, body: Bytes) -> Result<Response> {
    let (task, game) = blocking(lang, move || Task::read(&body, lang)).await?;
    Ok(server.searches.start(lang, task.width, move |context| {
        let check = if task.supply { LoadedGame::check_by_supply } else { LoadedGame::check };
        let mut answer = check(&game, &Input::text("plan", &task.plan), context)?;
        // In a game with no best plan, a valid one still has its result.
        let _ = answer.grade(&task.limits(), context);
        if answer.opening(lang).is_none() {
            answer.report(lang)?;
        }
        Ok(Arc::new(move |width| match answer.opening(lang) {
            Some(opening) => json!(opening.live_json(width)),
            None => json!(answer.report(lang).ok().map(|report| report.live_json(width))),
        }))
    }))
}

pub async fn sweep(State(server): Shared, Language(lang): Language, body: Bytes) -> Result<Response> {
    let (task, game) = blocking(lang, move || Task::read(&body, lang)).await?;
    let mut request = SweepRequest::new(&task.vary);
    request.limits = task.limits();
    // A malformed range is refused with a status, which cannot be done once the lines have begun.
    game.count_variants(&request, &Context::new(lang))?;
    Ok(server.searches.start(lang, task.width, move |context| {
        let answer = game.sweep(&request, context)?;
        Ok(Arc::new(move |width| json!(answer.report(lang).width(width).live_json(answer.elapsed()))))
    }))
}
