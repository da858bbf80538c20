//! The page, the workers and the custom element.

mod canvas;
