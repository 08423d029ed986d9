//! The planner, through its public interface.

mod enumeration;
mod games;
mod properties;
