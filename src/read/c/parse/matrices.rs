//! Recognises the objects whose elements are written as calls, such as `a(i, j)`, and the methods that give their sizes.
//!
//! If the text defines the class, its `operator()` must return a different element of a field for each choice of
//! arguments within the bounds, as `data[i * cols + j]` does. A header's class is judged by its name.

use super::parser::Parser;
use crate::ir::{Accessor, Base, Binary, Expr, ExprKind, Function, Jump, Scalar, Simple, StmtKind, Type, VarId};
use crate::source::{Diagnostic, Parsed};

/// A header's class has elements if its name holds one of these words.
const CONTAINERS: [&str; 7] = ["matrix", "array", "vector", "tensor", "grid", "image", "mdspan"];
/// Two pairs of subscripts may mean one element if it holds one of these.
const PACKED: [&str; 4] = ["sym", "herm", "sparse", "band"];
/// The members and the methods by which a header's matrix gives its sizes.
const SIZES: [&str; 10] = ["rows", "cols", "n_rows", "n_cols", "nrows", "ncols", "size1", "size2", "width", "height"];

impl Parser<'_> {
    /// Learns from the methods of a class, which are the functions from `first_method` on, whether it is a matrix, and which of them only return a field.
    pub(super) fn study_methods(&mut self, tag: &str, first_method: usize) {
        let prefix = format!("{tag}::");
        let methods = self.program.functions[first_method..].iter();
        let methods = Vec::from_iter(methods.filter_map(|method| Some((method.name.strip_prefix(&prefix)?, method))));
        let mut calls = methods.iter().filter(|(name, _)| name.replace(' ', "") == "operator()").peekable();
        if calls.peek().is_some()
            && calls.all(|(_, method)| self.result(method).is_some_and(|it| is_element(it, &method.parameters)))
        {
            self.symbols.matrices.insert(tag.into());
        }
        for (name, method) in methods.iter().filter(|(_, method)| method.parameters.is_empty()) {
            let field = self.result(method).and_then(Expr::variable).map(|field| &self.program.variables[field].name);
            let is_own = |field: &&String| self.program.records[tag].fields.iter().any(|own| own.name == **field);
            let result = self.program.type_of(method.variable).and_then(|of| of.subscripted(1));
            if let Some(of_type) = result.filter(|of| of.integer().is_some() && field.filter(is_own).is_some()) {
                self.symbols.getters.insert((tag.into(), name.to_string()), of_type);
            }
        }
    }

    /// Returns what a function returns, if it does nothing else but assert.
    fn result<'f>(&self, function: &'f Function) -> Option<&'f Expr> {
        let is_assertion = |kind: &StmtKind| {
            matches!(kind, StmtKind::Simple(simple) if matches!(&simple.item, Simple::Expression(Expr { kind: ExprKind::Call(callee, _), .. })
                if callee.variable().is_some_and(|it| self.program.variables[it].name == "assert")))
        };
        match function.body.iter().find(|statement| !is_assertion(&statement.kind))?.jump()? {
            Jump::Return(value) => value.as_ref(),
            _ => None,
        }
    }

    fn is_matrix(&self, of_type: &Type) -> bool {
        let name = of_type.spelling.to_lowercase();
        let name = name.split('<').next().and_then(|qualified| qualified.rsplit(':').next()).unwrap_or_default();
        of_type.layers.is_empty()
            && match &of_type.base {
                Base::Record(tag) if self.program.records.contains_key(tag) => self.symbols.matrices.contains(tag),
                Base::Integer(_) | Base::Real { .. } => false,
                _ => {
                    (name == "mat" || CONTAINERS.iter().any(|word| name.contains(word)))
                        && !PACKED.iter().any(|word| name.contains(word))
                }
            }
    }

    /// Returns the element that calling `object` gives, if it is a matrix.
    pub(super) fn matrix_element(&mut self, object: &Expr, subscripts: &[Expr]) -> Parsed<Option<Expr>> {
        let is_matrix = self.type_of(object).is_some_and(|of| self.is_matrix(&of));
        let is_index = |subscript: &Expr| {
            self.type_of(subscript).is_none_or(|of| matches!(of.scalar(), Some(Scalar::Integer(_))) || of.is_unknown())
        };
        let is_element = is_matrix && !subscripts.is_empty() && subscripts.iter().all(is_index);
        let Some(variable) = object.variable().filter(|_| is_element) else { return Ok(None) };
        let known = &mut self.program.variables[variable];
        if !std::mem::replace(&mut known.is_matrix, true) {
            let message = format!("`{}` is taken for a matrix, whose elements are stored row by row", known.name);
            self.diagnostics.push(Diagnostic::note(object.span, message));
        }
        let index = |array: Expr, subscript: &Expr| {
            self.node(ExprKind::Index(array.into(), subscript.clone().into()), self.previous().span)
        };
        subscripts.iter().try_fold(object.clone(), index).map(Some)
    }

    /// Returns the size that a member of `object` gives, or with `is_called` a method without arguments, if it gives one.
    pub(super) fn size_of_object(&self, object: &Expr, name: &str, is_called: bool) -> Option<Expr> {
        let of_type = self.type_of(object).filter(|of| of.layers.is_empty())?;
        let size_type = match &of_type.base {
            Base::Record(tag) if is_called && self.program.records.contains_key(tag) => {
                self.symbols.getters.get(&(tag.clone(), name.into()))?.clone()
            }
            _ if !self.is_matrix(&of_type) => return None,
            _ if let Some(field) = self.program.field(&of_type, name) => {
                Some(field.of_type.clone()).filter(|of| of.integer().is_some())?
            }
            _ => SIZES.contains(&name).then(Type::default)?,
        };
        let accessor = Accessor {
            text: if is_called { format!("{name}()") } else { name.into() },
            spelling: None,
            of_type: size_type,
        };
        Some(Expr::new(ExprKind::Length(object.clone().into(), accessor), self.previous().span))
    }
}

/// Returns whether `expr` is an element of a field, with each parameter once in subscripts such as `i` or `i * n + j`.
fn is_element(expr: &Expr, parameters: &[VarId]) -> bool {
    let is_index = |inner: &Expr| inner.variable().is_some_and(|variable| parameters.contains(&variable));
    let has_index = |inner: &&Expr| inner.descendants().any(is_index);
    let is_sound = |inner: &Expr| match &inner.kind {
        ExprKind::Variable(_) | ExprKind::Index(..) => true,
        // Of the terms of a sum at most one may be a bare index, and a product scales one index by a size.
        ExprKind::Chain(_, rest) if rest.iter().all(|link| link.0 == Binary::Add) => {
            inner.split(Binary::Add).into_iter().filter(|term| is_index(term)).count() <= 1
        }
        ExprKind::Chain(_, rest) if rest.iter().all(|link| link.0 == Binary::Multiply) => {
            inner.kind.operands().into_iter().filter(has_index).count() <= 1
        }
        _ => false,
    };
    let is_direct = |inner: &Expr| !matches!(&inner.kind, ExprKind::Index(_, at) if at.descendants().any(|it| matches!(it.kind, ExprKind::Index(..))));
    matches!(expr.kind, ExprKind::Index(..))
        && !is_index(expr.root())
        && expr.descendants().all(|inner| is_sound(inner) && is_direct(inner))
        && parameters.iter().all(|parameter| expr.variables().filter(|it| it == parameter).count() == 1)
}
