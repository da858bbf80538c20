//! Chooses values for the parameters that are small enough to draw, that the context allows, and at which the
//! statements have instances.
//!
//! Each parameter has a preferred value, such as 8. If these values together do not suit the program, the parameters
//! are fixed one after another, each at the feasible value nearest to its preferred one. For example, a statement that
//! runs only if `n > 20` moves `n` from 8 to 21.

use presburger::{Aff, Bindings, Constraint, Int, Name, Result, Set, Space, Style};
use serde::{Deserialize, Serialize};

use super::{Derived, Scop};

/// A value that the source gives to a parameter is used if it is at most this large.
const LARGEST_SUGGESTION: u64 = 100;
/// A statement that needs larger values than this is left without instances, unless every statement needs them.
const LARGEST_NEEDED: i64 = 10_000;

/// Where a slider for a parameter starts and ends, and the distance between allowed values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub least: i64,
    pub most: i64,
    pub step: i64,
}

/// A condition of the context that some parameter values do not meet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BrokenCondition {
    /// The condition in isl's notation, such as `n <= m`.
    pub text: String,
    /// The parameters that the condition mentions, in alphabetical order.
    pub parameters: Vec<String>,
}

impl Scop {
    /// Adds the values of the derived parameters to those of the others. One that is undefined there gets 0.
    pub fn with_derived(&self, mut values: Bindings) -> Bindings {
        for Derived { name, formula } in &self.derived {
            values.insert(name.clone(), formula.value(&values).unwrap_or(Int::ZERO));
        }
        values
    }

    /// Returns the allowed parameter values. An empty context allows all values, because the reader has already warned
    /// about it and the program should still be drawn.
    fn allowed(&self) -> Set {
        let context = self.proviso.as_ref().map_or(&self.context, |proviso| &proviso.allowed);
        if context.is_empty() { Set::universe(Space::params()) } else { context.clone() }
    }

    /// Returns the values to choose from, besides the `given` ones. Those at which the model holds are preferred.
    fn choices(&self, given: &Bindings) -> Result<Set> {
        let modelled = self.context.bind(given)?;
        if modelled.is_empty() { self.allowed().bind(given) } else { Ok(modelled) }
    }

    /// Returns a condition of the context that the `given` values violate, whatever values the other parameters take.
    pub fn broken_condition(&self, given: &Bindings) -> Result<Option<BrokenCondition>> {
        let allowed = self.allowed();
        if !allowed.bind(given)?.is_empty() {
            return Ok(None);
        }
        let (names, point): (Vec<Name>, Vec<Int>) = given.clone().into_iter().unzip();
        let projection = project_onto_parameters(&allowed, &names)?.coalesce()?;
        let mut common = projection.simple_hull()?.coalesce()?.disjuncts().into_iter().flatten();
        let (text, constraints) =
            match common.find(|constraint| constraint.holds(&point, &Bindings::new()) == Some(false)) {
                Some(constraint) => (constraint.text(&names, Style::Isl), vec![constraint]),
                None => {
                    let rest = projection.gist(&projection.simple_hull()?)?;
                    (rest.condition(&names, Style::Isl), rest.disjuncts().concat())
                }
            };
        let mentioned =
            (0..names.len()).filter(|&dim| constraints.iter().any(|constraint| constraint.aff.involves_dim(dim)));
        Ok(Some(BrokenCondition { text, parameters: mentioned.map(|dim| names[dim].to_string()).collect() }))
    }

    /// Returns a value for every parameter. The `given` values are kept, and the context must allow them.
    pub fn parameter_values(&self, given: &Bindings) -> Result<Bindings> {
        self.values_near(self.preferred_values(LARGEST_SUGGESTION), given)
    }

    /// Returns the context without the values below 4, as far as the default values allow that.
    pub fn usual_values(&self) -> Result<Set> {
        let defaults = self.parameter_values(&Bindings::new())?;
        let floors = defaults
            .into_iter()
            .map(|(name, value)| Constraint::at_most(&Aff::constant(value.min(4.into())), &Aff::param(name)));
        self.choices(&Bindings::new())?.constrain(&Vec::from_iter(floors))
    }

    /// Returns the `given` values, and for the other parameters those that suit the program and are nearest to the `preferred`.
    pub fn values_near(&self, preferred: Vec<(Name, Int)>, given: &Bindings) -> Result<Bindings> {
        let preferred: Vec<(Name, Int)> = preferred.into_iter().filter(|(name, _)| given.get(name).is_none()).collect();
        let mut values = self.with_derived(given.clone().into_iter().chain(preferred.iter().cloned()).collect());
        if preferred.is_empty() || self.suits(&values, given)? {
            return Ok(values);
        }
        let mut feasible = self.feasible_values(given, &preferred)?;
        for (name, preference) in preferred.iter().cloned() {
            let value = nearest(&project_onto_parameters(&feasible, std::slice::from_ref(&name))?, &preference)?
                .unwrap_or(preference);
            feasible = feasible.bind(&Bindings::from([(name.clone(), value.clone())]))?;
            values.insert(name, value);
        }
        // The search took the derived parameters for free ones. If their real values do not suit, one operand may be too small.
        for (factor, (name, _)) in itertools::iproduct!([1, 2, 4, 16], &preferred).filter(|_| !self.derived.is_empty())
        {
            let mut larger = values.clone();
            larger.insert(name.clone(), &values[name] * &Int::from(factor));
            let larger = self.with_derived(larger);
            if self.suits(&larger, given)? {
                return Ok(larger);
            }
        }
        Ok(self.with_derived(values))
    }

    /// Returns the preferred value of each parameter. The values are smaller in deeper nests, and they differ from one
    /// another so that a picture shows which parameter bounds which axis.
    pub(super) fn preferred_values(&self, largest_suggestion: u64) -> Vec<(Name, Int)> {
        let sizes: &[i64] = match self.depth() {
            0..=2 => &[8, 6, 7, 5],
            3 => &[6, 5, 4, 7],
            _ => &[4, 3, 5],
        };
        let mut sizes = sizes.iter().cycle();
        let preference = |name: &String| {
            let suggested = self
                .suggested
                .iter()
                .find(|(known, value)| known == name && value.unsigned_abs() <= largest_suggestion);
            let counts_time = name.eq_ignore_ascii_case("t")
                || ["step", "tmax", "iter"].iter().any(|word| name.to_ascii_lowercase().contains(word));
            let value =
                suggested.map(|suggestion| suggestion.1).or(counts_time.then_some(4)).or_else(|| sizes.next().copied());
            (Name::from(name.as_str()), Int::from(value.unwrap_or_default()))
        };
        self.parameters.iter().map(preference).collect()
    }

    /// Returns the domains of the computations that have instances at some parameter values.
    pub(super) fn shown_domains(&self) -> impl Iterator<Item = &Set> {
        let shown = self.statements.iter().filter(|statement| !statement.is_bookkeeping());
        shown.map(|statement| &statement.domain).filter(|domain| !domain.is_empty())
    }

    /// Returns whether the context allows `values` and every computation has instances there.
    fn suits(&self, values: &Bindings, given: &Bindings) -> Result<bool> {
        for domain in self.shown_domains() {
            if domain.bind(values)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(self.choices(given)?.contains(&[], values) == Ok(true))
    }

    /// Returns the allowed values of the `free` parameters at which the statements have instances. If not all
    /// statements can have instances at once, those in deeper nests take priority.
    fn feasible_values(&self, given: &Bindings, free: &[(Name, Int)]) -> Result<Set> {
        let allowed = self.choices(given)?;
        let mut domains: Vec<&Set> = self.shown_domains().collect();
        domains.sort_by_key(|domain| std::cmp::Reverse(domain.dims()));
        let conditions: Vec<Set> = domains.iter().map(|domain| domain.bind(given)?.params()).collect::<Result<_>>()?;
        for largest in [LARGEST_NEEDED, i64::MAX] {
            let bounds =
                free.iter().flat_map(|(name, _)| [1, -1].map(|sign| Aff::param(name.clone()) * sign + largest));
            let mut feasible = allowed.constrain(&bounds.map(Constraint::non_negative).collect::<Vec<_>>())?;
            let mut any_runs = conditions.is_empty() && !feasible.is_empty();
            for condition in &conditions {
                let narrower = feasible.intersect(condition)?;
                if !narrower.is_empty() {
                    (feasible, any_runs) = (narrower.coalesce()?, true);
                }
            }
            if any_runs {
                return Ok(feasible);
            }
        }
        Ok(allowed)
    }

    /// Returns a range of allowed values around the `default` of one parameter, for a slider.
    pub fn parameter_range(&self, name: &str, default: i64) -> Result<Range> {
        let allowed = project_onto_parameters(&self.allowed(), &[name.into()])?;
        let from = |start: i64| Ok(least_from(&allowed, &start.into())?.and_then(|value| value.to_i64()));
        let least = from(default.saturating_mul(4).min(0))?.unwrap_or(default);
        let second = from(least.saturating_add(1))?.unwrap_or(least);
        let third = from(second.saturating_add(1))?.unwrap_or(second);
        let step = second.saturating_sub(least);
        let step = if step > 0 && third.saturating_sub(second) == step { step } else { 1 };
        let end = default.saturating_abs().saturating_mul(4).max(least.saturating_add(step.saturating_mul(8))).max(64);
        let most = greatest_up_to(&allowed, &end.into())?.and_then(|value| value.to_i64()).unwrap_or(default);
        Ok(Range { least, most, step })
    }
}

/// Projects a set of parameter values onto the parameters `names`, which become the dimensions of the result.
fn project_onto_parameters(parameters: &Set, names: &[Name]) -> Result<Set> {
    parameters.with_parameters(names).parameters_as_dims().project_onto(&Vec::from_iter(0..names.len()))
}

fn least_from(values: &Set, start: &Int) -> Result<Option<Int>> {
    Ok(values.constrain(&[Constraint::at_most(&Aff::constant(start), &Aff::dim(0))])?.minimum(&Aff::dim(0))?.finite())
}

fn greatest_up_to(values: &Set, end: &Int) -> Result<Option<Int>> {
    Ok(values.constrain(&[Constraint::at_most(&Aff::dim(0), &Aff::constant(end))])?.maximum(&Aff::dim(0))?.finite())
}

/// Returns the element of a one-dimensional set that is nearest to `preference`.
fn nearest(values: &Set, preference: &Int) -> Result<Option<Int>> {
    let candidates = [least_from(values, preference)?, greatest_up_to(values, preference)?];
    Ok(candidates.into_iter().flatten().min_by_key(|value| (value - preference).abs()))
}
