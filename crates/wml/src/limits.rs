//! The bounds past which input is refused. Each is far above what the game or its largest add-ons need.

use std::fmt;

/// A bound on the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// Bytes in one file.
    FileSize,
    /// Bytes in a compressed file, once unpacked.
    UnpackedSize,
    /// Tags inside one another.
    Nesting,
    /// Tags and attributes in one tree.
    Items,
    /// Macro calls and includes inside one another.
    MacroDepth,
    /// Macro calls and includes in one expansion.
    MacroCalls,
    /// Bytes that one expansion reads and writes.
    ExpandedSize,
}

impl Limit {
    /// The largest amount that is accepted.
    #[must_use]
    pub const fn most(self) -> usize {
        match self {
            Self::FileSize | Self::UnpackedSize => 256 << 20,
            Self::Nesting => 200,
            Self::Items => 5_000_000,
            Self::MacroDepth => 100,
            Self::MacroCalls => 20_000_000,
            Self::ExpandedSize => 512 << 20,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (most, mebibytes) = (self.most(), self.most() >> 20);
        match self {
            Self::FileSize => write!(f, "the file is larger than {mebibytes} MiB"),
            Self::UnpackedSize => write!(f, "the file unpacks to more than {mebibytes} MiB"),
            Self::Nesting => write!(f, "tags are nested more than {most} deep"),
            Self::Items => write!(f, "there are more than {most} tags and attributes"),
            Self::MacroDepth => write!(f, "macros and includes are nested more than {most} deep"),
            Self::MacroCalls => write!(f, "there are more than {most} macro calls"),
            Self::ExpandedSize => write!(f, "macros and includes expand to more than {mebibytes} MiB"),
        }
    }
}
