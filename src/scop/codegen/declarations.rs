//! The variables that generated code declares: those of the region itself, and arrays of copies.

use presburger::{Aff, Map, Set, Space, Style};

use super::names::Taken;
use super::{Advice, CodegenError, Unbounded, bounds};
use crate::scop::{Array, Body, Node, Scop, StmtId};

pub(super) struct Variable {
    pub name: String,
    /// `double t[4];`
    pub declaration: String,
}

/// A variable replaced, in some statements, by an element of an array of copies.
struct Expansion {
    original: String,
    name: String,
    /// By statement name, counted from zero.
    subscripts: Vec<(String, Vec<Aff>)>,
}

#[derive(Default)]
pub(super) struct Variables {
    pub declared: Vec<Variable>,
    expansions: Vec<Expansion>,
}

impl Variables {
    pub fn new(scop: &Scop, advice: &Advice, taken: &mut Taken) -> Result<Variables, CodegenError> {
        let mut variables = Variables::default();
        for array in scop.arrays.iter().filter(|array| array.declared_depth.is_some() && array.path.len() == 1) {
            let name = array.path[0].name.clone();
            // One of unknown size is left to the surrounding code, like the arrays of the region's caller.
            match declaration(array, &name, "") {
                Ok(declaration) => variables.declared.push(Variable { name, declaration }),
                Err(CodegenError::Unbounded(_)) => {}
                Err(obstacle) => return Err(obstacle),
            }
        }
        for copies in &advice.expansions {
            variables.expand(scop, &scop.arrays[copies.array].path[0].name, &copies.subscripts, taken)?;
        }
        Ok(variables)
    }

    fn expand(
        &mut self,
        scop: &Scop,
        original: &str,
        copies: &[(StmtId, Vec<Aff>)],
        taken: &mut Taken,
    ) -> Result<(), CodegenError> {
        let copies = Vec::from_iter(
            copies.iter().map(|(at, copy)| (&scop.statements[*at], copy)).filter(|(it, _)| !it.is_bookkeeping()),
        );
        let root = scop.arrays.iter().find(|array| array.path.len() == 1 && array.path[0].name == original);
        let (Some(root), Some((_, first))) = (root, copies.first()) else { return Ok(()) };
        let mut used = Set::empty(Space::anonymous(first.len()));
        for (statement, copy) in &copies {
            used = used.union(&Map::from_affs(&statement.domain, used.space().clone(), copy)?.range()?)?;
        }
        let (mut sizes, mut origins) = (String::new(), Vec::new());
        for dim in 0..used.dims() {
            let (first, last) = ends(&used, dim, original)?;
            sizes += &size_text(&(last - &first + 1), true);
            origins.push(first);
        }
        let name = taken.free(&format!("{original}_copy"), &[]);
        taken.insert(name.clone());
        self.declared.push(Variable { declaration: declaration(root, &name, &sizes)?, name: name.clone() });
        let from_zero = |copy: &[Aff]| copy.iter().zip(&origins).map(|(value, origin)| value - origin).collect();
        let subscripts = copies.iter().map(|(statement, copy)| (statement.name.clone(), from_zero(copy))).collect();
        self.expansions.push(Expansion { original: original.into(), name, subscripts });
        Ok(())
    }

    /// The body of the statement called `name`, using its copies.
    pub fn rewritten(&self, name: &str, body: &Body) -> Body {
        self.expansions.iter().fold(body.clone(), |body, expansion| {
            match expansion.subscripts.iter().find(|(statement, _)| statement == name) {
                Some((_, copy)) if declared_by(&body) == Some(&expansion.original) => {
                    body.without_declaration().with_variable(&expansion.original, &expansion.name, copy)
                }
                Some((_, copy)) => body.with_variable(&expansion.original, &expansion.name, copy),
                None => body,
            }
        })
    }

    /// The positions in `declared` of the variables that `body` needs from outside itself, or declares as a whole.
    pub fn used_by(&self, body: &Body) -> Vec<usize> {
        let is_used = |variable: &Variable| {
            body.nodes().any(|(_, node)| matches!(node, Node::Variable(name) if *name == variable.name))
        };
        (0..self.declared.len()).filter(|&position| is_used(&self.declared[position])).collect()
    }
}

/// The scalar that `body` declares, if it is a declaration.
pub(super) fn declared_by(body: &Body) -> Option<&str> {
    match body.nodes().last()? {
        (_, Node::Declaration { variable, .. }) => match &body[*variable] {
            Node::Variable(name) => Some(name),
            _ => None,
        },
        _ => None,
    }
}

fn declaration(array: &Array, name: &str, leading_sizes: &str) -> Result<String, CodegenError> {
    let mut sizes = leading_sizes.to_owned();
    for dim in 0..array.extent.dims() {
        sizes += &size_text(&(ends(&array.extent, dim, name)?.1 + 1), false);
    }
    let element = if array.element_type.is_empty() { "double" } else { &array.element_type };
    Ok(format!("{element} {name}{sizes};"))
}

/// Expressions of the parameters between which dimension `dim` of `indices` lies.
fn ends(indices: &Set, dim: usize, name: &str) -> Result<(Aff, Aff), CodegenError> {
    let outline = indices.project_onto(&[dim])?.remove_locals_involving(0)?.coalesce()?.simple_hull()?;
    let end = |side| bounds::bound(&outline, side).and_then(|bound| bound.values().next().cloned());
    end(1).zip(end(-1)).ok_or_else(|| CodegenError::Unbounded(Unbounded::Array(name.to_owned())))
}

/// C wants a positive size even where the loops do not run.
fn size_text(size: &Aff, may_be_empty: bool) -> String {
    let text = size.text(&[], Style::C);
    if may_be_empty && size.as_constant().is_none() { format!("[max({text}, 1)]") } else { format!("[{text}]") }
}
