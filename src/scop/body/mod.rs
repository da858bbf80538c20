//! What a statement computes, as C syntax.
//!
//! The nodes lie in one list, each after its operands, so that nothing recurses however long a sum is.

mod affine;
mod operator;
mod print;
#[cfg(test)]
mod tests;

pub(crate) use operator::{Binary, Precedence, Unary};

/// A position in a [`Body`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NodeId(u32);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Node {
    /// A number, character or string as spelled, or a whole expression that was not taken apart (`sizeof(int)`).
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
    /// `target = value`, or with an operator `target += value`.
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

    // The rest are statements. An expression in a statement's place is an expression statement.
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
    /// `break`, `continue` or `return`, the last perhaps with a value.
    Jump(&'static str, Option<NodeId>),
    /// Source text that was not parsed, with its own `;`: literals alternate with the names found between them.
    Text(Vec<NodeId>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Body {
    nodes: Vec<Node>,
}

impl Body {
    /// Unparsed source text, in which the iterators and the variables can still be replaced.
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

    pub fn root(&self) -> NodeId {
        NodeId(self.nodes.len().saturating_sub(1) as u32)
    }

    /// Every node, each after its operands.
    pub fn nodes(&self) -> impl Iterator<Item = (NodeId, &Node)> {
        self.nodes.iter().enumerate().map(|(position, node)| (NodeId(position as u32), node))
    }

    /// Can it be the body of a loop without braces? In doubt, `false`.
    pub fn is_one_statement(&self) -> bool {
        match self.nodes.last() {
            Some(Node::Declaration { .. }) => false,
            Some(Node::Text(_)) => {
                let text = self.to_c(&[]);
                let is_block = text.starts_with('{') && text.find('}') == Some(text.trim_end().len() - 1);
                is_block || text.matches(';').count() <= 1
            }
            _ => true,
        }
    }

    /// A copy in which `change` has the last word on each node: it gets the node with its operands already copied,
    /// and pushes whatever takes its place. Node ids do not carry over.
    fn rebuilt(&self, change: &dyn Fn(&mut Body, NodeId, Node) -> NodeId) -> Body {
        let mut copy = Body::default();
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

/// The length of the string or character literal that `text` starts with.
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
    fn operands_mut(&mut self) -> Vec<&mut NodeId> {
        match self {
            Node::Literal(_) | Node::Iterator(_) | Node::Parameter(_) | Node::Variable(_) => vec![],
            Node::Member { of: a, .. } | Node::Unary(_, a) | Node::Cast(_, a) => vec![a],
            Node::Index(a, b)
            | Node::Binary(_, a, b)
            | Node::Assign { target: a, value: b, .. }
            | Node::While { condition: a, body: b } => vec![a, b],
            Node::Conditional { condition, then, otherwise } => vec![condition, then, otherwise],
            Node::Call(_, all) | Node::Block(all) | Node::Text(all) => all.iter_mut().collect(),
            Node::Declaration { variable, value, .. } => std::iter::once(variable).chain(value).collect(),
            Node::If { condition, then, otherwise } => [condition, then].into_iter().chain(otherwise).collect(),
            Node::For { start, condition, step, body } => vec![start, condition, step, body],
            Node::Jump(_, value) => value.iter_mut().collect(),
        }
    }
}
