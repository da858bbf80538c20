//! The transformation as matrices, and the distance vectors before and after it.

use yew::prelude::*;

use crate::analysis::matrices::{MappedVector, Matrix, MatrixRow};
use crate::explain::questions::book_word;
use crate::explain::words::listed;
use crate::views::schedule::queries::Matrices;
use crate::web::asking::use_query;
use crate::web::terms::why_no_verdict;

const MOST_VECTORS: usize = 200;

#[function_component]
pub(super) fn MatrixCard() -> Html {
    let asked = use_query(Matrices);
    let content = asked.answer.as_ref().filter(|_| asked.failure().is_none()).map(|answer| {
        html! {
            <>
                <div class="matrix-list">{for answer.matrices.iter().map(matrix)}</div>
                if !answer.vectors.is_empty() {
                    <table class="vectors">
                        <thead><tr>{for ["Dependence", "Before", "After"].map(|head| html! { <th scope="col">{head}</th> })}</tr></thead>
                        <tbody>{for answer.vectors.iter().take(MOST_VECTORS).map(vector)}</tbody>
                    </table>
                }
                if answer.vectors.len() > MOST_VECTORS { <p class="note">{format!("{} more.", answer.vectors.len() - MOST_VECTORS)}</p> }
            </>
        }
    });
    html! {
        <section class={classes!("matrices", "scroll", asked.is_pending().then_some("waiting"))} aria-label="Matrices" tabindex="0">
            {content}{asked.failure().filter(|failure| failure.origin().is_none()).map(why_no_verdict)}
        </section>
    }
}

fn matrix(Matrix { statements, columns, rows }: &Matrix) -> Html {
    let row = |MatrixRow { name, coefficients, rest }: &MatrixRow| {
        let rest = match rest.strip_prefix('−') {
            Some(magnitude) => format!("− {magnitude}"),
            None if rest.is_empty() => String::new(),
            None => format!("+ {rest}"),
        };
        html! {
            <tr>
                <th scope="row">{format!("{name}′")}</th>
                {for coefficients.iter().map(|it| html! { <td class="entry">{it.to_string().replace('-', "−")}</td> })}
                <td class="rest">{rest}</td>
            </tr>
        }
    };
    html! {
        <table class="matrix">
            <caption>{listed(statements)}</caption>
            <thead><tr><td />{for columns.iter().map(|name| html! { <th scope="col">{name}</th> })}</tr></thead>
            <tbody>{for rows.iter().map(row)}</tbody>
        </table>
    }
}

fn vector(MappedVector { kind, array, source, sink, before, after, is_reversed }: &MappedVector) -> Html {
    html! {
        <tr>
            <td>{format!("{} {array} {source} → {sink}", book_word(*kind))}</td>
            <td>{before.to_string()}</td>
            <td>{after.to_string()}if *is_reversed { {" "}<span class="badge bad">{"reversed"}</span> }</td>
        </tr>
    }
}
