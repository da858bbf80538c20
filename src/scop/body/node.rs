//! The syntax tree of a statement's body.
//!
//! The nodes are stored in one list in which every node comes after its operands, so `a + 1` is the list `[a, 1, +]`.
//! Every pass over a body is therefore a plain loop, and a sum of many thousand terms cannot overflow the stack.

use crate::ir::{Binary, Unary};
use crate::language::Notation;

/// Identifies a node by its position in a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(pub(super) u32);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    /// A number, character or string as it is spelled, or an expression that was not parsed, such as `sizeof(int)`.
    Literal(String),
    /// The statement's iterator at this position.
    Iterator(usize),
    Parameter(String),
    /// A scalar, or the array or struct that a reference starts from.
    Variable(String),
    /// An array and one subscript.
    Index(NodeId, NodeId),
    Member {
        of: NodeId,
        name: String,
        arrow: bool,
    },
    Unary(Unary, NodeId),
    Binary(Binary, NodeId, NodeId),
    /// An assignment `target = value`, or a compound assignment such as `target += value`.
    Assign {
        operator: Option<Binary>,
        target: NodeId,
        value: NodeId,
    },
    Conditional {
        condition: NodeId,
        then: NodeId,
        otherwise: NodeId,
    },
    Call(String, Vec<NodeId>),
    Cast(String, NodeId),

    // The remaining nodes are statements. An expression that stands where a statement is expected is an expression
    // statement.
    Block(Vec<NodeId>),
    Declaration {
        type_name: String,
        variable: NodeId,
        value: Option<NodeId>,
    },
    If {
        condition: NodeId,
        then: NodeId,
        otherwise: Option<NodeId>,
    },
    For {
        start: NodeId,
        condition: NodeId,
        step: NodeId,
        body: NodeId,
    },
    While {
        condition: NodeId,
        body: NodeId,
    },
    DoWhile {
        body: NodeId,
        condition: NodeId,
    },
    /// A `break`, `continue` or `return` statement. A `return` may have a value.
    Jump(&'static str, Option<NodeId>),
    /// Source text that was not parsed, including its `;`. The children alternate between literal text and the names
    /// that were found in it.
    Text(Vec<NodeId>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub(super) nodes: Vec<Node>,
    pub(super) as_written: Vec<(NodeId, AsWritten)>,
    pub notation: Notation,
}

/// How the source differs from a node, in ways that matter to a compiler and would only distract a reader.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AsWritten {
    /// The node is the value of a variable of this type.
    Type(String),
    /// The node is this parameter, whose type bounds do not compute in.
    Parameter(String),
    /// The constant, variable or function is spelled so.
    Name(String),
}

impl Body {
    /// Creates a body from source text without parsing it. Only the names are picked out, so that iterators and
    /// variables can still be replaced.
    pub fn from_text(text: &str, iterators: &[String]) -> Body {
        let mut body = Body::default();
        let mut fragments = Vec::new();
        let mut between = String::new();
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '"' | '\'' => quoted_length(rest),
                _ => rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8()),
            };
            let (word, after) = rest.split_at(length);
            rest = after;
            if !is_word(first) || first.is_ascii_digit() || between.ends_with('.') || between.ends_with("->") {
                between.push_str(word);
                continue;
            }
            fragments.push(body.push(Node::Literal(std::mem::take(&mut between))));
            let iterator = iterators.iter().position(|name| name == word);
            fragments.push(body.push(iterator.map_or_else(|| Node::Variable(word.into()), Node::Iterator)));
        }
        fragments.push(body.push(Node::Literal(between)));
        body.push(Node::Text(fragments));
        body
    }

    /// Adds a node whose operands are in the body already. The last one added is the root.
    pub fn push(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.root()
    }

    /// Records how the source has the node that was added last.
    pub fn annotate(&mut self, how: AsWritten) {
        self.as_written.push((self.root(), how));
    }

    /// Returns the body whose root is `root`.
    pub fn up_to(&self, root: NodeId) -> Body {
        Body {
            nodes: self.nodes[..=root.0 as usize].to_vec(),
            as_written: self.as_written.clone(),
            notation: self.notation.clone(),
        }
    }

    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len().saturating_sub(1) as u32)
    }

    /// Returns every node, each after its operands.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().map(|(position, node)| (NodeId(position as u32), node))
    }

    /// Yields the nodes that are a part of the root.
    pub fn reachable(&self) -> impl Iterator<Item = &Node> {
        let mut pending = Vec::from_iter(self.nodes.last());
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.clone().operands_mut().into_iter().map(|operand| &self[*operand]));
            Some(node)
        })
    }

    /// Returns whether this can be the body of a loop without braces. The answer is `false` in case of doubt.
    pub fn is_one_statement(&self) -> bool {
        match self.nodes.last() {
            Some(Node::Declaration { .. }) => false,
            Some(Node::Text(_)) => {
                let text = self.to_code(&[]);
                let is_block = text.starts_with('{') && text.find('}') == Some(text.trim_end().len() - 1);
                is_block || text.matches(';').count() <= 1
            }
            _ => true,
        }
    }

    /// Returns whether two expressions of this body have the same syntax tree.
    pub fn is_same_expression(&self, first: NodeId, second: NodeId) -> bool {
        let mut pending = vec![(first, second)];
        while let Some((first, second)) = pending.pop() {
            // With the operands taken out, `==` compares only the nodes' own operators and names.
            let (mut first, mut second) = (self[first].clone(), self[second].clone());
            let take = |operand: &mut NodeId| std::mem::replace(operand, NodeId(0));
            pending.extend(first.operands_mut().into_iter().map(take).zip(second.operands_mut().into_iter().map(take)));
            if first != second {
                return false;
            }
        }
        true
    }

    /// Returns a copy in which `change` may replace any node. It receives the copy so far, the node's old id, and the
    /// node with its operands already copied. It pushes the replacement and returns that node's id. Node ids of this
    /// body are not valid in the copy, and it has no annotations.
    pub(super) fn rebuilt(&self, change: &dyn Fn(&mut Body, NodeId, Node) -> NodeId) -> Body {
        let mut copy = Body { notation: self.notation.clone(), ..Body::default() };
        let mut copied: Vec<NodeId> = Vec::with_capacity(self.nodes.len());
        for (id, node) in self.nodes() {
            let mut node = node.clone();
            for operand in node.operands_mut() {
                *operand = copied[operand.0 as usize];
            }
            copied.push(change(&mut copy, id, node));
        }
        copy
    }
}

/// Returns the length in bytes of the string or character literal that `text` starts with.
fn quoted_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut end = 1;
    while end < bytes.len() && bytes[end] != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    (end + 1).min(bytes.len())
}

impl std::ops::Index<NodeId> for Body {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Node {
    pub(super) fn operands_mut(&mut self) -> Vec<&mut NodeId> {
        match self {
            Node::Literal(_) | Node::Iterator(_) | Node::Parameter(_) | Node::Variable(_) => vec![],
            Node::Member { of: a, .. } | Node::Unary(_, a) | Node::Cast(_, a) => vec![a],
            Node::Index(a, b)
            | Node::Binary(_, a, b)
            | Node::Assign { target: a, value: b, .. }
            | Node::DoWhile { body: a, condition: b }
            | Node::While { condition: a, body: b } => vec![a, b],
            Node::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Node::Call(_, children) | Node::Block(children) | Node::Text(children) => children.iter_mut().collect(),
            Node::Declaration { variable, value, .. } => std::iter::once(variable).chain(value).collect(),
            Node::If { condition, then, otherwise } => [condition, then].into_iter().chain(otherwise).collect(),
            Node::For { start, condition, step, body } => vec![start, condition, step, body],
            Node::Jump(_, value) => value.iter_mut().collect(),
        }
    }
}
