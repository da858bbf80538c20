//! From the name of a loop in a script to the loop, and back.

use super::Refusal;
use super::script::LoopName;
use crate::scop::Scop;
use crate::scop::deps::Order;
use crate::source::Span;

/// The position among the order's loops of the one that is meant.
pub(crate) fn resolve(scop: &Scop, order: &Order, wanted: &LoopName) -> Result<usize, Refusal> {
    let refuse = |reason| Err(Refusal::Because(reason, Some(wanted.span)));
    let statement = wanted.statement.as_deref();
    if let Some(name) = statement.filter(|name| scop.statement(name).is_none_or(|found| found.is_bookkeeping())) {
        let known = scop.statements.iter().filter(|found| !found.is_bookkeeping()).map(|found| found.name.clone());
        let problem = if scop.statement(name).is_some() { "is only bookkeeping" } else { "is not a statement" };
        return refuse(format!("`{name}` {problem}; the statements are {}", first_few(known)));
    }
    let around = Vec::from_iter(loops_around(scop, order, statement));
    let named = Vec::from_iter(around.iter().copied().filter(|&id| order.loops[id].name == wanted.name));
    let addresses = |ids: &[usize]| first_few(ids.iter().map(|&id| address(scop, order, id).to_string()));
    let place = statement.map_or(String::new(), |name| format!(" around `{name}`"));
    match named[..] {
        [id] => Ok(id),
        [] if around.is_empty() => refuse(format!("there is no loop{place}")),
        [] => refuse(format!("there is no loop `{}`{place}; the loops are {}", wanted.name, addresses(&around))),
        _ if statement.is_some() => {
            refuse(format!("parts of the statement lie in {} different loops `{}`", named.len(), wanted.name))
        }
        _ => refuse(format!("{} loops are called `{}`; say which: {}", named.len(), wanted.name, addresses(&named))),
    }
}

/// The shortest name that means this loop.
pub(crate) fn address(scop: &Scop, order: &Order, id: usize) -> LoopName {
    let name = &order.loops[id].name;
    let inside = order.inside(id).map(|place| Some(scop.statements[place.statement].name.as_str()));
    let is_enough = |statement: &Option<&str>| {
        loops_around(scop, order, *statement).filter(|&other| order.loops[other].name == *name).count() == 1
    };
    let statement = std::iter::once(None).chain(inside).find(is_enough).flatten();
    LoopName { statement: statement.map(str::to_owned), name: name.clone(), span: Span::default() }
}

/// The loops around a statement, or around any that is not bookkeeping.
fn loops_around<'a>(scop: &'a Scop, order: &'a Order, statement: Option<&'a str>) -> impl Iterator<Item = usize> + 'a {
    (0..order.loops.len()).filter(move |&id| {
        order.inside(id).any(|place| statement.is_none_or(|name| scop.statements[place.statement].name == name))
    })
}

fn first_few(names: impl Iterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut names = Vec::from_iter(names.take(MOST + 1));
    if let Some(extra) = names.get_mut(MOST) {
        *extra = "…".into();
    }
    names.join(", ")
}
