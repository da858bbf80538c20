//! Functions that are quasi-affine piece by piece.

use super::{Aff, Bindings, Int, Map, Result, Set, Tuple};

/// An integer function on the points of one tuple. It is undefined outside its cases.
#[derive(Clone, Debug)]
pub(crate) struct PwAff {
    pub tuple: Tuple,
    /// Where, and what value. The sets do not overlap.
    pub cases: Vec<(Set, Aff)>,
}

impl PwAff {
    /// `value` on every point of `tuple`.
    pub fn new(tuple: Tuple, value: Aff) -> PwAff {
        PwAff { cases: vec![(Set::universe(tuple.clone()), value)], tuple }
    }

    /// Output `position` of a single-valued map as a function of the inputs.
    pub fn from_output(map: &Map, position: usize) -> Result<PwAff> {
        let inputs = map.input().dims();
        let pairs = map.wrap().project_onto(&Vec::from_iter((0..inputs).chain([inputs + position])))?;
        let mut function = PwAff { tuple: map.input().clone(), cases: Vec::new() };
        for (domain, mut values) in Map::new(map.input().clone(), Tuple::anonymous(1), &pairs).least_outputs()? {
            function.add_case(domain, values.remove(0));
        }
        Ok(function)
    }

    /// The expression, if all cases have the same one.
    pub fn as_aff(&self) -> Option<&Aff> {
        let (_, first) = self.cases.first()?;
        self.cases.iter().all(|(_, value)| value == first).then_some(first)
    }

    pub fn domain(&self) -> Set {
        self.cases.iter().fold(Set::empty(self.tuple.clone()), |all, (domain, _)| all.union(domain))
    }

    /// Adds a case that overlaps none of the others.
    pub fn add_case(&mut self, domain: Set, value: Aff) {
        match self.cases.iter_mut().find(|case| case.1 == value) {
            _ if domain.is_empty() => {}
            Some(case) => case.0 = case.0.union(&domain),
            None => self.cases.push((domain, value)),
        }
    }

    pub fn map(&self, change: impl Fn(&Aff) -> Aff) -> PwAff {
        let cases = self.cases.iter().map(|(domain, value)| (domain.clone(), change(value))).collect();
        PwAff { tuple: self.tuple.clone(), cases }
    }

    /// Combines the values of two functions wherever both are defined.
    pub fn zip(&self, other: &PwAff, combine: impl Fn(&Aff, &Aff) -> Aff) -> Result<PwAff> {
        let mut result = PwAff { tuple: self.tuple.clone(), cases: Vec::new() };
        for (domain, value) in &self.cases {
            for (other_domain, other_value) in &other.cases {
                result.add_case(domain.intersect(other_domain)?, combine(value, other_value));
            }
        }
        Ok(result)
    }

    pub fn intersect_domain(&self, domain: &Set) -> Result<PwAff> {
        self.with_domains(|case| case.intersect(domain))
    }

    /// A function that agrees with this one on `context`, with simpler conditions.
    pub fn gist(&self, context: &Set) -> Result<PwAff> {
        let mut seen = Set::empty(self.tuple.clone());
        self.with_domains(|case| {
            // Relaxed conditions may meet outside the context, where isl would add the values.
            let relaxed = case.simplify()?.gist(context)?.subtract(&seen)?;
            seen = seen.union(&relaxed);
            Ok(relaxed)
        })
    }

    /// `{ x -> [f(x)] }`
    pub fn to_map(&self) -> Result<Map> {
        let none = Map::empty(self.tuple.clone(), Tuple::anonymous(1));
        self.cases.iter().try_fold(none, |all, (domain, value)| {
            Ok(all.union(&Map::from_affs(domain, Tuple::anonymous(1), std::slice::from_ref(value))?))
        })
    }

    pub fn evaluate(&self, point: &[Int], parameters: &Bindings) -> Option<Int> {
        let (_, value) = self.cases.iter().find(|(domain, _)| domain.contains(point, parameters))?;
        value.evaluate(point, parameters)
    }

    fn with_domains(&self, mut change: impl FnMut(&Set) -> Result<Set>) -> Result<PwAff> {
        let mut result = PwAff { tuple: self.tuple.clone(), cases: Vec::new() };
        for (domain, value) in &self.cases {
            result.add_case(change(domain)?, value.clone());
        }
        Ok(result)
    }
}
