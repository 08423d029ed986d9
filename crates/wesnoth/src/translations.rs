//! The game's own words for its unit types, weapons and terrain, from its gettext catalogues.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::Install;
use crate::files::entries;
use crate::values::shown;

/// Where catalogues give one name different words, the earlier of these wins, and all of them win over the rest.
const FIRST_DOMAINS: [&str; 4] = ["wesnoth-units", "wesnoth-lib", "wesnoth-help", "wesnoth"];
/// Longer messages are dialogue and help, not names.
const MAX_NAME_BYTES: usize = 64;

impl Install {
    /// The names that this copy of the game shows in a locale such as `zh_CN`, by their English. It is empty if the
    /// translation is not installed. No answer depends on these, so a catalogue that cannot be read is passed over.
    #[must_use]
    pub fn translations(&self, locale: &str) -> HashMap<String, String> {
        let folders =
            ["../translations", "../locale"].map(|name| self.data.join(name).join(locale).join("LC_MESSAGES"));
        let paths = folders.iter().flat_map(|folder| entries(&self.files, folder));
        let mut files: Vec<PathBuf> = paths.filter(|path| self.files.is_file(path)).collect();
        let rank = |path: &PathBuf| FIRST_DOMAINS.iter().position(|domain| path.ends_with(format!("{domain}.mo")));
        files.sort_by_cached_key(|path| (rank(path).unwrap_or(FIRST_DOMAINS.len()), path.clone()));
        let catalogues: Vec<Vec<u8>> = files.iter().flat_map(|path| self.files.read_bytes(path)).collect();
        let mut pairs: Vec<(&str, &str)> = catalogues.iter().flat_map(|bytes| messages(bytes)).collect();
        // A name with a context, as in `female^Thief`, counts only where the plain name has no translation.
        pairs.sort_by_key(|(english, _)| english.contains('^'));
        pairs.into_iter().rev().map(|(english, local)| (shown(english), shown(local))).collect()
    }
}

/// The short messages of a little-endian `.mo` file, as far as it is sound.
fn messages(file: &[u8]) -> impl Iterator<Item = (&str, &str)> {
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let text = move |table: usize, index: usize| {
        let entry = word(table)?.checked_add(index * 8)?;
        let (length, start) = (word(entry)?, word(entry.checked_add(4)?)?);
        file.get(start..)?.get(..length)
    };
    let count = if word(0) == Some(0x9504_12de) { word(8).unwrap_or(0) } else { 0 };
    let name = |bytes| str::from_utf8(bytes).ok().filter(|name| (1..=MAX_NAME_BYTES).contains(&name.len()));
    (0..count)
        .map_while(move |index| text(12, index).zip(text(16, index)))
        .filter_map(move |(english, local)| name(english).zip(name(local)))
}

#[cfg(test)]
mod tests {
    use warcouncil_wml::{Files, MemoryFiles};

    use super::*;

    fn catalogue(pairs: &[(&str, &str)]) -> Vec<u8> {
        let texts: Vec<&str> = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
        let mut words = vec![0x9504_12de, 0, pairs.len(), 20, 20 + 8 * pairs.len()];
        let mut at = 20 + 8 * texts.len();
        for text in &texts {
            words.extend([text.len(), at]);
            at += text.len();
        }
        words.iter().flat_map(|&word| (word as u32).to_le_bytes()).chain(texts.concat().bytes()).collect()
    }

    #[test]
    fn names_come_from_the_most_fitting_catalogue() {
        let mut game = MemoryFiles::default();
        let folder = PathBuf::from("/game/translations/zh_CN/LC_MESSAGES");
        let units = catalogue(&[("female^Scout", "女斥候"), ("bow", "弓"), ("race^Moth", "race^蛾")]);
        game.insert(folder.join("wesnoth-units.mo"), units);
        game.insert(folder.join("wesnoth-march.mo"), catalogue(&[("Scout", "斥候"), ("bow", "鞠躬")]));
        let names = Install { data: "/game/data".into(), series: None, files: Files::new(game) }.translations("zh_CN");
        assert_eq!(["Scout", "bow", "Moth"].map(|name| &*names[name]), ["斥候", "弓", "蛾"]);
    }

    #[test]
    fn a_catalogue_cut_short_gives_no_part_of_a_name() {
        let whole = catalogue(&[("bow", "弓")]);
        assert!((0..whole.len()).all(|length| messages(&whole[..length]).next().is_none()));
    }
}
