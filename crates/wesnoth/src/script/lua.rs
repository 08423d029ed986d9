//! The Lua code of a campaign or an add-on. It is not run, but only searched for the events that it handles.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};
use warcouncil_wml::Node;

use crate::GameData;
use crate::files::{entries, text_or_empty};
use crate::values::list;

/// Past either of these, the rest of the code is taken to handle every event.
const MAX_FILES: usize = 2000;
const MAX_BYTES: usize = 50_000_000;
/// Stands for an event whose name is not written out.
const ANY_EVENT: &str = "$any";

/// A file, or the code in a `[lua]` tag.
pub(super) struct Chunk {
    pub name: String,
    /// Without lines that are comments.
    code: String,
    folder: Option<PathBuf>,
}

/// A string in quotes.
pub(super) struct Literal<'a> {
    /// The code before its opening quote.
    before: &'a str,
    pub text: &'a str,
    /// The code after its closing quote.
    after: &'a str,
}

impl Chunk {
    fn new(name: &str, code: &str, folder: Option<PathBuf>) -> Self {
        let lines: Vec<&str> =
            code.lines().map(str::trim_end).filter(|line| !line.trim_start().starts_with("--")).collect();
        Self { name: name.to_owned(), code: lines.join("\n"), folder }
    }

    pub(super) fn literals(&self) -> impl Iterator<Item = Literal<'_>> {
        let (code, mut at) = (self.code.as_str(), 0);
        std::iter::from_fn(move || {
            loop {
                let start = at + code[at..].find(['"', '\''])?;
                let rest = &code[start + 1..];
                let end = rest.find([char::from(code.as_bytes()[start]), '\n'])?;
                at = start + end + 2;
                if !rest[end..].starts_with('\n') {
                    return Some(Literal {
                        before: code[..start].trim_end(),
                        text: &rest[..end],
                        after: code[at..].trim_start(),
                    });
                }
            }
        })
    }

    /// The tags that it defines in the usual layout, each with its function's body.
    fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.code.split("function wesnoth.wml_actions.").skip(1).filter_map(|definition| {
            let (name, rest) = definition.split_once('(')?;
            let body = rest.split_once("\nend")?.0;
            body.lines()
                .skip(1)
                .all(|line| line.is_empty() || line.starts_with(['\t', ' ']))
                .then_some((name.trim(), body))
        })
    }

    /// The filter on the only units that it acts on in an event. That is known if its one handler finds some units, and
    /// does nothing but loop over them.
    fn subjects(&self) -> Option<Node> {
        let [_, handler] = self.code.split("on_event(").collect::<Vec<_>>()[..] else { return None };
        let [search, each, "end"] = outer_lines(handler.split_once("\nend)")?.0)[..] else { return None };
        let (name, keys) = search.strip_prefix("local ")?.split_once(" = wesnoth.units.find_on_map")?;
        let mut filter = Node::new("filter");
        for pair in keys.trim().trim_matches(['(', ')']).strip_prefix('{')?.strip_suffix('}')?.split(',') {
            let (key, value) = pair.split_once('=')?;
            filter.set(key.trim(), value.trim().strip_prefix('"')?.strip_suffix('"').filter(|it| !it.contains('"'))?);
        }
        let is_only = !["game_events", "add_event_handler"].iter().any(|word| self.code.contains(word));
        (is_only && each.starts_with("for ") && each.ends_with(&format!("pairs({name}) do"))).then_some(filter)
    }

    /// The names of the events that it may handle.
    pub(super) fn handled_events(&self) -> Vec<String> {
        let code = &self.code;
        if !["on_event", "game_events.add", "add_event_handler"].iter().any(|word| code.contains(word)) {
            return Vec::new();
        }
        let is_handled = |Literal { before, after, .. }: &Literal| match before.strip_suffix('(') {
            Some(callee) => after.starts_with(',') && !callee.ends_with("fire") && !callee.ends_with("fire_event"),
            None => before.strip_suffix('=').is_some_and(|key| key.trim_end().ends_with("name")),
        };
        let literals = self.literals().filter(is_handled).flat_map(|literal| list(literal.text));
        let mut names: Vec<String> = literals.map(|name| name.replace('_', " ")).collect();
        let follows =
            |word: &'static str| code.match_indices(word).map(move |(at, _)| code[at + word.len()..].trim_start());
        let is_calculated =
            |rest: &str| rest.strip_prefix('(').is_some_and(|rest| !rest.trim_start().starts_with(['"', '\'']));
        if follows("game_events.on_event").any(|rest| rest.starts_with(['=', '(']))
            || follows("on_event").chain(follows("add_repeating")).any(is_calculated)
        {
            names.push(ANY_EVENT.into());
        }
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Whether code calls nothing that could reach a unit, the map or other code.
fn only_sets_variables(code: &str) -> bool {
    const PLAIN: &[&str] =
        &["pairs", "ipairs", "tostring", "tonumber", "type", "if", "and", "or", "not", "return", "in", ""];
    const LIBRARIES: &[&str] = &["table.", "string.", "math.", "wml.array_access.", "wml.error"];
    let code = &code.replace("wesnoth.read_file(", "(").replace("filesystem.read_file(", "(");
    let callee = |at: usize| {
        let before = code[..at].trim_end_matches([' ', '\t']);
        before.rsplit(|c: char| !c.is_alphanumeric() && !"_.:])".contains(c)).next().unwrap_or_default()
    };
    // Lua also calls a function that is followed by a table or a string.
    let opens = |&(at, mark): &(usize, &str)| mark != "\"" || code[..at].matches('"').count().is_multiple_of(2);
    let mut callees = code.match_indices(['(', '{', '"']).filter(opens).map(|(at, _)| callee(at));
    code.len() < 10_000
        && !code.contains("wesnoth")
        && !code.contains('\'')
        && callees.all(|name| PLAIN.contains(&name) || LIBRARIES.iter().any(|library| name.starts_with(library)))
}

/// Which variables a tag writes that touches nothing else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Writes {
    Anything,
    /// The one that this key of the tag names, or else the one with the second name.
    One {
        key: String,
        default: String,
    },
    /// The array that this key names, which it makes anew from the array's own items. An empty one stays empty.
    Refills {
        key: String,
    },
}

impl Writes {
    fn of(body: &str) -> Self {
        let lines = outer_lines(body);
        Self::one(&lines).or_else(|| Self::refill(body, &lines)).unwrap_or(Self::Anything)
    }

    fn one(lines: &[&str]) -> Option<Self> {
        let (table, assignment) = match lines {
            [assignment] => ("wml.variables", assignment),
            [alias, assignment] => (alias.strip_prefix("local ")?.strip_suffix(" = wml.variables")?, assignment),
            _ => return None,
        };
        let (name, _) = assignment.strip_prefix(table)?.strip_prefix("[cfg.")?.split_once("] = ")?;
        let (key, default) = name.split_once(" or ").map_or((name, ""), |(key, it)| (key, it.trim_matches('"')));
        let is_plain = key.chars().chain(default.chars()).all(|c| c.is_alphanumeric() || c == '_');
        is_plain.then(|| Self::One { key: key.into(), default: default.into() })
    }

    fn refill(body: &str, lines: &[&str]) -> Option<Self> {
        let [locals @ .., each, "end", last] = lines else { return None };
        let locals: Vec<(&str, &str)> =
            locals.iter().map(|line| line.strip_prefix("local ")?.split_once(" = ")).collect::<Option<_>>()?;
        let value = |name| locals.iter().rfind(|(own, _)| *own == name).map(|&(_, value)| value);
        let (name, result) = last.strip_prefix("wml.array_access.set(")?.strip_suffix(')')?.split_once(", ")?;
        let items = each.strip_suffix(") do")?.split_once("pairs(")?.1;
        let is_own = value(items)? == format!("wml.array_access.get({name})") && value(result)? == "{}";
        let source = value(name).unwrap_or(name);
        let source = source.strip_prefix("tostring(").and_then(|it| it.strip_suffix(')')).unwrap_or(source);
        let key = source.strip_prefix("cfg.")?.into();
        (is_own && body.matches("wml.").count() == 2).then_some(Self::Refills { key })
    }
}

/// The lines of a function's body, after its first, that lie in no inner block.
fn outer_lines(body: &str) -> Vec<&str> {
    let lines: Vec<&str> = body.lines().skip(1).filter(|line| !line.is_empty()).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    lines.iter().filter(|line| indent(line) <= indent(lines[0])).map(|line| line.trim()).collect()
}

/// All the code that a game loads beyond that of Wesnoth itself.
#[derive(Default)]
pub(crate) struct Lua {
    chunks: Vec<Chunk>,
    /// The events that it handles, each with filters on the only units that it then acts on, if those are known.
    handled: FxHashMap<String, Option<Vec<Node>>>,
    /// The tags that it defines, each with what it writes if it touches nothing but variables.
    tags: FxHashMap<String, Option<Writes>>,
}

impl Lua {
    /// The code of these `[lua]` tags, and of the files that it names.
    pub(crate) fn read<'a>(tags: impl Iterator<Item = &'a Node>, data: &GameData) -> Self {
        let name = |tag: &'a Node| tag.get("name").unwrap_or("[lua]");
        let mut open: Vec<Chunk> = tags.map(|tag| Chunk::new(name(tag), tag.text("code"), None)).collect();
        let (mut lua, mut seen, mut bytes) = (Self::default(), FxHashSet::default(), 0);
        while let Some(chunk) = open.pop() {
            if chunk.code.contains("require") || chunk.code.contains("dofile") {
                for file in chunk.literals().flat_map(|path| files_named(path.text, chunk.folder.as_deref(), data)) {
                    if seen.len() == MAX_FILES || bytes > MAX_BYTES {
                        lua.chunks.push(Chunk::new("[lua]", "on_event(name)", None));
                        lua.handled.insert(ANY_EVENT.into(), None);
                        return lua;
                    } else if seen.insert(file.clone()) {
                        let code = text_or_empty(&data.install().files, &file);
                        bytes += code.len();
                        let name = file.file_name().unwrap_or_default().to_string_lossy();
                        open.push(Chunk::new(&name, &code, file.parent().map(Path::to_owned)));
                    }
                }
            }
            for (tag, body) in chunk.tags() {
                let writes = only_sets_variables(body).then(|| Writes::of(body));
                let known = lua.tags.entry(tag.to_owned()).or_insert_with(|| writes.clone());
                if *known != writes {
                    *known = known.take().and(writes).map(|_| Writes::Anything);
                }
            }
            for event in chunk.handled_events() {
                let known = lua.handled.entry(event).or_insert(Some(Vec::new()));
                *known = known.take().zip(chunk.subjects()).map(|(filters, own)| [filters, vec![own]].concat());
            }
            lua.chunks.push(chunk);
        }
        lua
    }

    pub(super) fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// What a tag writes, if it touches nothing but variables.
    pub(crate) fn writes(&self, tag: &str) -> Option<&Writes> {
        self.tags.get(tag)?.as_ref()
    }

    pub(crate) fn handles(&self, event: &str) -> bool {
        self.handled.contains_key(event) || self.handled.contains_key(ANY_EVENT)
    }

    /// Filters on the only units that its handlers of an event act on, if those are known.
    pub(crate) fn subjects(&self, event: &str) -> Option<&[Node]> {
        if self.handled.contains_key(ANY_EVENT) { None } else { self.handled.get(event)?.as_deref() }
    }
}

/// The files of Lua that a string may stand for: one, or those of a folder.
fn files_named(text: &str, beside: Option<&Path>, data: &GameData) -> Vec<PathBuf> {
    let files = &data.install().files;
    let Some(path) = data.script_path(text, beside) else { return Vec::new() };
    let mut candidates = vec![path.with_added_extension("lua")];
    if files.is_folder(&path) {
        candidates.extend(entries(files, &path));
    }
    candidates.push(path);
    candidates.retain(|file| file.extension().is_some_and(|extension| extension == "lua") && files.is_file(file));
    let mut found: Vec<PathBuf> = candidates.iter().filter_map(|file| data.within_reach(file)).collect();
    found.sort();
    found
}
