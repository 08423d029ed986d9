//! A reader and preprocessor for the Wesnoth Markup Language.
