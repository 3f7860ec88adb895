//! Proves things about a chart, using the model's semantics. It changes nothing.
