//! Requests and answers about a hex position, as JSON.
