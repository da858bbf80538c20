//! The kinds of model that can be made of one region.

use presburger::Bindings;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub reach: Reach,
    /// The values of the parameters. Without them the model is provisional: it shows which parameters there are, but
    /// whatever needs a value has a made-up one.
    pub values: Option<&'a Bindings>,
    /// Whether statements are added that store a counter whose final value is needed and has no formula.
    pub is_for_code: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Only `for` and `while` loops with a step of their own, over affine expressions. This model decides the names of
    /// statements, which scripts and links have stored, so it must never read more or less than it does.
    Basic,
    /// It holds for as many values of the parameters as possible, and says "may" where they would have to be known.
    General,
    /// It is as exact as possible, and for that may hold only at the parameters' values.
    Specialised,
}

impl Request<'_> {
    pub const PROVISIONAL: Request<'static> = Request { reach: Reach::Specialised, values: None, is_for_code: false };
    pub const BASIC: Request<'static> = Request { reach: Reach::Basic, ..Request::PROVISIONAL };
}
