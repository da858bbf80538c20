//! A slider changes only the counts of an outline, so they reach the page without its rows being rendered again.

use std::rc::Rc;

use yew::prelude::*;

use crate::views::schedule::figure::{Outline, Row};
use crate::web::shared::Shared;

/// Counts up to 999× have one width, so that the text beside them holds still.
const LEAST_LETTERS: usize = 4;

/// An outline that equals those which differ only in their numbers.
#[derive(Clone)]
pub(super) struct Uncounted(pub Rc<Outline>);

impl PartialEq for Uncounted {
    fn eq(&self, other: &Uncounted) -> bool {
        fn parts(row: &Row) -> impl PartialEq {
            let Row { depth, look, label, text, condition, count, badges, target } = row;
            (depth, look, [label, text, condition], count.is_empty(), badges, target)
        }
        Rc::ptr_eq(&self.0, &other.0) || self.0.rows.iter().map(parts).eq(other.0.rows.iter().map(parts))
    }
}

/// The context that a [`Count`] reads.
pub(super) type Counts = Shared<Outline>;

#[derive(PartialEq, Properties)]
pub(super) struct Props {
    /// Among all rows, folded or not.
    pub row: usize,
}

#[function_component]
pub(super) fn Count(props: &Props) -> Html {
    let counts = use_context::<Counts>();
    let count = counts.as_ref().and_then(|counts| counts.0.rows.get(props.row)).map_or("", |row| &row.count);
    html! {
        <span class="count" title="instances" style={format!("--letters:{}", count.chars().count().max(LEAST_LETTERS))}>
            <span class="island">{format!(" {count}")}</span>
        </span>
    }
}
