mod diagnostics;
mod limits;
mod model;
mod syntax;
