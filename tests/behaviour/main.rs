//! What machines do, seen through the generated API.
