//! Functions that are quasi-affine piece by piece.

use super::{Aff, Name, Result, Set, Tuple, add_names};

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

    pub fn domain(&self) -> Set {
        self.cases.iter().fold(Set::empty(self.tuple.clone()), |all, (domain, _)| all.union(domain))
    }

    pub fn parameters(&self) -> Vec<Name> {
        let mut names = Vec::new();
        for (domain, value) in &self.cases {
            add_names(&mut names, domain.parameters());
            add_names(&mut names, &value.parameters());
        }
        names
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
        self.with_domains(&mut |case| case.intersect(domain))
    }

    /// A function that agrees with this one on `context`, with simpler conditions.
    pub fn gist(&self, context: &Set) -> Result<PwAff> {
        let mut seen = Set::empty(self.tuple.clone());
        self.with_domains(&mut |case| {
            // Relaxed conditions may meet outside the context, where isl would add the values.
            let relaxed = case.simplify()?.gist(context)?.subtract(&seen)?;
            seen = seen.union(&relaxed);
            Ok(relaxed)
        })
    }

    #[cfg(test)]
    pub fn evaluate(&self, point: &[super::Int], parameters: &super::Bindings) -> Option<super::Int> {
        let (_, value) = self.cases.iter().find(|(domain, _)| domain.contains(point, parameters))?;
        value.evaluate(point, parameters)
    }

    fn with_domains(&self, change: &mut dyn FnMut(&Set) -> Result<Set>) -> Result<PwAff> {
        let mut result = PwAff { tuple: self.tuple.clone(), cases: Vec::new() };
        for (domain, value) in &self.cases {
            result.add_case(change(domain)?, value.clone());
        }
        Ok(result)
    }
}
