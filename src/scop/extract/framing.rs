//! Builds the [`Frame`] of a region, which says what generated code must do to take its place.

use indexmap::IndexSet;
use itertools::Itertools;
use presburger::{Aff, Name};

use super::extractor::{Extractor, Region};
use super::fault::Attempt;
use super::liveness::size_variables;
use super::switches::has_case;
use super::value::used_parameters;
use crate::ir::{Declaration, Expr, ExprKind, Layer, Simple, Stmt, StmtKind, Storage, VarId};
use crate::language::Language;
use crate::scop::frame::{FinalValue, Frame, Hoisted, KeptDeclaration, Part};
use crate::scop::{Direction, StmtId};
use crate::source::{Diagnostic, Span};

/// The outermost statements of a region, each with its position in [`Region::statements`]. A declaration without a value
/// may stand between those and have none.
type Outermost<'s> = Vec<(&'s Stmt, Option<usize>)>;

impl<'a> Extractor<'a> {
    fn outermost(&self, region: &Region<'a>) -> Outermost<'a> {
        let (mut next, mut outermost) = (0, Vec::new());
        for sibling in self.surroundings.siblings().into_iter().filter(|_| !region.statements.is_empty()) {
            let is_listed = region.statements.get(next).is_some_and(|listed| std::ptr::eq(*listed, sibling));
            if is_listed || (1..region.statements.len()).contains(&next) {
                outermost.push((sibling, is_listed.then_some(next)));
            }
            next += usize::from(is_listed);
        }
        outermost
    }

    /// Returns the tracked variables whose values a kept declaration would read from memory, where they are not.
    pub(super) fn read_by_kept_declarations(&self, region: &Region<'a>) -> Vec<VarId> {
        let (mut changed, mut stale) = (IndexSet::new(), Vec::new());
        for (statement, _) in self.outermost(region) {
            if statement.is_declaration() {
                stale.extend(self.read_by(statement).into_iter().filter(|variable| changed.contains(variable)));
            } else {
                changed.extend(statement.all_expressions().filter_map(|expr| expr.assigned_operand()?.variable()));
            }
        }
        let variables = &self.whole.program.variables;
        stale.retain(|&variable| {
            self.is_tracked(variable) && !self.facts.stored_counters.contains(&variable)
                || variables[variable].offset.is_some_and(|offset| self.usage.declared.contains(&offset))
        });
        stale
    }

    fn read_by(&self, declaration: &Stmt) -> Vec<VarId> {
        let sizes = declaration.declarations().iter().flat_map(|each| size_variables(self.whole, each.variable));
        declaration.all_expressions().filter_map(Expr::variable).chain(sizes).collect()
    }

    /// Returns whether a declaration would mean the same at the start of the region. `fixed` are the variables of the
    /// declarations that would not.
    fn is_movable(&self, declaration: &Stmt, fixed: &IndexSet<VarId>) -> bool {
        let has_effect = |expr: &Expr| {
            expr.assigned_operand().is_some() || matches!(expr.kind, ExprKind::Call(..) | ExprKind::Opaque(_))
        };
        let is_changed = |variable: &VarId| {
            let is_pointer = self.whole.type_of(*variable).is_some_and(|of| !of.layers.is_empty());
            let takes_address =
                declaration.declarations().iter().all(|each| self.left_as_written.contains(&each.variable));
            fixed.contains(variable) || self.changed_in_loops.contains(variable) && !(is_pointer && takes_address)
        };
        !declaration.all_expressions().any(has_effect)
            && !self.read_by(declaration).iter().any(is_changed)
            && !declaration.declarations().iter().any(|each| self.is_renamed(each.variable))
    }

    fn is_renamed(&self, variable: VarId) -> bool {
        self.scop_names.get(&variable).is_some_and(|name| name != self.whole.name(variable))
    }

    /// Builds the frame. `starts` has the first statement of the scop for each statement of the region, and one more for
    /// its end.
    pub(super) fn frame(
        &mut self,
        region: &Region<'a>,
        starts: &[StmtId],
        final_values: Vec<FinalValue>,
        lacking: &[VarId],
    ) -> Attempt<Frame> {
        let outermost = self.outermost(region);
        let computing = Vec::from_iter(outermost.iter().map(|part| part.0).filter(|part| !part.is_declaration()));
        self.changed_in_loops = self.usage.written_by(&computing).into_iter().collect();
        let (mut parts, mut fixed, mut next) = (Vec::new(), IndexSet::new(), 0);
        for &(statement, position) in outermost.iter().filter(|part| !matches!(part.0.kind, StmtKind::Empty)) {
            let (first, end) = (starts[next.max(position.unwrap_or(0))], position.map(|position| position + 1));
            next = end.unwrap_or(next);
            let declaration = statement.is_declaration().then(|| {
                let declared = statement.declarations().iter().map(|each| each.variable);
                let is_movable = self.is_movable(statement, &fixed);
                fixed.extend(declared.clone().filter(|_| !is_movable));
                let statements = (first.index()..starts[next].index()).map(StmtId::new);
                KeptDeclaration {
                    variables: declared.filter_map(|variable| self.scop_names.get(&variable).cloned()).collect(),
                    statements: statements.filter(|id| !self.sets_offset(*id)).collect(),
                    is_movable,
                }
            });
            parts.push(Part {
                span: if self.language() == Language::C {
                    without_labels(statement, self.setting.source)
                } else {
                    statement.span
                },
                first,
                declaration,
            });
        }
        let mut obstacle = self.obstacle(&outermost, lacking);
        let nested = computing.iter().flat_map(|statement| statement.descendants());
        let hoisted = nested.filter_map(|statement| self.hoisted(statement, &fixed, &mut obstacle)).collect();
        let steering =
            IndexSet::<Name>::from_iter(self.scop.statements.iter().flat_map(|it| used_parameters(&it.domain)));
        let program = self.whole.program;
        let assumed = program.assumed.iter().filter(|(span, _)| region.span.to(*span) == region.span);
        let counters = self.usage.counters.iter().filter(|it| !self.usage.declared.contains(*it));
        let mut frame = Frame {
            parts,
            hoisted,
            locals: self.declared_depths.keys().filter_map(|variable| self.local_declaration(*variable)).collect(),
            spellings: std::mem::take(&mut self.spellings),
            is_wide: self.has_wide_counter || self.wide_parameters.iter().any(|name| steering.contains(name)),
            condition: self.scop.context.gist(&self.certain)?,
            final_values,
            lacks_final_values: !lacking.is_empty(),
            is_fragment: self.surroundings.is_outside_functions(),
            obstacle,
            notation: program.notation.clone(),
            assumed: assumed.map(|(_, test)| test.clone()).unique().collect(),
            counters: counters.map(|variable| self.whole.name(*variable).to_owned()).collect(),
            other_names: self.other_names(),
            parallel_range: program.parallel_range.clone(),
        };
        for derived in &self.scop.derived {
            let text = derived.formula.text(self.language(), &|aff: &Aff| frame.spelled(aff));
            frame.is_wide |= derived.formula.operands().iter().any(|name| self.wide_parameters.contains(name));
            frame.spellings.insert(derived.name.clone(), text);
        }
        Ok(frame)
    }

    /// Returns the Python variables that a loop of the same name would overwrite. The program's own loops overwrite no others.
    fn other_names(&self) -> Vec<String> {
        let program = self.whole.program;
        if self.language() != Language::Python {
            return Vec::new();
        }
        let declared = program.statements().flat_map(Stmt::declarations_with_counters).map(|it| it.variable);
        let counters =
            declared.chain(self.usage.counters.iter().copied()).map(|id| self.whole.name(id)).collect::<IndexSet<_>>();
        program.variables.iter().map(|it| it.name.clone()).filter(|name| !counters.contains(name.as_str())).collect()
    }

    fn sets_offset(&self, statement: StmtId) -> bool {
        self.scop.statements[statement].touched(Direction::Write).any(|map| {
            let mut variables = self.scop_names.iter().filter(|(_, name)| *name == map.output().name());
            variables.any(|(variable, _)| self.whole.program.variables[*variable].storage == Storage::Offset)
        })
    }

    fn obstacle(&self, outermost: &Outermost, lacking: &[VarId]) -> Option<Diagnostic> {
        let (first, last) = (outermost.first()?.0, outermost.last()?.0);
        let span = first.span.to(last.span);
        let is_inside = |sibling: &&Stmt| outermost.iter().any(|part| std::ptr::eq(part.0, *sibling));
        let overlaps = |other: &&Stmt| other.span.start < span.end && span.start < other.span.end;
        let shares_macro = self.surroundings.siblings().into_iter().filter(overlaps).any(|other| !is_inside(&other))
            || self.surroundings.parent().is_some_and(|parent| parent.span.start >= span.start);
        let ends_its_parent = self.language() == Language::Fortran
            && self.surroundings.parent().is_some_and(|parent| parent.span.end <= span.end);
        let mut names = IndexSet::new();
        let outer = self.scop_names.keys().filter(|variable| !self.usage.declared.contains(*variable));
        let hidden = outer.map(|variable| self.whole.name(*variable)).find(|name| !names.insert(*name));
        let (span, cause) = match (outermost[1..].iter().find(|part| has_case(part.0)), lacking.first(), hidden) {
            _ if self.language() != Language::C && (shares_macro || ends_its_parent) => {
                (span, "these loops are only a part of a statement".into())
            }
            _ if shares_macro => (span, "these loops come from a macro that stands for other code too".into()),
            (Some((case, _)), ..) => (case.span, "a `switch` can enter these loops halfway".into()),
            (_, Some(variable), _) => {
                (span, format!("the value that these loops leave in `{}` cannot be kept", self.whole.name(*variable)))
            }
            (.., Some(name)) => (span, format!("these loops use two variables that are called `{name}`")),
            _ => return None,
        };
        Some(Diagnostic::error(span, cause))
    }

    /// Returns a nested declaration if no statement of the scop carries it out.
    fn hoisted(&self, statement: &Stmt, fixed: &IndexSet<VarId>, obstacle: &mut Option<Diagnostic>) -> Option<Hoisted> {
        let StmtKind::Simple(simple) = &statement.kind else { return None };
        let Simple::Declaration(declarations) = &simple.item else { return None };
        let is_left = |each: &Declaration| each.is_static || self.left_as_written.contains(&each.variable);
        if !declarations.is_empty() && !declarations.iter().any(is_left) {
            return None;
        }
        if !declarations.iter().all(is_left) || !self.is_movable(statement, fixed) {
            obstacle.get_or_insert(Diagnostic::error(simple.span, "this declaration cannot be moved out of its block"));
        }
        Some(Hoisted { text: simple.text.clone(), span: simple.span })
    }

    /// Returns the name and the declaration of an array or a struct of the region's own, if its sizes never change.
    fn local_declaration(&self, variable: VarId) -> Option<(String, String)> {
        let (name, of_type) = (self.scop_names.get(&variable)?, self.whole.type_of(variable)?);
        let size = |layer: &Layer| match layer {
            Layer::Array(Some(size)) if let ExprKind::Integer { value, .. } = size.kind => Some(format!("[{value}]")),
            Layer::Array(Some(size)) if !size.variables().any(|it| self.changed_in_loops.contains(&it)) => {
                Some(format!("[{}]", &self.setting.source[size.span.start..size.span.end]))
            }
            _ => None,
        };
        let sizes = of_type.layers.iter().map(size).collect::<Option<String>>()?;
        Some((name.clone(), format!("{} {name}{sizes};", of_type.spelling)))
    }
}

fn without_labels(statement: &Stmt, source: &str) -> Span {
    let Some(last) = statement.labels.last() else { return statement.span };
    let rest = source.get(last.span.end..statement.span.end).unwrap_or_default();
    let code = rest.split_once(':').map_or(rest, |(_, code)| code).trim_start();
    Span::new(statement.span.end - code.len(), statement.span.end)
}
