//! What a verdict takes for granted.

use itertools::Itertools;
use presburger::{Set, Style};
use serde::{Deserialize, Serialize};

use super::parameters::parameter_values;
use super::schedule::scheduled_scop;
use crate::scop::{Direction, Indirection, Scop, StmtId};
use crate::session::{Model, Result, Session};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Assumptions {
    /// The values of the parameters for which the model was made, such as `n ≤ lda` or `stride = 2`.
    pub proviso: Option<String>,
    /// All that is asked of the parameters beyond their types, which includes the proviso.
    pub condition: Option<String>,
    /// The arrays that are taken not to overlap. One of them is written, and one is a pointer.
    pub apart: Vec<String>,
    /// The arrays of pointers that are written, whose rows are taken not to overlap.
    pub rows_apart: Vec<String>,
    /// The functions that are taken to touch nothing but their arguments.
    pub pure: Vec<String>,
}

impl Assumptions {
    /// Returns what a claim that the `statements` are independent rests on.
    pub fn of(scop: &Scop, statements: impl Iterator<Item = StmtId>) -> Assumptions {
        let statements = Vec::from_iter(statements.map(|id| &scop.statements[id]));
        let is_touched = |name: &str, direction| {
            statements.iter().flat_map(|statement| statement.touched(direction)).any(|map| map.output().name() == name)
        };
        let shared = scop.arrays.iter().filter(|array| array.declared_depth.is_none());
        let shared = shared.filter(|array| array.extent.dims() > 0 || array.indirection != Indirection::None);
        let used = Vec::from_iter(
            shared.filter(|it| is_touched(&it.name, Direction::Read) || is_touched(&it.name, Direction::Write)),
        );
        let written = Vec::from_iter(used.iter().filter(|array| is_touched(&array.name, Direction::Write)));
        // The members of one array of structs are apart whatever it points to.
        let names = used.iter().map(|array| {
            let own = array
                .path
                .iter()
                .position(|level| level.rank > 0)
                .filter(|_| array.path.iter().filter(|it| it.rank > 0).count() == 1);
            array.path[..own.map_or(array.path.len(), |own| own + 1)].iter().map(|level| &level.name).join(".")
        });
        let names = Vec::from_iter(names.unique());
        let may_overlap =
            !written.is_empty() && names.len() > 1 && used.iter().any(|it| it.indirection != Indirection::None);
        let with_rows = written.iter().filter(|array| array.indirection == Indirection::Rows);
        Assumptions {
            apart: if may_overlap { names } else { Vec::new() },
            rows_apart: with_rows.map(|array| array.display_name()).collect(),
            pure: statements.iter().flat_map(|statement| &statement.unknown_calls).unique().cloned().collect(),
            ..Assumptions::on_parameters(scop)
        }
    }

    pub fn on_parameters(scop: &Scop) -> Assumptions {
        let text = |condition: &Set| (!condition.plain_is_universe()).then(|| condition.condition(&[], Style::Math));
        Assumptions {
            proviso: scop.proviso.as_ref().and_then(|proviso| text(&proviso.condition)),
            condition: scop.frame.as_ref().and_then(|frame| text(&frame.condition)),
            ..Assumptions::default()
        }
    }
}

/// Asks the general model a question, if the one that is shown holds only at some values and those are among the general
/// one's. A verdict that both give need not be limited to the values in use.
pub(super) fn in_general<T>(session: &Session, question: impl FnOnce(&Session) -> Result<T>) -> Option<T> {
    let shown =
        scheduled_scop(session).ok().filter(|scop| scop.proviso.is_some() && session.model() == Model::Shown)?;
    let answer = session.with_model(Model::General, |general| {
        parameter_values(general)?;
        let scop = scheduled_scop(general)?;
        let holds_here = scop.context.contains(&[], &*parameter_values(general)?)?;
        (holds_here && has_same_loops(&shown, &scop)).then(|| question(general)).transpose()
    });
    answer.ok().flatten()
}

/// Returns whether two models of one region have the same loops, with the same ids.
pub(super) fn has_same_loops(first: &Scop, second: &Scop) -> bool {
    let loops = |scop: &Scop| {
        let members = scop.schedule.iter().flat_map(|tree| tree.preorder()).flat_map(|(_, node)| node.members());
        Vec::from_iter(members.map(|member| (member.id, member.span)))
    };
    loops(first) == loops(second)
}
