//! The warcouncil command line.

fn main() {}
