//! Gives a body the types and the names that a compiler needs to see.
//!
//! Generated loops count in a signed type of their own. So where the source computes `bit << 36` with an unsigned long
//! counter, the generated statement must convert the iterator back. A subscript that only adds and multiplies needs no
//! such conversion, since it stays within the array in any type.

use rustc_hash::FxHashMap;

use super::{AsWritten, Body, Node};
use crate::ir::{Binary, Unary};

impl Body {
    /// Applies the annotations. `has_type` says whether a node has the named type without a cast, and `keeps_names`
    /// whether constants and functions are to be spelled as in the source.
    pub fn as_written(&self, has_type: &dyn Fn(&Node, &str) -> bool, keeps_names: bool) -> Body {
        let annotations = FxHashMap::from_iter(self.as_written.iter().map(|(id, how)| (*id, how)));
        let is_plain_subscript = self.plain_subscripts();
        self.rebuilt(&|copy, id, node| {
            let node = match (annotations.get(&id), node) {
                (Some(AsWritten::Name(name)), Node::Call(_, arguments)) if keeps_names => {
                    Node::Call(name.clone(), arguments)
                }
                (Some(AsWritten::Name(name)), Node::Literal(_)) if keeps_names => Node::Literal(name.clone()),
                (Some(AsWritten::Name(name)), Node::Variable(_)) if keeps_names => Node::Variable(name.clone()),
                (_, node) if is_plain_subscript[id.0 as usize] => node,
                (Some(AsWritten::Parameter(name)), _) => Node::Literal(name.clone()),
                (Some(AsWritten::Type(name)), node) if !has_type(&node, name) => {
                    Node::Cast(name.clone(), copy.push(node))
                }
                (_, node) => node,
            };
            copy.push(node)
        })
    }

    /// Yields the names that the annotations bring in.
    pub fn written_names(&self) -> impl Iterator<Item = &str> {
        self.as_written
            .iter()
            .map(|(_, AsWritten::Name(name) | AsWritten::Parameter(name) | AsWritten::Type(name))| name.as_str())
    }

    /// Tells for each node whether it is a subscript, or a term or a factor of one.
    fn plain_subscripts(&self) -> Vec<bool> {
        let mut is_plain = vec![false; self.nodes.len()];
        for (position, node) in self.nodes.iter().enumerate().rev() {
            let marked = match *node {
                Node::Index(_, subscript) => vec![subscript],
                _ if !is_plain[position] => continue,
                Node::Binary(Binary::Add | Binary::Subtract | Binary::Multiply, left, right) => vec![left, right],
                Node::Unary(Unary::Negate, operand) => vec![operand],
                _ => continue,
            };
            marked.iter().for_each(|operand| is_plain[operand.0 as usize] = true);
        }
        is_plain
    }

    /// Returns the body with other texts for those parameters and called functions for which `spelling` has one.
    pub fn respelled(&self, spelling: &dyn Fn(&Node) -> Option<String>) -> Body {
        self.rebuilt(&|copy, _, node| {
            copy.push(match (spelling(&node), node) {
                (Some(name), Node::Call(_, arguments)) => Node::Call(name, arguments),
                (Some(text), _) if text.contains(" * ") && !text.ends_with(')') => Node::Literal(format!("({text})")),
                (Some(text), _) => Node::Literal(text),
                (None, node) => node,
            })
        })
    }
}
