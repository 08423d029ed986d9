//! A reader for the Wesnoth Markup Language (WML), the format of Battle for Wesnoth's saves and game data.
//!
//! A save is [`read`] (unpacked and decoded) and then [`parse`]d into a tree of [`Node`]s. Game data has macros and
//! includes, so it goes through a [`Preprocessor`] first. Every step stops at the bounds in [`limits`].
//! Files are read through [`Files`]: the disk, or any other [`FileSystem`].
//!
//! ```
//! use warcouncil_wml::Preprocessor;
//!
//! let source = "
//! #define SWORD DAMAGE
//!     [attack]
//!         name=_ \"sword\"
//!         damage,number={DAMAGE},4
//!     [/attack]
//! #enddef
//! {SWORD 7}";
//! let tree = Preprocessor::new("data").expand_text("example.cfg", source)?.parse()?;
//! let sword = tree.child("attack").unwrap();
//! assert_eq!((sword.get("name"), sword.get("damage")), (Some("sword"), Some("7")));
//! # Ok::<(), warcouncil_wml::Error>(())
//! ```

mod error;
mod files;
pub mod limits;
mod parse;
mod preprocess;
mod text;
mod tree;

pub use error::{Error, ErrorKind};
pub use files::{FileKind, FileSystem, Files, MemoryFiles};
pub use limits::Limit;
pub use parse::{Keep, parse, parse_only};
pub use preprocess::{Expansion, Preprocessor};
pub use text::{is_compressed, read, read_bytes, unpack};
pub use tree::Node;
