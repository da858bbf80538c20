//! Takes apart a statement that is a declaration, for when its variable has to be declared somewhere else.

use super::{Body, Node, NodeId};
use crate::ir::{Binary, Unary};

impl Body {
    /// Returns the variable that the body declares, if it is a declaration.
    pub fn declared(&self) -> Option<&str> {
        match self.nodes.last()? {
            Node::Declaration { variable, .. } => match &self[self.declarator(*variable).0] {
                Node::Variable(name) => Some(name),
                _ => None,
            },
            _ => None,
        }
    }

    /// Splits `A[2][3]` into `A` and its sizes.
    fn declarator(&self, mut node: NodeId) -> (NodeId, Vec<NodeId>) {
        let mut sizes = Vec::new();
        while let Node::Index(inner, size) = self[node] {
            sizes.insert(0, size);
            node = inner;
        }
        (node, sizes)
    }

    /// If the body is a declaration, perhaps under a condition, returns the assignment of its initial value. Any other body
    /// is returned unchanged. `fresh` turns a name into one that is not in use.
    pub fn without_declaration(&self, fresh: &dyn Fn(&str) -> String) -> Body {
        let outermost = match self.nodes.last() {
            Some(Node::If { then, .. }) => *then,
            _ => self.root(),
        };
        self.rebuilt(&|copy, id, node| match node {
            Node::Declaration { type_name, variable, value: Some(value) } if id == outermost => {
                match (&copy[variable], &copy[value]) {
                    (Node::Index(..), _) | (_, Node::Text(_)) => copy.push_copy(type_name, variable, value, fresh),
                    _ => copy.push(Node::Assign { operator: None, target: variable, value }),
                }
            }
            Node::Declaration { .. } if id == outermost => copy.push(Node::Block(Vec::new())),
            other => copy.push(other),
        })
    }

    /// C can assign neither an array nor a list in braces. So this declares a variable `first` with the value, and copies
    /// it element by element.
    fn push_copy(
        &mut self,
        type_name: String,
        declarator: NodeId,
        value: NodeId,
        fresh: &dyn Fn(&str) -> String,
    ) -> NodeId {
        let (target, sizes) = self.declarator(declarator);
        let first = self.push(Node::Literal(fresh("first")));
        let counters = Vec::from_iter((0..sizes.len()).map(|dim| self.push(Node::Literal(fresh(&format!("e{dim}"))))));
        let mut subscripted = |array, subscripts: &[NodeId]| {
            subscripts.iter().fold(array, |array, subscript| self.push(Node::Index(array, *subscript)))
        };
        let variable = subscripted(first, &sizes);
        let (target, element) = (subscripted(target, &counters), subscripted(first, &counters));
        let declaration = self.push(Node::Declaration { type_name, variable, value: Some(value) });
        let mut body = self.push(Node::Assign { operator: None, target, value: element });
        for (&counter, &size) in counters.iter().zip(&sizes).rev() {
            let zero = Some(self.push(Node::Literal("0".into())));
            let start = self.push(Node::Declaration { type_name: "int".into(), variable: counter, value: zero });
            let condition = self.push(Node::Binary(Binary::Less, counter, size));
            let step = self.push(Node::Unary(Unary::PostIncrement, counter));
            body = self.push(Node::For { start, condition, step, body });
        }
        self.push(Node::Block(vec![declaration, body]))
    }
}
