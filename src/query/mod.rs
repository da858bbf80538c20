//! A document in, figures and facts out, cached by what they depend on.
