//! Relations between the points of two tuples.

use super::{Aff, Bindings, Constraint, Result, Set, Tuple};

/// A set of pairs. In its constraints the input dimensions come first, then the output dimensions.
#[derive(Clone)]
pub(crate) struct Map {
    input: Tuple,
    output: Tuple,
    pairs: Set,
}

impl Map {
    /// Reads `pairs`, whatever its tuple, as `input` followed by `output`.
    pub fn new(input: Tuple, output: Tuple, pairs: &Set) -> Map {
        Map { pairs: pairs.with_tuple(Tuple::pair(input.clone(), output.clone())), input, output }
    }

    pub fn universe(input: Tuple, output: Tuple) -> Map {
        Map { pairs: Set::universe(Tuple::pair(input.clone(), output.clone())), input, output }
    }

    pub fn empty(input: Tuple, output: Tuple) -> Map {
        Map { pairs: Set::empty(Tuple::pair(input.clone(), output.clone())), input, output }
    }

    /// `{ x -> output[values[0](x), values[1](x), …] : x in domain }`
    pub fn from_affs(domain: &Set, output: Tuple, values: &[Aff]) -> Result<Map> {
        let define = |(position, value)| Constraint::equal(&Aff::dim(domain.dims() + position), value);
        let pairs = domain.embed_at(Tuple::pair(domain.tuple().clone(), output.clone()), 0);
        let pairs = pairs.constrain(&Vec::from_iter(values.iter().enumerate().map(define)))?;
        Ok(Map { input: domain.tuple().clone(), output, pairs })
    }

    /// The map that a set of the shape `[A[…] -> B[…]]` stands for.
    pub fn unwrap(set: &Set) -> Option<Map> {
        set.tuple().as_pair().map(|(input, output)| Map::new(input.clone(), output.clone(), set))
    }

    /// The set of pairs, which answers what maps share with sets: `pieces`, `sample`, `minimum`, `contains`.
    pub fn wrap(&self) -> &Set {
        &self.pairs
    }

    pub fn input(&self) -> &Tuple {
        &self.input
    }

    pub fn output(&self) -> &Tuple {
        &self.output
    }

    pub fn input_affs(&self) -> Vec<Aff> {
        (0..self.input.dims()).map(Aff::dim).collect()
    }

    pub fn output_affs(&self) -> Vec<Aff> {
        (self.input.dims()..self.pairs.dims()).map(Aff::dim).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub fn domain(&self) -> Result<Set> {
        self.pairs.project_to(self.input.clone(), &Vec::from_iter(0..self.input.dims()))
    }

    pub fn range(&self) -> Result<Set> {
        self.pairs.project_to(self.output.clone(), &Vec::from_iter(self.input.dims()..self.pairs.dims()))
    }

    pub fn reverse(&self) -> Map {
        let outputs = self.output.dims();
        let positions = Vec::from_iter((outputs..self.pairs.dims()).chain(0..outputs));
        let pairs = self.pairs.embed(Tuple::pair(self.output.clone(), self.input.clone()), &positions);
        Map { input: self.output.clone(), output: self.input.clone(), pairs }
    }

    /// `{ x -> z : x -> y in self and y -> z in next, for some y }`
    pub fn then(&self, next: &Map) -> Result<Map> {
        assert_eq!(self.output.dims(), next.input.dims(), "maps that do not fit were composed");
        let (inputs, ends) = (self.input.dims(), self.input.dims() + next.output.dims());
        let all = Tuple::anonymous(ends + self.output.dims());
        let first = self.pairs.embed(all.clone(), &Vec::from_iter((0..inputs).chain(ends..all.dims())));
        let second = next.pairs.embed(all.clone(), &Vec::from_iter((ends..all.dims()).chain(inputs..ends)));
        let tuple = Tuple::pair(self.input.clone(), next.output.clone());
        let pairs = first.intersect(&second)?.project_to(tuple, &Vec::from_iter(0..ends))?;
        Ok(Map { input: self.input.clone(), output: next.output.clone(), pairs })
    }

    /// `{ x -> [y -> z] : x -> y in self and x -> z in other }`
    pub fn range_product(&self, other: &Map) -> Result<Map> {
        let output = Tuple::pair(self.output.clone(), other.output.clone());
        let all = Tuple::pair(self.input.clone(), output.clone());
        let positions = Vec::from_iter((0..self.input.dims()).chain(self.pairs.dims()..all.dims()));
        let pairs = self.pairs.embed_at(all.clone(), 0).intersect(&other.pairs.embed(all, &positions))?;
        Ok(Map { input: self.input.clone(), output, pairs })
    }

    /// `{ y - x : x -> y in self }`, for tuples of equal length.
    #[cfg(test)]
    pub fn deltas(&self) -> Result<Set> {
        let differences = self.output_affs().iter().zip(self.input_affs()).map(|(y, x)| y - x).collect::<Vec<_>>();
        Map::from_affs(&self.pairs, self.input.clone(), &differences)?.range()
    }

    pub fn intersect_domain(&self, domain: &Set) -> Result<Map> {
        self.change(|pairs| pairs.intersect(&self.on_inputs(domain)))
    }

    pub fn intersect_range(&self, range: &Set) -> Result<Map> {
        self.change(|pairs| pairs.intersect(&range.embed_at(pairs.tuple().clone(), self.input.dims())))
    }

    pub fn subtract_domain(&self, domain: &Set) -> Result<Map> {
        self.change(|pairs| pairs.subtract(&self.on_inputs(domain)))
    }

    pub fn is_single_valued(&self) -> Result<bool> {
        let two_images = self.range_product(self)?;
        let outputs = two_images.output_affs();
        let (first, second) = outputs.split_at(self.output.dims());
        Ok(two_images.pairs.constrain_any(&Constraint::lex_less(first, second))?.is_empty())
    }

    pub fn union(&self, other: &Map) -> Map {
        self.with_pairs(self.pairs.union(&other.pairs))
    }

    #[cfg(test)]
    pub fn with_parameters(&self, names: &[super::Name]) -> Map {
        self.with_pairs(self.pairs.with_parameters(names))
    }

    pub fn constrain(&self, constraints: &[Constraint]) -> Result<Map> {
        self.change(|pairs| pairs.constrain(constraints))
    }

    pub fn intersect_params(&self, context: &Set) -> Result<Map> {
        self.change(|pairs| pairs.intersect_params(context))
    }

    pub fn subtract(&self, other: &Map) -> Result<Map> {
        self.change(|pairs| pairs.subtract(&other.pairs))
    }

    pub fn bind(&self, values: &Bindings) -> Result<Map> {
        self.change(|pairs| pairs.bind(values))
    }

    pub fn simplify(&self) -> Result<Map> {
        self.change(Set::simplify)
    }

    /// Applies any operation on sets that keeps the dimensions.
    pub fn change(&self, operation: impl FnOnce(&Set) -> Result<Set>) -> Result<Map> {
        Ok(self.with_pairs(operation(&self.pairs)?))
    }

    fn with_pairs(&self, pairs: Set) -> Map {
        Map { input: self.input.clone(), output: self.output.clone(), pairs }
    }

    fn on_inputs(&self, domain: &Set) -> Set {
        domain.embed_at(self.pairs.tuple().clone(), 0)
    }
}
