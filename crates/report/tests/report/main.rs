//! Every error and warning of every crate has its Chinese.
//!
//! The enums are `#[non_exhaustive]`, so the compiler cannot say that a sample of each variant is here. The test reads
//! their definitions instead, and fails for a variant or an error enum that has none.
#![cfg(all(feature = "board", feature = "plan"))]

mod board;
mod definitions;
mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use warcouncil_report::{Diagnostic, Lang};

/// The names of the variants that have been worded, by `crate::Enum`.
#[derive(Default)]
struct Worded(BTreeMap<&'static str, BTreeSet<String>>);

impl Worded {
    /// Checks that `word` gives each sample a Chinese message of its own, with none of the English one's phrases.
    fn check<T: Debug + Clone>(
        &mut self,
        name: &'static str,
        samples: impl IntoIterator<Item = T>,
        word: impl Fn(T, Lang) -> Diagnostic,
    ) {
        let mut messages = BTreeSet::new();
        for sample in samples {
            let [english, chinese] = [Lang::En, Lang::Zh].map(|lang| word(sample.clone(), lang).message().to_owned());
            assert!(has_chinese(&chinese) && !has_chinese(&english), "{name} {sample:?}: {english} / {chinese}");
            let words: Vec<&str> = english.split(' ').collect();
            for phrase in words.windows(3).map(|three| three.join(" ")) {
                let is_prose = phrase.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
                assert!(!is_prose || !chinese.contains(&phrase), "{name} {sample:?} is partly English: {chinese}");
            }
            assert!(messages.insert(chinese), "{name} {sample:?} is worded as another variant is");
            self.0.entry(name).or_default().insert(definitions::identifier(&format!("{sample:?}")).to_owned());
        }
    }
}

fn has_chinese(text: &str) -> bool {
    text.contains(|character| ('\u{4e00}'..='\u{9fff}').contains(&character))
}

/// Any text from a user's file.
fn name() -> String {
    "x".to_owned()
}

#[test]
fn every_variant_has_its_chinese() {
    let mut worded = Worded::default();
    plan::check(&mut worded);
    board::check(&mut worded);
    let defined = definitions::public_enums();
    for name in worded.0.keys() {
        assert!(defined.iter().any(|definition| definition.name == *name), "{name} is not defined");
    }
    for definition in defined {
        let name = definition.name;
        match worded.0.get(name.as_str()) {
            Some(sampled) => assert_eq!(*sampled, definition.variants, "give each variant of {name} a sample"),
            None => assert!(!definition.is_error, "word {name} in `report`, and give it samples here"),
        }
    }
}
