//! Values for the parameters: small, allowed by the context, and such that the statements run.

use presburger::{Aff, Bindings, Constraint, Int, Name, Result, Set, Space, Style};
use serde::{Deserialize, Serialize};

use super::Scop;

/// A value of the source's own is taken up to this size.
const LARGEST_SUGGESTION: u64 = 100;
/// A statement that needs larger values stays empty, unless all do.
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
    /// An empty context has been warned of, and restricts nothing.
    fn allowed(&self) -> Set {
        if self.context.is_empty() { Set::universe(Space::params()) } else { self.context.clone() }
    }

    /// The condition of the context that the `given` values break, whatever the other parameters are.
    pub fn broken_condition(&self, given: &Bindings) -> Result<Option<BrokenCondition>> {
        let allowed = self.allowed();
        if !allowed.bind(given)?.is_empty() {
            return Ok(None);
        }
        let (names, point): (Vec<Name>, Vec<Int>) = given.clone().into_iter().unzip();
        let shadow = shadow(&allowed, &names)?.coalesce()?;
        let mut common = shadow.simple_hull()?.coalesce()?.disjuncts().into_iter().flatten();
        let (text, constraints) =
            match common.find(|constraint| constraint.holds(&point, &Bindings::new()) == Some(false)) {
                Some(constraint) => (constraint.text(&names, Style::Isl), vec![constraint]),
                None => {
                    let rest = shadow.gist(&shadow.simple_hull()?)?;
                    (rest.condition(&names, Style::Isl), rest.disjuncts().concat())
                }
            };
        let mentioned =
            (0..names.len()).filter(|&dim| constraints.iter().any(|constraint| constraint.aff.involves_dim(dim)));
        Ok(Some(BrokenCondition { text, parameters: mentioned.map(|dim| names[dim].to_string()).collect() }))
    }

    /// A value for every parameter: the `given` ones, which the context must allow, and choices for the rest.
    pub fn parameter_values(&self, given: &Bindings) -> Result<Bindings> {
        let wished: Vec<(Name, Int)> =
            self.wished_values().into_iter().filter(|(name, _)| given.get(name).is_none()).collect();
        let mut values = given.clone();
        values.extend(wished.iter().cloned());
        if wished.is_empty() || self.suits(&values)? {
            return Ok(values);
        }
        let mut options = self.options(given, &wished)?;
        for (name, wish) in wished {
            let value = nearest(&shadow(&options, std::slice::from_ref(&name))?, &wish)?.unwrap_or(wish);
            options = options.bind(&Bindings::from([(name.clone(), value.clone())]))?;
            values.insert(name, value);
        }
        Ok(values)
    }

    /// Smaller in deeper nests, and different from one another so that a picture shows which is which.
    fn wished_values(&self) -> Vec<(Name, Int)> {
        let depth = self.statements.iter().map(|statement| statement.domain.dims()).max().unwrap_or(0);
        let sizes: &[i64] = match depth {
            0..=2 => &[8, 6, 7, 5],
            3 => &[6, 5, 4, 7],
            _ => &[4, 3, 5],
        };
        let mut sizes = sizes.iter().cycle();
        let wish = |name: &String| {
            let suggested = self
                .suggested
                .iter()
                .find(|(known, value)| known == name && value.unsigned_abs() <= LARGEST_SUGGESTION);
            let counts_time = name.eq_ignore_ascii_case("t")
                || ["step", "tmax", "iter"].iter().any(|word| name.to_ascii_lowercase().contains(word));
            let value = suggested.map(|found| found.1).or(counts_time.then_some(4)).or_else(|| sizes.next().copied());
            (Name::from(name.as_str()), Int::from(value.unwrap_or_default()))
        };
        self.parameters.iter().map(wish).collect()
    }

    fn shown_domains(&self) -> impl Iterator<Item = &Set> {
        let shown = self.statements.iter().filter(|statement| !statement.is_bookkeeping());
        shown.map(|statement| &statement.domain).filter(|domain| !domain.is_empty())
    }

    fn suits(&self, values: &Bindings) -> Result<bool> {
        for domain in self.shown_domains() {
            if domain.bind(values)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(self.allowed().contains(&[], values) == Ok(true))
    }

    /// The allowed values at which the statements run; where they exclude one another, the deeper ones do.
    fn options(&self, given: &Bindings, free: &[(Name, Int)]) -> Result<Set> {
        let allowed = self.allowed().bind(given)?;
        let mut domains: Vec<&Set> = self.shown_domains().collect();
        domains.sort_by_key(|domain| std::cmp::Reverse(domain.dims()));
        let needs: Vec<Set> = domains.iter().map(|domain| domain.bind(given)?.params()).collect::<Result<_>>()?;
        for largest in [LARGEST_NEEDED, i64::MAX] {
            let bounds =
                free.iter().flat_map(|(name, _)| [1, -1].map(|sign| Aff::param(name.clone()) * sign + largest));
            let mut options = allowed.constrain(&bounds.map(Constraint::non_negative).collect::<Vec<_>>())?;
            let mut any_runs = needs.is_empty() && !options.is_empty();
            for need in &needs {
                let narrower = options.intersect(need)?;
                if !narrower.is_empty() {
                    (options, any_runs) = (narrower.coalesce()?, true);
                }
            }
            if any_runs {
                return Ok(options);
            }
        }
        Ok(allowed)
    }

    /// The allowed values of one parameter that lie around its default.
    pub fn parameter_range(&self, name: &str, default: i64) -> Result<Range> {
        let allowed = shadow(&self.allowed(), &[name.into()])?;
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

/// The values that a set of parameter values allows for `names`, as dimensions.
fn shadow(parameters: &Set, names: &[Name]) -> Result<Set> {
    parameters.with_parameters(names).parameters_as_dims().project_onto(&Vec::from_iter(0..names.len()))
}

fn least_from(values: &Set, start: &Int) -> Result<Option<Int>> {
    Ok(values.constrain(&[Constraint::at_most(&Aff::constant(start), &Aff::dim(0))])?.minimum(&Aff::dim(0))?.finite())
}

fn greatest_up_to(values: &Set, end: &Int) -> Result<Option<Int>> {
    Ok(values.constrain(&[Constraint::at_most(&Aff::dim(0), &Aff::constant(end))])?.maximum(&Aff::dim(0))?.finite())
}

fn nearest(values: &Set, wish: &Int) -> Result<Option<Int>> {
    let candidates = [least_from(values, wish)?, greatest_up_to(values, wish)?];
    Ok(candidates.into_iter().flatten().min_by_key(|value| (value - wish).abs()))
}
