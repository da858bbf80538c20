//! The OpenMP directive of a loop.

use itertools::Itertools;
use presburger::{Aff, Atom, Name};

use super::advice::LoopAdvice;
use super::ast::Code;
use super::dialect::Dialect;
use crate::language::Language;
use crate::scop::{Access, Array, ArrayId, Indirection, Scop, Statement};

/// A private array lies on its thread's stack, which may be small.
const MOST_PRIVATE_ELEMENTS: f64 = 32768.0;

/// A loop whose iterations may run at once.
pub(super) struct Directive<'a> {
    pub scop: &'a Scop,
    pub advice: &'a LoopAdvice,
    pub dialect: Dialect<'a>,
    pub body: &'a [Code],
    /// The variables of the loops around it.
    pub outer: &'a [Name],
}

impl Directive<'_> {
    /// Returns the pragma, unless OpenMP has no clause for one of the loop's variables.
    pub fn text(&self, for_threads: bool, for_vectors: bool) -> Option<String> {
        let LoopAdvice { private, last_private, reductions, .. } = self.advice;
        let for_vectors = for_vectors && last_private.is_empty();
        let is_fortran = self.dialect.language() == Language::Fortran;
        let (sentinel, threads) = if is_fortran { ("!$omp", " parallel do") } else { ("#pragma omp", " parallel for") };
        let constructs = [(for_threads, threads), (for_vectors, " simd")];
        let constructs: String = constructs.iter().filter(|it| it.0).map(|it| it.1).collect();
        // Fortran makes private the counters of `do` loops, but not that of a `do while`.
        if constructs.is_empty()
            || is_fortran && self.body.iter().any(has_endless_loop)
            || !private.iter().all(|&array| self.can_be_private(array))
        {
            return None;
        }
        let clause = |opening: &str, is_listed: &dyn Fn(bool, bool) -> bool| {
            let arrays = private.iter().map(|id| (last_private.contains(id), &self.scop.arrays[*id]));
            let names = arrays.filter(|(is_last, array)| is_listed(*is_last, array.extent.dims() == 0));
            let names = names.map(|(_, array)| array.display_name()).join(", ");
            if names.is_empty() { names } else { format!(" {opening}{names})") }
        };
        // The last iteration that writes a scalar need not be the loop's last, which is what `conditional` allows for. An
        // array is copied back whole, so its copies start with the elements that no iteration writes.
        let mut clauses = clause("private(", &|is_last, _| !is_last)
            + &clause("lastprivate(conditional: ", &|is_last, is_scalar| is_last && is_scalar)
            + &clause("firstprivate(", &|is_last, is_scalar| is_last && !is_scalar)
            + &clause("lastprivate(", &|is_last, is_scalar| is_last && !is_scalar);
        for (array, operator) in reductions {
            clauses += &format!(" reduction({operator}: {})", self.accumulator(&self.scop.arrays[*array])?);
        }
        Some(format!("{sentinel}{constructs}{clauses}"))
    }

    fn can_be_private(&self, id: ArrayId) -> bool {
        let array = &self.scop.arrays[id];
        // Of a pointer OpenMP would copy only the address. It copies an array back from the last iteration, even an idle one.
        let is_never_idle = self.body.iter().any(|code| matches!(code, Code::Run(..)));
        let is_own =
            array.indirection == Indirection::None && (is_never_idle || !self.advice.last_private.contains(&id));
        // A member of a Fortran type is a variable of the model, but none that a clause could name.
        if self.dialect.language() == Language::Fortran && !is_named_as_written(self.scop, &array.name) {
            return false;
        }
        let is_small = || array.extent.count().is_ok_and(|count| count.to_f64() <= MOST_PRIVATE_ELEMENTS);
        array.path.len() == 1 && (array.extent.dims() == 0 || is_own && is_small())
    }

    /// Returns the scalar, or the one element of the array that the loop touches, as an array section.
    fn accumulator(&self, array: &Array) -> Option<String> {
        let (mut pending, mut elements) = (self.body.iter().collect_vec(), Vec::new());
        while let Some(code) = pending.pop() {
            match code {
                Code::For(_, body) => pending.extend(body),
                Code::If { then, otherwise, .. } => pending.extend(then.iter().chain(otherwise)),
                Code::Run(space, values) => {
                    let own = self.elements(self.scop.statement(space.name())?, array)?.into_iter();
                    elements.extend(
                        own.map(|it| it.iter().map(|aff| aff.map_dims(|dim| values[dim].clone())).collect_vec()),
                    );
                }
            }
        }
        let element = elements.into_iter().all_equal_value().ok()?;
        let moves = |aff: &Aff| aff.any_atom(&mut |atom| matches!(atom, Atom::Dim(dim) if *dim >= self.outer.len()));
        let sections = || element.iter().map(|aff| format!("{}:1", self.dialect.text(aff, self.outer))).collect_vec();
        let has_clause =
            self.dialect.language() == Language::C || element.is_empty() && is_named_as_written(self.scop, &array.name);
        (has_clause && array.path.len() == 1 && !array.is_pinned && !element.iter().any(moves))
            .then(|| array.element(&sections()))
    }

    /// Returns the subscripts of each access to `array`, if the text has just those. It may not, as when the model sees a
    /// matrix in a flat array.
    fn elements(&self, statement: &Statement, array: &Array) -> Option<Vec<Vec<Aff>>> {
        let all = statement.accesses.iter().flat_map(|access| access.may.parts().iter().map(move |it| (access, it)));
        let own = all.filter(|(_, relation)| relation.output().name() == array.name).map(|(access, relation)| {
            let modelled = statement.access_text(self.scop, &Access { node: None, ..access.clone() });
            let subscripts = statement.subscripts(relation).ok()?.into_iter().collect::<Option<Vec<Aff>>>();
            subscripts.filter(|_| statement.access_text(self.scop, access) == modelled)
        });
        own.collect()
    }
}

fn has_endless_loop(code: &Code) -> bool {
    match code {
        Code::For(header, body) => header.end.is_none() || body.iter().any(has_endless_loop),
        Code::If { then, otherwise, .. } => then.iter().chain(otherwise).any(has_endless_loop),
        Code::Run(..) => false,
    }
}

fn is_named_as_written(scop: &Scop, name: &str) -> bool {
    let mut written = scop.statements.iter().flat_map(|it| &it.body).flat_map(|body| body.written_names());
    !written.any(|written| written.contains('%') && written.replace('%', "_") == name)
}
