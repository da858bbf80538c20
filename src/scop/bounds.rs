//! Accesses that leave their array.

use std::collections::BTreeMap;

use super::{Access, Array, Direction, Scop, Statement};
use crate::poly::{Aff, Bindings, Constraint, Map, Point, Result, Set};
use crate::source::{Diagnostic, Span};

/// A size well above those at which loops degenerate.
const LARGE: i64 = 64;

/// The part of one access that lies outside the declared size, for some parameter values.
#[derive(Clone, Debug)]
pub(crate) struct Overrun {
    pub array: String,
    /// From instances to the elements that do not exist.
    outside: Map,
    /// All instances that make the access.
    instances: Set,
    extent: Set,
    is_certain: bool,
    pub span: Span,
}

impl Scop {
    /// Keeps what the accesses do outside their arrays, before [`Scop::clip_accesses`] removes it.
    pub fn find_overruns(&mut self) -> Result<()> {
        let extents = limited_extents(&self.arrays);
        let mut overruns: Vec<Overrun> = Vec::new();
        for statement in &self.statements {
            let first = overruns.len();
            for access in statement.accesses.iter().filter(|access| !access.data_dependent) {
                // The target of `+=` and the members of one struct would each repeat the warning.
                let is_told =
                    access.span != statement.span && overruns[first..].iter().any(|one| one.span == access.span);
                if !is_told && access.direction != Direction::Kill {
                    overruns.extend(self.overrun(statement, access, &extents)?);
                }
            }
        }
        self.overruns = overruns;
        Ok(())
    }

    fn overrun(&self, statement: &Statement, access: &Access, extents: &Extents) -> Result<Option<Overrun>> {
        for touched in access.may.parts() {
            let Some(extent) = extent_of(extents, touched) else { continue };
            let outside = touched.subtract(&touched.intersect_range(extent)?)?.intersect_params(&self.context)?;
            if outside.is_empty() {
                continue;
            }
            // A whole row, or a loop that only data end, reaches without limit; that is no fault of the program.
            let limited = touched.intersect_params(&self.context)?;
            if !limited.is_single_valued()? || statement.may_run.is_some() && !limited.wrap().is_bounded()? {
                continue;
            }
            let (instances, is_certain) = (limited.domain()?, statement.may_run.is_none());
            let (array, extent) = (extent.tuple().name().into(), extent.clone());
            return Ok(Some(Overrun { array, outside, instances, extent, is_certain, span: access.span }));
        }
        Ok(None)
    }

    /// Keeps of each access what lies within the extents of the arrays.
    pub fn clip_accesses(&mut self) -> Result<()> {
        let extents = limited_extents(&self.arrays);
        let clip = |map: &Map| extent_of(&extents, map).map_or(Ok(map.clone()), |extent| map.intersect_range(extent));
        for access in self.statements.iter_mut().flat_map(|statement| &mut statement.accesses) {
            for relation in [&mut access.may, &mut access.must] {
                *relation = relation.parts().iter().map(clip).collect::<Result<_>>()?;
            }
        }
        Ok(())
    }

    /// One warning for each access that leaves its array at `values`, or that would whatever else is chosen.
    pub fn overrun_warnings(&self, values: &Bindings) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for overrun in &self.overruns {
            let example = match overrun.outside.wrap().bind(values)?.sample()? {
                Some(point) => Some(Point { parameters: values.clone(), ..point }),
                None if overrun.is_unavoidable()? => overrun.outside.wrap().sample()?,
                None => None,
            };
            if let Some(example) = example {
                warnings.push(Diagnostic::warning(overrun.span, self.tell(overrun, &example)?));
            }
        }
        Ok(warnings)
    }

    fn tell(&self, overrun: &Overrun, example: &Point) -> Result<String> {
        let (instance, index) = example.coordinates.split_at(overrun.outside.input().dims());
        let Some(array) = self.array(&overrun.array) else { return Ok(String::new()) };
        let extent = overrun.extent.bind(&example.parameters)?;
        let mut sizes = Vec::new();
        for dimension in 0..extent.dims() {
            sizes.push(extent.maximum(&Aff::dim(dimension))?.map_or("?".into(), |last| (last + 1).to_string()));
        }
        let is_sized = sizes.iter().any(|size| size != "?");
        let size = if is_sized { format!(", whose size is {}", sizes.join(" × ")) } else { String::new() };
        let counters = overrun.instances.dim_names().into_iter().zip(instance);
        let is_relevant =
            |name| overrun.outside.wrap().pieces().iter().flatten().any(|one| one.aff.parameters().contains(name));
        let parameters = example.parameters.iter().filter(|(name, _)| is_relevant(*name));
        let settings: Vec<String> = counters
            .map(|(name, value)| format!("{name} = {value}"))
            .chain(parameters.map(|(name, value)| format!("{name} = {value}")))
            .collect();
        let place = if settings.is_empty() { String::new() } else { format!(" at {}", settings.join(", ")) };
        let (statement, verb) =
            (overrun.outside.input().name(), if overrun.is_certain { "touches" } else { "may touch" });
        Ok(format!(
            "`{}` is outside `{name}`{size}: {statement} {verb} it{place}",
            array.element(index),
            name = array.display_name()
        ))
    }
}

/// By the array's name.
type Extents<'a> = BTreeMap<&'a str, &'a Set>;

fn limited_extents(arrays: &[Array]) -> Extents<'_> {
    arrays
        .iter()
        .filter(|array| !array.extent.is_plain_universe())
        .map(|array| (array.name.as_str(), &array.extent))
        .collect()
}

fn extent_of<'a>(extents: &Extents<'a>, touched: &Map) -> Option<&'a Set> {
    extents.get(touched.output().name()).copied().filter(|extent| extent.tuple() == touched.output())
}

impl Overrun {
    /// Whether no parameter values keep the access inside a large array. `A[i]` for `i < m` in `A[n]` is
    /// avoidable: it only asks for `m <= n`.
    fn is_unavoidable(&self) -> Result<bool> {
        let sizes = self.extent.pieces().into_iter().flatten().flat_map(|constraint| constraint.aff.parameters());
        let large: Vec<_> = sizes.map(|size| Constraint::non_negative(Aff::param(size) - LARGE)).collect();
        let running = self.instances.params()?.constrain(&large)?;
        Ok(!running.is_empty() && running.is_subset(&self.outside.wrap().params()?)?)
    }
}
