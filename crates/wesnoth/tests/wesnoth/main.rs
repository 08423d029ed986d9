//! Tests of the loader through its public interface.

mod corpus;
