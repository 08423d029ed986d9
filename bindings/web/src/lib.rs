//! The routes of the page, answered in a web worker in place of a server. `docs/web.md` says how the parts fit.

mod folders;
mod worker;

use std::cell::RefCell;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde_json::Value;
use warcouncil::page::{self, Boards, LayerName, Refusal, Result, Search, Searches, digest_of};
use warcouncil::{Context, Input, Lang, PositionRequest};
use wasm_bindgen::prelude::*;

use crate::folders::Folders;

/// WebAssembly has 4 GiB at most, and never gives memory back.
const SEARCH_MEMORY: usize = 1 << 30;
const JSON: &str = "application/json";

static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[derive(Default)]
struct Engine {
    boards: Boards,
    searches: Searches,
    folders: Folders,
}

/// The query string of any route.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Query {
    /// From the most wanted, with commas between.
    lang: String,
    save: Option<String>,
    file: Option<String>,
    layer: LayerName,
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| worker::panicked(&panic.to_string())));
}

/// Ends the search that is running, with the best that it has. It is called from within that search.
#[wasm_bindgen]
pub fn stop() {
    STOP.store(true, Ordering::Relaxed);
}

/// Answers a request, whose `query` is JSON. If it starts a search, that has this `number`.
#[wasm_bindgen]
pub fn answer(number: u32, path: &str, query: &str, body: &[u8]) {
    STOP.store(false, Ordering::Relaxed);
    let query = serde_json::from_str(query).map_err(|error| Refusal::malformed(&error, Lang::En));
    let answered = query.and_then(|query| ENGINE.with_borrow_mut(|engine| engine.route(number, path, &query, body)));
    if let Err(refusal) = answered {
        worker::respond(refusal.status, JSON);
        write_line(&refusal.json());
    }
}

impl Engine {
    fn route(&mut self, number: u32, path: &str, query: &Query, body: &[u8]) -> Result<()> {
        let lang = query.lang.split(',').find_map(Lang::from_tag).unwrap_or_default();
        let mut context = Context::new(lang);
        context.files = self.folders.files();
        context.cancel = Some(STOP.clone());
        let value = match path.split('/').skip(2).collect::<Vec<_>>()[..] {
            ["start"] => page::start(None, lang),
            ["text"] => page::text(query.file.as_deref().unwrap_or_default(), body, lang)?,
            ["rules"] => page::rules(body, lang)?,
            ["plan"] => return self.search(number, Search::plan(body, lang), context),
            ["check"] => return self.search(number, Search::check(body, lang), context),
            ["sweep"] => return self.search(number, Search::sweep(body, lang), context),
            ["searches", search, "pictures"] => self.searches.pictures(search.parse().unwrap_or(0), body, lang)?,
            ["folders"] => {
                let entries = serde_json::from_slice(body).map_err(|error| Refusal::malformed(&error, lang))?;
                self.folders.add(entries, lang)?;
                self.folders.listing()
            }
            ["saves"] => self.folders.listing(),
            ["boards"] => self.open(query, body, &context)?,
            ["boards", board, "ask"] => self.boards.get(board, lang)?.ask(body, query.layer, &context)?,
            ["boards", board, "images", name] => {
                let (media_type, bytes) = self.boards.get(board, lang)?.image(name, &context)?;
                worker::respond(200, media_type);
                worker::write(&bytes);
                return Ok(());
            }
            _ => return Err(Refusal::no_such_route(lang)),
        };
        worker::respond(200, JSON);
        write_line(&value);
        Ok(())
    }

    fn search(&self, number: u32, search: Result<Search>, mut context: Context) -> Result<()> {
        let mut search = search?;
        search.limits.memory = SEARCH_MEMORY;
        context.progress = Some(Arc::new(|progress| write_line(&page::progress_line(&progress))));
        worker::respond(200, "application/x-ndjson");
        write_line(&serde_json::json!({ "search": number }));
        write_line(&self.searches.run(number.into(), search, &context).unwrap_or_else(|refusal| refusal.json()));
        Ok(())
    }

    fn open(&self, query: &Query, body: &[u8], context: &Context) -> Result<Value> {
        let (path, bytes) = match (&query.save, &query.file) {
            (Some(id), _) => self.folders.read_save(id, context.lang)?,
            (None, Some(name)) => (Path::new(name), body.to_vec()),
            (None, None) => return Ok(self.boards.add(PositionRequest::default().load(context)?, &digest_of(&[]))),
        };
        let (digest, file) = (digest_of(&bytes), Input::bytes(path.file_name().unwrap_or_default(), bytes));
        Ok(self.boards.add(self.folders.load(file, path, context)?, &digest))
    }
}

fn write_line(value: &Value) {
    worker::write(format!("{value}\n").as_bytes());
}
