//! Tests of the WML reader through its public interface.

mod engine;
