//! The manual is true: its commands run, its examples load, and the crates depend on each other as it says.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{stdout, warcouncil};

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn page(name: &str) -> String {
    fs::read_to_string(root().join(name)).unwrap().replace("\r\n", "\n")
}

/// The contents of the fenced blocks of one language.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.filter(|(info, _)| *info == language).map(|(_, contents)| contents).collect()
}

/// Runs `[echo 'INPUT' |] warcouncil ARGUMENTS [> FILE]` in a folder.
pub fn run(line: &str, folder: &Path) -> String {
    let (input, line) = line.strip_prefix("echo '").and_then(|rest| rest.split_once("' | ")).unwrap_or(("", line));
    let (line, file) = line.split_once(" > ").map_or((line, None), |(line, file)| (line, Some(file)));
    let arguments: Vec<&str> = line.strip_prefix("warcouncil ").unwrap().split_whitespace().collect();
    let finished = warcouncil(&arguments).current_dir(folder).write_stdin(input).assert().success();
    let output = String::from_utf8(finished.get_output().stdout.clone()).unwrap();
    assert!(!output.is_empty() && !output.starts_with("{\"error\""), "{line} gave {output}");
    if let Some(file) = file {
        fs::write(folder.join(file), &output).unwrap();
    }
    output
}

#[test]
fn the_commands_shown_run_and_print_what_is_shown() {
    for name in ["README.md", "README.zh-CN.md", "docs/query.md", "docs/advice.md"] {
        let (page, folder) = (page(name), tempfile::tempdir().unwrap());
        // Files are told apart by content, so the example can stand in for a save.
        fs::write(folder.path().join("my-save.gz"), warcouncil_position::EXAMPLE).unwrap();
        let sessions = format!("\n{}", blocks(&page, "console").concat());
        assert!(sessions.contains("\n$ "));
        for entry in sessions.split("\n$ ").skip(1) {
            let (command, shown) = entry.split_once('\n').unwrap_or((entry, ""));
            let (start, output) = (shown.split("...").next().unwrap().trim_end(), run(command, folder.path()));
            assert!(output.starts_with(start), "{name}: {command} gave {output}");
        }
    }
}

#[test]
fn the_first_command_of_the_readme_needs_nothing_else() {
    let readme = page("README.md");
    let line = blocks(&readme, "sh")[0].lines().next().unwrap().split('#').next().unwrap();
    let arguments: Vec<&str> = line.strip_prefix("cargo run --release --").unwrap().split_whitespace().collect();
    assert!(stdout(&arguments).starts_with("24 archers by 120h: optimal"));
}

#[test]
fn the_examples_of_the_position_format_make_one_position() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("duel.toml"), blocks(&page("docs/positions.md"), "toml").concat()).unwrap();
    assert!(run("warcouncil danger duel.toml --unit 1,2", folder.path()).contains("`morale`"));
}

#[test]
fn crates_depend_on_each_other_as_the_architecture_says() {
    let architecture = page("docs/architecture.md");
    for folder in fs::read_dir(root().join("crates")).unwrap().flatten().filter(|entry| entry.path().is_dir()) {
        let name = folder.file_name().into_string().unwrap();
        let row = architecture.lines().find(|line| line.starts_with(&format!("| `{name}` |"))).expect("a row a crate");
        let stated: Vec<&str> = row.split('|').nth(3).unwrap().split('`').skip(1).step_by(2).collect();
        let manifest = page(&format!("crates/{name}/Cargo.toml"));
        let section = manifest.lines().skip_while(|line| *line != "[dependencies]").take_while(|line| !line.is_empty());
        let found: Vec<&str> =
            section.filter_map(|line| line.strip_prefix("warcouncil-")?.split(['.', ' ']).next()).collect();
        assert_eq!(found, stated, "{name}");
    }
}
