//! Follows the game's logs, in which the add-on prints its questions.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use warcouncil_wml::Limit;

const MARK: &str = "@warcouncil ";
/// It stands for a line's end inside a question.
const LINE_END: char = '\x1e';
const LONGEST_NAME: usize = 64;

/// A position in which the add-on waits for actions.
#[derive(Debug, PartialEq, Eq)]
pub struct Question {
    /// Digits and dashes, and so fit for a file's name.
    pub name: String,
    /// The text of a save.
    pub position: String,
}

impl Question {
    fn parse(line: &str) -> Option<Self> {
        let (name, position) = line.strip_prefix(MARK)?.split_once(' ')?;
        is_name(name).then(|| Self { name: name.to_owned(), position: position.replace(LINE_END, "\n") })
    }
}

pub(super) fn is_name(text: &str) -> bool {
    (1..=LONGEST_NAME).contains(&text.len()) && text.chars().all(|c| c.is_ascii_digit() || c == '-')
}

/// A folder of logs. The game begins a new one each time that it starts.
pub struct Log {
    folder: PathBuf,
    /// How many bytes of each file have been read.
    read: HashMap<PathBuf, u64>,
}

impl Log {
    /// Passes over all that is there already. The folder need not exist yet.
    pub fn new(folder: PathBuf) -> Self {
        Self { read: files(&folder).collect(), folder }
    }

    /// The latest new question of each file. The game has stopped waiting for any before it.
    pub fn questions(&mut self) -> Vec<Question> {
        let mut questions = Vec::new();
        for (path, length) in files(&self.folder) {
            let read = self.read.entry(path.clone()).or_default();
            if length < *read {
                *read = 0;
            }
            // A file that cannot be read now is tried again, and meanwhile the game's AI plays.
            if length > *read
                && let Ok(lines) = whole_lines(&path, read)
            {
                questions.extend(String::from_utf8_lossy(&lines).lines().rev().find_map(Question::parse));
            }
        }
        questions
    }
}

/// Each plain file, with its length. That of a folder's entry can be stale on Windows, so the file itself is asked.
fn files(folder: &Path) -> impl Iterator<Item = (PathBuf, u64)> + use<> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter_map(|path| Some((path.clone(), fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?.len())))
}

/// The lines from `offset` on, which moves past them. A line that is longer than a save can be is passed over.
fn whole_lines(path: &Path, offset: &mut u64) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes, most) = (File::open(path)?, Vec::new(), Limit::FileSize.most());
    file.seek(SeekFrom::Start(*offset))?;
    file.take(most as u64).read_to_end(&mut bytes)?;
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    *offset += if whole == 0 && bytes.len() == most { most } else { whole } as u64;
    bytes.truncate(whole);
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn only_new_whole_questions_with_plain_names_are_heard() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = File::create(folder.path().join("game.log")).unwrap();
        writeln!(file, "@warcouncil 1 old").unwrap();
        let mut log = Log::new(folder.path().to_owned());
        write!(file, "@warcouncil ../2 odd\nchat: @warcouncil 3 said\n@warcouncil 4-1 a\x1e").unwrap();
        assert_eq!(log.questions(), []);
        writeln!(file, "b\r\nnoise").unwrap();
        assert_eq!(log.questions(), [Question { name: "4-1".into(), position: "a\nb".into() }]);
        assert_eq!(log.questions(), []);
        fs::write(folder.path().join("next.log"), "@warcouncil 5 late\n@warcouncil 6 c\n").unwrap();
        assert_eq!(log.questions(), [Question { name: "6".into(), position: "c".into() }]);
    }
}
