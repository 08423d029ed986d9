//! Plans, checks and sweeps for the rules in the page's editor.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use warcouncil_economy::{Clock, Rules, Tick};

use super::refusal::{Result, parse_body};
use crate::{Context, GameRequest, Input, Lang, Limits, LoadedGame, PlanRequest, SweepRequest, decode_text};

const LONGEST_SEARCH: f64 = 3600.0;

/// Gives the result of a finished search, with its pictures at any width.
pub(super) type Drawing = Arc<dyn Fn(u32) -> Value + Send + Sync>;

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

enum Question {
    Plan,
    Check { plan: Input, by_supply: bool },
    Sweep(SweepRequest),
}

/// A search that has been asked for in due form, and has not begun.
pub struct Search {
    pub limits: Limits,
    pub(super) width: u32,
    game: LoadedGame,
    question: Question,
}

impl Search {
    pub fn plan(body: &[u8], lang: Lang) -> Result<Self> {
        Self::read(body, lang, |_| Question::Plan)
    }

    pub fn check(body: &[u8], lang: Lang) -> Result<Self> {
        Self::read(body, lang, |task| Question::Check { plan: Input::text("plan", task.plan), by_supply: task.supply })
    }

    pub fn sweep(body: &[u8], lang: Lang) -> Result<Self> {
        Self::read(body, lang, |task| Question::Sweep(SweepRequest::new(task.vary)))
    }

    fn read(body: &[u8], lang: Lang, question: impl FnOnce(Task) -> Question) -> Result<Self> {
        let (task, context) = (parse_body::<Task>(body, lang)?, Context::new(lang));
        let game = GameRequest::new(Input::text("rules", &task.rules)).load(&context)?;
        let mut limits = Limits::default();
        if let Some(seconds) = task.time_limit {
            limits.time_limit = Duration::from_secs_f64(seconds.clamp(0.0, LONGEST_SEARCH));
        }
        let (width, question) = (task.width, question(task));
        // A malformed range is refused with a status, which cannot be done once the lines have begun.
        if let Question::Sweep(request) = &question {
            game.count_variants(request, &context)?;
        }
        Ok(Self { limits, width, game, question })
    }

    pub(super) fn run(self, context: &Context) -> Result<Drawing> {
        let (Self { limits, game, question, .. }, lang) = (self, context.lang);
        match question {
            Question::Plan => {
                let answer = game.plan(&PlanRequest { limits, ..PlanRequest::default() }, context)?;
                Ok(Arc::new(move |width| json!(answer.report(lang).width(width).live_json())))
            }
            Question::Check { plan, by_supply } => {
                let check = if by_supply { LoadedGame::check_by_supply } else { LoadedGame::check };
                let mut answer = check(&game, &plan, context)?;
                // In a game with no best plan, a valid one still has its result.
                let _ = answer.grade(&limits, context);
                if answer.opening(lang).is_none() {
                    answer.report(lang)?;
                }
                Ok(Arc::new(move |width| match answer.opening(lang) {
                    Some(opening) => json!(opening.live_json(width)),
                    None => json!(answer.report(lang).ok().map(|report| report.live_json(width))),
                }))
            }
            Question::Sweep(request) => {
                let answer = game.sweep(&SweepRequest { limits, ..request }, context)?;
                Ok(Arc::new(move |width| json!(answer.report(lang).width(width).live_json(answer.elapsed()))))
            }
        }
    }
}

/// Decodes a file as the command line does, since a browser would misread other encodings without a word.
pub fn text(file: &str, body: &[u8], lang: Lang) -> Result<Value> {
    Ok(json!({ "text": decode_text(body, file, lang)? }))
}

/// Checks rules without solving them.
pub fn rules(body: &[u8], lang: Lang) -> Result<Value> {
    let Search { game, .. } = Search::plan(body, lang)?;
    let numbers = game.numbers();
    let range = |(path, ticks): &(String, String)| {
        let clock = game.game().clock().filter(|_| Rules::is_time(path))?;
        Some((path.clone(), times_around(clock, ticks.parse().ok()?, path == "goal.by")))
    };
    let times = Value::from_iter(numbers.iter().filter_map(range));
    Ok(json!({ "numbers": Value::from_iter(numbers), "times": times }))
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
