//! The variables that generated code declares, which are those that the region itself declares, the arrays of copies
//! that expansion needs, and those that keep the last values of scalars.

use indexmap::IndexMap;
use itertools::Itertools;
use presburger::{Aff, Map, Set, Space};

use super::advice::Advice;
use super::dialect::Dialect;
use super::error::{CodegenError, Unbounded};
use crate::language::Language;
use crate::scop::deps::{ArrayExpansion, LastWrites};
use crate::scop::loop_bounds::{Bound, Side};
use crate::scop::{Array, Body, Direction, Node, Scop};

/// Copies with more elements than this, or with a number that depends on parameters, are put on the heap.
const MOST_ON_STACK: i64 = 4096;

pub(super) struct Variable {
    pub name: String,
    /// The declaration, such as `double t[4];`.
    pub declaration: String,
    /// The statement that frees it, if it is on the heap.
    pub release: Option<String>,
}

/// A variable that some statements replace by an element of an array of copies.
struct ExpandedVariable {
    original: String,
    name: String,
    /// The subscripts of the copy for each of these statements, by name. They are shifted to start at zero.
    subscripts: IndexMap<String, Vec<Aff>>,
}

/// A variable that keeps the value which the source leaves in a scalar.
struct SavedValue {
    original: String,
    name: String,
    /// For each statement that may write that value, by name, the condition on its iterators under which it does.
    writers: IndexMap<String, Set>,
}

#[derive(Default)]
pub(super) struct Variables {
    pub declared: Vec<Variable>,
    expansions: Vec<ExpandedVariable>,
    saved: Vec<SavedValue>,
    /// The statements that put the saved values back.
    pub restorations: Vec<Body>,
}

/// Reserves a name that is like its argument.
type Reserve<'a> = &'a mut dyn FnMut(&str) -> String;

impl Variables {
    pub fn new(scop: &Scop, advice: &Advice, dialect: Dialect, reserve: Reserve) -> Result<Variables, CodegenError> {
        let mut variables = Variables::default();
        let kept = dialect.frame.iter().filter(|_| dialect.is_in_place).flat_map(|frame| frame.kept_declarations());
        let kept = Vec::from_iter(kept.flat_map(|declaration| &declaration.variables));
        let own =
            scop.arrays.iter().filter(|array| array.declared_depth.is_some() && !kept.contains(&&array.path[0].name));
        for array in own.sorted_by_key(|array| array.path.len() > 1).unique_by(|array| &array.path[0].name) {
            let name = array.path[0].name.clone();
            let declaration = match sizes(array, dialect) {
                _ if dialect.language() != Language::C => Some(declared(scop, array, &name, Vec::new(), dialect)?),
                Ok(sizes) => Some(format!("{} {name}{};", element_type(array, dialect), subscripts(&sizes))),
                Err(CodegenError::Unbounded(_)) => dialect.frame.and_then(|frame| frame.locals.get(&name).cloned()),
                Err(error) => return Err(error),
            };
            // In an excerpt, an array of unknown size is left for the surrounding code to declare, like the arrays that
            // the region receives.
            if declaration.is_none() && dialect.is_in_place {
                return Err(CodegenError::Unbounded(Unbounded::Array(name)));
            }
            variables.declared.extend(declaration.map(|declaration| Variable { name, declaration, release: None }));
        }
        for expansion in &advice.expansions {
            variables.expand(scop, expansion, dialect, reserve)?;
        }
        for writes in &advice.last_writes {
            variables.save(scop, writes, dialect, reserve)?;
        }
        Ok(variables)
    }

    /// Declares an array with room for all the copies that the computations use.
    fn expand(
        &mut self,
        scop: &Scop,
        expansion: &ArrayExpansion,
        dialect: Dialect,
        reserve: Reserve,
    ) -> Result<(), CodegenError> {
        let array = &scop.arrays[expansion.array];
        let original = &array.path[0].name;
        let copies = expansion.subscripts.iter().map(|(statement, copy)| (&scop.statements[*statement], copy));
        let copies = Vec::from_iter(copies.filter(|(statement, _)| !statement.is_bookkeeping()));
        let root = scop.arrays.iter().find(|array| array.path.len() == 1 && array.path[0].name == *original);
        let Some((_, first)) = copies.first() else { return Ok(()) };
        let root = root.ok_or_else(|| CodegenError::Unbounded(Unbounded::Array(array.display_name())))?;
        let mut used = Set::empty(Space::anonymous(first.len()));
        for (statement, copy) in &copies {
            used = used.union(&Map::from_affs(&statement.domain, used.space().clone(), copy)?.range()?)?;
        }
        let (mut all_sizes, mut origins) = (Vec::new(), Vec::new());
        for dim in 0..used.dims() {
            let IndexRange { first, last } = IndexRange::of(&used, dim, original)?;
            let size = last - &first + 1;
            let text = dialect.text(&size, &[]);
            // C requires a positive size even at parameter values at which the loops do not run.
            all_sizes.push(if size.as_constant().is_none() {
                format!("{}({text}, 1)", dialect.helper("max"))
            } else {
                text
            });
            origins.push(first);
        }
        let name = reserve(&format!("{original}_copy"));
        // In Fortran the first subscript moves fastest, so it has to follow the innermost loop.
        let is_reversed = dialect.language() == Language::Fortran;
        self.declared.push(match dialect.language() {
            Language::C => {
                allocated(&element_type(root, dialect), name.clone(), &[all_sizes, sizes(root, dialect)?].concat())
            }
            _ => {
                let ranges = all_sizes.iter().rev().map(|size| format!("0:{size} - 1")).collect();
                Variable {
                    declaration: declared(scop, root, &name, ranges, dialect)?,
                    name: name.clone(),
                    release: None,
                }
            }
        });
        let from_zero = |copy: &[Aff]| {
            let mut subscripts = copy.iter().zip(&origins).map(|(value, origin)| value - origin).collect_vec();
            if is_reversed {
                subscripts.reverse();
            }
            subscripts
        };
        let subscripts = copies.iter().map(|(statement, copy)| (statement.name.clone(), from_zero(copy))).collect();
        self.expansions.push(ExpandedVariable { original: original.clone(), name, subscripts });
        Ok(())
    }

    /// Declares a variable for the last value of a scalar, which is put back at the end.
    fn save(
        &mut self,
        scop: &Scop,
        writes: &LastWrites,
        dialect: Dialect,
        reserve: Reserve,
    ) -> Result<(), CodegenError> {
        let array = &scop.arrays[writes.array];
        let (original, name) = (array.display_name(), reserve(&format!("{}_last", array.name)));
        let declaration = match dialect.language() {
            Language::C => format!("{} {name} = 0;", element_type(array, dialect)),
            _ => declared(scop, array, &name, Vec::new(), dialect)?,
        };
        self.declared.push(Variable { name: name.clone(), declaration, release: None });
        let (mut writers, mut happens) = (IndexMap::new(), Set::empty(Space::params()));
        for (statement, instances) in &writes.instances {
            let statement = &scop.statements[*statement];
            let condition = instances.coalesce()?.gist(&statement.domain.intersect_params(&scop.context)?)?;
            writers.insert(statement.name.clone(), condition);
            happens = happens.union(&instances.params()?)?;
        }
        let mut restoration = dialect.new_body();
        push_assignment(&mut restoration, &original, &name, &happens.coalesce()?.gist(&scop.context)?);
        self.restorations.push(restoration);
        self.saved.push(SavedValue { original, name, writers });
        Ok(())
    }

    pub fn is_expanded(&self, variable: &str, statement: &str) -> bool {
        self.expansions.iter().any(|it| it.original == variable && it.subscripts.contains_key(statement))
    }

    /// Returns whether a name may be that of a flag, or of the copies of one.
    pub fn may_be_flag(&self, name: &str, scop: &Scop) -> bool {
        scop.array(name).is_none_or(|array| array.declared_depth.is_some() && array.extent.dims() == 0)
    }

    /// Returns the `body` of the statement called `name`, which also saves last values and uses the copies.
    pub fn rewritten(&self, name: &str, mut body: Body) -> Body {
        for saved in &self.saved {
            if let Some(condition) = saved.writers.get(name) {
                let statement = body.root();
                push_assignment(&mut body, &saved.name, &saved.original, condition);
                body.push(Node::Block(vec![statement, body.root()]));
            }
        }
        self.with_copies(name, body)
    }

    /// Replaces the expanded variables in a part of the statement called `name` by their copies.
    pub fn with_copies(&self, name: &str, body: Body) -> Body {
        self.expansions.iter().fold(body, |body, expansion| match expansion.subscripts.get(name) {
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

/// Adds `if (condition) target = value;`.
fn push_assignment(body: &mut Body, target: &str, value: &str, condition: &Set) {
    let [target, value] = [target, value].map(|name| body.push(Node::Variable(name.into())));
    let then = body.push(Node::Assign { operator: None, target, value });
    if !condition.plain_is_universe() {
        let condition = body.push_condition(condition);
        body.push(Node::If { condition, then, otherwise: None });
    }
}

/// Declares `name` in Python or Fortran, with the leading `ranges` of subscripts and then those of `like`. A Python array is a
/// dictionary, which needs neither a size nor an import, and a Python number needs no declaration at all.
fn declared(
    scop: &Scop,
    like: &Array,
    name: &str,
    mut ranges: Vec<String>,
    dialect: Dialect,
) -> Result<String, CodegenError> {
    if dialect.language() == Language::Python {
        return Ok(if ranges.len() + like.extent.dims() > 0 { format!("{name} = {{}}") } else { String::new() });
    } else if like.element_type.is_empty() {
        return Err(CodegenError::Unbounded(Unbounded::Array(like.display_name())));
    }
    let mut writes =
        scop.statements.iter().flat_map(|it| it.touched(Direction::Write)).filter(|it| it.output().name() == like.name);
    let written = writes.try_fold(Set::empty(like.extent.space().clone()), |all, map| all.union(&map.range()?))?;
    for dim in 0..written.dims() {
        let IndexRange { first, last } = IndexRange::of(&written, dim, name)?;
        ranges.push(format!("{}:{}", dialect.text(&first, &[]), dialect.text(&last, &[])));
    }
    Ok(format!("{} :: {}", like.element_type, like.notation.element(name, &ranges)))
}

/// Declares an array of copies. The built-in functions of GCC and Clang need no header.
fn allocated(element: &str, name: String, sizes: &[String]) -> Variable {
    let count = sizes.iter().try_fold(1_i64, |count, size| count.checked_mul(size.parse().ok()?));
    let [outermost, inner @ ..] = sizes else {
        return Variable { declaration: format!("{element} {name};"), name, release: None };
    };
    if count.is_some_and(|count| count <= MOST_ON_STACK) {
        return Variable { declaration: format!("{element} {name}{};", subscripts(sizes)), name, release: None };
    }
    let pointer = |name: &str| match inner {
        [] => format!("{element} *{name}"),
        _ => format!("{element} (*{name}){}", subscripts(inner)),
    };
    let declaration =
        format!("{} = ({})__builtin_malloc(sizeof *{name} * ({outermost}));", pointer(&name), pointer(""));
    Variable { declaration, release: Some(format!("__builtin_free({name});")), name }
}

fn subscripts(sizes: &[String]) -> String {
    sizes.iter().map(|size| format!("[{size}]")).collect()
}

/// Returns the sizes of a variable. It fails for a member, which is not declared by itself.
fn sizes(array: &Array, dialect: Dialect) -> Result<Vec<String>, CodegenError> {
    let name = &array.path[0].name;
    if array.path.len() > 1 {
        return Err(CodegenError::Unbounded(Unbounded::Array(name.clone())));
    }
    let size = |dim| Ok(dialect.text(&(IndexRange::of(&array.extent, dim, name)?.last + 1), &[]));
    (0..array.extent.dims()).map(size).collect()
}

fn element_type(array: &Array, dialect: Dialect) -> String {
    let is_in_function = dialect.frame.is_some_and(|frame| !frame.is_fragment);
    match array.element_type.as_str() {
        "" if is_in_function && dialect.is_in_place => {
            format!("__typeof__({})", array.element(&vec![0; array.extent.dims()]))
        }
        "" => "double".into(),
        known => known.into(),
    }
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
