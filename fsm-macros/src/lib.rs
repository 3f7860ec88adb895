mod diagnostics;
mod emit;
mod limits;
mod model;
mod syntax;
