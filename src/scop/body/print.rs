//! A body as one line of C, with only the parentheses that its meaning needs.

use super::operator::Precedence;
use super::{Binary, Body, Node, NodeId};

/// What remains to be written, kept on a stack in place of recursion.
enum Part<'a> {
    Text(&'a str),
    /// A prefix operator, after which a like sign needs a space: `- -x`.
    Prefix(&'a str),
    Expression(NodeId),
    Statement(NodeId),
}

use Part::{Expression, Prefix, Statement, Text};

impl Body {
    /// The whole statement, with its `;`, given the names of the iterators.
    pub fn to_c(&self, iterators: &[String]) -> String {
        if self.nodes.is_empty() { ";".into() } else { self.write(Statement(self.root()), iterators) }
    }

    pub fn expression_to_c(&self, id: NodeId, iterators: &[String]) -> String {
        self.write(Expression(id), iterators)
    }

    fn write<'a>(&'a self, start: Part<'a>, iterators: &'a [String]) -> String {
        let mut line = String::new();
        let mut pending = vec![start];
        let mut after_prefix = false;
        while let Some(part) = pending.pop() {
            match part {
                Text(text) | Prefix(text) => {
                    if after_prefix && ['-', '+', '&'].iter().any(|&c| line.ends_with(c) && text.starts_with(c)) {
                        line.push(' ');
                    }
                    line.push_str(text);
                    after_prefix = matches!(part, Prefix(_));
                }
                Expression(id) => pending.extend(self.expression(id, iterators).into_iter().rev()),
                Statement(id) => pending.extend(self.statement(id).into_iter().rev()),
            }
        }
        line
    }

    fn precedence(&self, id: NodeId) -> Precedence {
        match &self[id] {
            Node::Literal(text) if text.starts_with('-') => Precedence::Prefix,
            Node::Unary(operator, _) => operator.precedence(),
            Node::Binary(operator, ..) => operator.precedence(),
            Node::Assign { .. } => Precedence::Assignment,
            Node::Conditional { .. } => Precedence::Conditional,
            Node::Cast(..) => Precedence::Prefix,
            _ => Precedence::Postfix,
        }
    }

    /// An operand that must bind at least as tightly as `least`.
    fn operand(&self, id: NodeId, least: Precedence) -> Vec<Part<'_>> {
        enclosed(id, self.precedence(id) < least)
    }

    fn expression<'a>(&'a self, id: NodeId, iterators: &'a [String]) -> Vec<Part<'a>> {
        let text = |text: &'a str| vec![Text(text)];
        let groups = match &self[id] {
            Node::Literal(name) | Node::Parameter(name) | Node::Variable(name) => return text(name),
            Node::Iterator(position) => return text(iterators.get(*position).map_or("?", String::as_str)),
            Node::Index(array, subscript) => {
                vec![self.operand(*array, Precedence::Postfix), vec![Text("["), Expression(*subscript), Text("]")]]
            }
            Node::Member { of, name, arrow } => {
                vec![self.operand(*of, Precedence::Postfix), text(if *arrow { "->" } else { "." }), text(name)]
            }
            Node::Unary(operator, operand) => match operator.precedence() {
                Precedence::Postfix => vec![self.operand(*operand, Precedence::Postfix), text(operator.symbol())],
                prefix => vec![vec![Prefix(operator.symbol())], self.operand(*operand, prefix)],
            },
            Node::Binary(operator, left, right) => vec![
                self.operand(*left, operator.precedence()),
                vec![Text(if *operator == Binary::Comma { "" } else { " " }), Text(operator.symbol()), Text(" ")],
                enclosed(*right, self.precedence(*right) <= operator.precedence()),
            ],
            Node::Assign { operator, target, value } => vec![
                self.operand(*target, Precedence::Prefix),
                vec![Text(" "), Text(operator.map_or("", Binary::symbol)), Text("= ")],
                self.operand(*value, Precedence::Assignment),
            ],
            Node::Conditional { condition, then, otherwise } => vec![
                self.operand(*condition, Precedence::Or),
                text(" ? "),
                self.operand(*then, Precedence::Conditional),
                text(" : "),
                self.operand(*otherwise, Precedence::Conditional),
            ],
            Node::Call(name, arguments) => return self.call(name, arguments),
            Node::Cast(type_name, operand) => {
                vec![vec![Text("("), Text(type_name), Text(")")], self.operand(*operand, Precedence::Prefix)]
            }
            Node::Declaration { type_name, variable, value } => vec![
                vec![Text(type_name), Text(if type_name.is_empty() { "" } else { " " }), Expression(*variable)],
                text(if value.is_some() { " = " } else { "" }),
                value.map_or(vec![], |value| self.operand(value, Precedence::Assignment)),
            ],
            _ => return vec![Statement(id)],
        };
        groups.into_iter().flatten().collect()
    }

    fn call<'a>(&'a self, name: &'a str, arguments: &[NodeId]) -> Vec<Part<'a>> {
        let mut parts = vec![Text(name), Text("(")];
        for (position, argument) in arguments.iter().enumerate() {
            parts.extend((position > 0).then_some(Text(", ")));
            parts.extend(self.operand(*argument, Precedence::Assignment));
        }
        parts.push(Text(")"));
        parts
    }

    fn statement(&self, id: NodeId) -> Vec<Part<'_>> {
        match &self[id] {
            Node::Block(children) => {
                let inner = children.iter().flat_map(|child| [Statement(*child), Text(" ")]);
                std::iter::once(Text("{ ")).chain(inner).chain([Text("}")]).collect()
            }
            Node::If { condition, then, otherwise } => {
                let mut parts = vec![Text("if ("), Expression(*condition), Text(") ")];
                // An inner `if` would take the `else` for its own.
                let may_end_in_if = matches!(self[*then], Node::If { .. } | Node::For { .. } | Node::While { .. });
                if otherwise.is_some() && may_end_in_if {
                    parts.extend([Text("{ "), Statement(*then), Text(" }")]);
                } else {
                    parts.push(Statement(*then));
                }
                parts.extend(otherwise.iter().flat_map(|otherwise| [Text(" else "), Statement(*otherwise)]));
                parts
            }
            Node::For { start, condition, step, body } => {
                let head = [Text("for ("), Expression(*start), Text("; "), Expression(*condition), Text("; ")];
                head.into_iter().chain([Expression(*step), Text(") "), Statement(*body)]).collect()
            }
            Node::While { condition, body } => {
                vec![Text("while ("), Expression(*condition), Text(") "), Statement(*body)]
            }
            Node::Jump(keyword, None) => vec![Text(keyword), Text(";")],
            Node::Jump(keyword, Some(value)) => vec![Text(keyword), Text(" "), Expression(*value), Text(";")],
            Node::Text(fragments) => self.text(fragments),
            _ => vec![Expression(id), Text(";")],
        }
    }

    fn text(&self, fragments: &[NodeId]) -> Vec<Part<'_>> {
        let literal = |position: usize| match fragments.get(position).map(|id| &self[*id]) {
            Some(Node::Literal(text)) => text.trim(),
            _ => "",
        };
        let parts = fragments.iter().enumerate().flat_map(|(position, id)| {
            let stands_alone = position > 0
                && literal(position - 1).ends_with(['[', '(', ','])
                && literal(position + 1).starts_with([']', ')', ',']);
            let is_source = position % 2 == 0;
            enclosed(*id, !is_source && !stands_alone && self.precedence(*id) < Precedence::Postfix)
        });
        parts.collect()
    }
}

fn enclosed<'a>(id: NodeId, parentheses: bool) -> Vec<Part<'a>> {
    if parentheses { vec![Text("("), Expression(id), Text(")")] } else { vec![Expression(id)] }
}
