//! The variables that generated code declares, which are those that the region itself declares and the arrays of copies
//! that expansion needs.

use indexmap::IndexMap;
use presburger::{Aff, Map, Set, Space, Style};

use super::advice::Advice;
use super::error::{CodegenError, Unbounded};
use super::names::TakenNames;
use crate::scop::deps::ArrayExpansion;
use crate::scop::loop_bounds::{Bound, Side};
use crate::scop::{Array, Body, Node, Scop};

pub(super) struct Variable {
    pub name: String,
    /// The declaration as C, such as `double t[4];`.
    pub declaration: String,
}

/// A variable that some statements replace by an element of an array of copies.
struct ExpandedVariable {
    original: String,
    name: String,
    /// The subscripts of the copy for each of these statements, by name. They are shifted to start at zero.
    subscripts: IndexMap<String, Vec<Aff>>,
}

#[derive(Default)]
pub(super) struct Variables {
    pub declared: Vec<Variable>,
    expansions: Vec<ExpandedVariable>,
}

impl Variables {
    pub fn new(scop: &Scop, advice: &Advice, taken: &mut TakenNames) -> Result<Variables, CodegenError> {
        let mut variables = Variables::default();
        for array in scop.arrays.iter().filter(|array| array.declared_depth.is_some() && array.path.len() == 1) {
            let name = array.path[0].name.clone();
            // An array of unknown size is left for the surrounding code to declare, like the arrays that the region
            // receives.
            match declaration(array, &name, "") {
                Ok(declaration) => variables.declared.push(Variable { name, declaration }),
                Err(CodegenError::Unbounded(_)) => {}
                Err(error) => return Err(error),
            }
        }
        for expansion in &advice.expansions {
            variables.expand(scop, expansion, taken)?;
        }
        Ok(variables)
    }

    /// Declares an array with room for all the copies that the computations use.
    fn expand(&mut self, scop: &Scop, expansion: &ArrayExpansion, taken: &mut TakenNames) -> Result<(), CodegenError> {
        let original = &scop.arrays[expansion.array].path[0].name;
        let copies = expansion.subscripts.iter().map(|(statement, copy)| (&scop.statements[*statement], copy));
        let copies = Vec::from_iter(copies.filter(|(statement, _)| !statement.is_bookkeeping()));
        let root = scop.arrays.iter().find(|array| array.path.len() == 1 && array.path[0].name == *original);
        let (Some(root), Some((_, first))) = (root, copies.first()) else { return Ok(()) };
        let mut used = Set::empty(Space::anonymous(first.len()));
        for (statement, copy) in &copies {
            used = used.union(&Map::from_affs(&statement.domain, used.space().clone(), copy)?.range()?)?;
        }
        let (mut sizes, mut origins) = (String::new(), Vec::new());
        for dim in 0..used.dims() {
            let IndexRange { first, last } = IndexRange::of(&used, dim, original)?;
            let size = last - &first + 1;
            let text = size.text(&[], Style::C);
            // C requires a positive size even at parameter values at which the loops do not run.
            sizes += &if size.as_constant().is_none() { format!("[max({text}, 1)]") } else { format!("[{text}]") };
            origins.push(first);
        }
        let name = taken.fresh(&format!("{original}_copy"), &[]);
        taken.insert(name.clone());
        self.declared.push(Variable { declaration: declaration(root, &name, &sizes)?, name: name.clone() });
        let from_zero = |copy: &[Aff]| copy.iter().zip(&origins).map(|(value, origin)| value - origin).collect();
        let subscripts = copies.iter().map(|(statement, copy)| (statement.name.clone(), from_zero(copy))).collect();
        self.expansions.push(ExpandedVariable { original: original.clone(), name, subscripts });
        Ok(())
    }

    /// Returns the `body` of the statement called `name`, with its expanded variables replaced by their copies.
    pub fn rewritten(&self, name: &str, body: &Body) -> Body {
        self.expansions.iter().fold(body.clone(), |body, expansion| match expansion.subscripts.get(name) {
            Some(copy) if declared_by(&body) == Some(&expansion.original) => {
                body.without_declaration().with_variable(&expansion.original, &expansion.name, copy)
            }
            Some(copy) => body.with_variable(&expansion.original, &expansion.name, copy),
            None => body,
        })
    }

    /// Returns the positions in `declared` of the variables that `body` mentions.
    pub fn used_by(&self, body: &Body) -> Vec<usize> {
        let is_used = |variable: &Variable| {
            body.nodes().any(|(_, node)| matches!(node, Node::Variable(name) if *name == variable.name))
        };
        (0..self.declared.len()).filter(|&position| is_used(&self.declared[position])).collect()
    }
}

/// Returns the scalar that `body` declares, if it is a declaration.
pub(super) fn declared_by(body: &Body) -> Option<&str> {
    match body.nodes().last()? {
        (_, Node::Declaration { variable, .. }) => match &body[*variable] {
            Node::Variable(name) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

/// Writes the declaration of a variable called `name` that has the type of `array`, after some `leading_sizes`.
fn declaration(array: &Array, name: &str, leading_sizes: &str) -> Result<String, CodegenError> {
    let mut sizes = leading_sizes.to_owned();
    for dim in 0..array.extent.dims() {
        let size = IndexRange::of(&array.extent, dim, name)?.last + 1;
        sizes += &format!("[{}]", size.text(&[], Style::C));
    }
    let element = if array.element_type.is_empty() { "double" } else { &array.element_type };
    Ok(format!("{element} {name}{sizes};"))
}

/// Expressions of the parameters between which a subscript lies, inclusive.
struct IndexRange {
    first: Aff,
    last: Aff,
}

impl IndexRange {
    /// Returns a range that contains dimension `dim` of `indices`, which are those of the array `name`.
    fn of(indices: &Set, dim: usize, name: &str) -> Result<IndexRange, CodegenError> {
        let hull = indices.project_onto(&[dim])?.remove_locals_involving(0)?.coalesce()?.simple_hull()?;
        let end = |side| Bound::of(&hull, side).and_then(|bound| bound.values().next().cloned());
        match (end(Side::Lower), end(Side::Upper)) {
            (Some(first), Some(last)) => Ok(IndexRange { first, last }),
            _ => Err(CodegenError::Unbounded(Unbounded::Array(name.to_owned()))),
        }
    }
}
