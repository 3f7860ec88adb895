//! The compiler behind `fsm!`. Depend on `fsm-runtime`, which re-exports the macro.
