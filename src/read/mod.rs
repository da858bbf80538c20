//! Text to programs and graphs, with located diagnostics.
