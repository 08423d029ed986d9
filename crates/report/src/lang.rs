//! The languages that people are answered in.

/// A language for everything that people read. JSON is the same in all of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Simplified Chinese.
    Zh,
}

impl Lang {
    /// The language of a tag or locale name such as `en`, `zh-CN` or `zh_CN.UTF-8`, if it is one of ours.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.trim().split(['-', '_', '.', '@']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::En),
            "zh" => Some(Self::Zh),
            _ => None,
        }
    }

    /// The BCP 47 tag, as in HTML's `lang`.
    pub fn tag(self) -> &'static str {
        self.pick("en", "zh-CN")
    }

    /// Chooses between two ready values. [`tr!`](crate::tr) formats as well.
    pub fn pick<T>(self, english: T, chinese: T) -> T {
        match self {
            Self::En => english,
            Self::Zh => chinese,
        }
    }

    /// Words an error. Its own `Display` is its English, and stands in where `chinese` gives nothing, which happens
    /// only for a variant that a newer crate has added.
    pub(crate) fn word<E: ToString>(self, error: &E, chinese: impl Fn(&E) -> Option<String>) -> String {
        match self {
            Self::En => error.to_string(),
            Self::Zh => chinese(error).unwrap_or_else(|| error.to_string()),
        }
    }

    /// Joins items with the language's list comma.
    pub fn list(self, items: impl IntoIterator<Item = impl ToString>) -> String {
        items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(self.pick(", ", "、"))
    }
}

/// Formats a message in the chosen language. The two wordings stand side by side, so neither can be forgotten.
///
/// ```
/// use warcouncil_report::{Lang, tr};
///
/// let count = 24;
/// assert_eq!(tr!(Lang::Zh, "{count} archers", "{count} 名弓手"), "24 名弓手");
/// assert_eq!(tr!(Lang::En, "{} archers", "{} 名弓手", count + 1), "25 archers");
/// ```
#[macro_export]
macro_rules! tr {
    ($lang:expr, $english:literal, $chinese:literal $(, $($arguments:tt)*)?) => {
        match $lang {
            $crate::Lang::Zh => format!($chinese $(, $($arguments)*)?),
            _ => format!($english $(, $($arguments)*)?),
        }
    };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn locale_names_and_tags_are_understood() {
        for tag in ["zh", "ZH-cn", "zh_CN.UTF-8", "zh-Hans"] {
            assert_eq!(Lang::from_tag(tag), Some(Lang::Zh));
        }
        assert_eq!(Lang::from_tag("en_GB"), Some(Lang::En));
        assert_eq!(Lang::from_tag("zhx"), None);
    }
}
