//! Prints a body as one line of C, with only the parentheses that its meaning needs.

use super::translate::Translator;
use super::{Body, Node, NodeId};
use crate::ir::{Binary, Precedence};
use crate::language::Language;

/// Something that remains to be written. The printer keeps these on a stack, so that it need not recurse.
#[derive(Clone, Copy)]
enum Part<'a> {
    Text(&'a str),
    /// A prefix operator. If the same sign follows, a space must separate them, because `--x` differs from `- -x`.
    Prefix(&'a str),
    Expression(NodeId),
    /// An expression in parentheses.
    Enclosed(NodeId),
    Statement(NodeId),
}

use Part::{Enclosed, Expression, Prefix, Statement, Text};

impl Body {
    /// Prints the whole statement in its program's language, using these names for the iterators.
    pub fn to_code(&self, iterators: &[String]) -> String {
        match self.notation.language {
            _ if self.nodes.is_empty() => ";".into(),
            Language::C => self.write(Statement(self.root()), iterators),
            _ => Translator { body: self, iterators }.statement(self.root()).join("\n"),
        }
    }

    /// Prints a body that is an expression, without a `;`.
    pub fn to_expression(&self, iterators: &[String]) -> String {
        match self.notation.language {
            Language::C => self.write(Expression(self.root()), iterators),
            _ => Translator { body: self, iterators }.expression(self.root()),
        }
    }

    fn write<'a>(&'a self, start: Part<'a>, iterators: &'a [String]) -> String {
        let mut line = String::new();
        let mut pending = vec![start];
        let mut after_prefix = false;
        while let Some(part) = pending.pop() {
            let earlier = pending.len();
            match part {
                Text(text) | Prefix(text) => {
                    if after_prefix && ['-', '+', '&'].iter().any(|&c| line.ends_with(c) && text.starts_with(c)) {
                        line.push(' ');
                    }
                    line.push_str(text);
                    after_prefix = matches!(part, Prefix(_));
                }
                Expression(id) => self.expression(id, iterators, &mut pending),
                Enclosed(id) => pending.extend_from_slice(&[Text("("), Expression(id), Text(")")]),
                Statement(id) => self.statement(id, &mut pending),
            }
            pending[earlier..].reverse();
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

    /// Returns the part for an operand, which gets parentheses if it binds less tightly than `least`.
    fn operand(&self, id: NodeId, least: Precedence) -> Part<'static> {
        if self.precedence(id) < least { Enclosed(id) } else { Expression(id) }
    }

    /// Adds the parts of an expression, from left to right.
    fn expression<'a>(&'a self, id: NodeId, iterators: &'a [String], parts: &mut Vec<Part<'a>>) {
        let mut add = |more: &[Part<'a>]| parts.extend_from_slice(more);
        match &self[id] {
            Node::Literal(name) | Node::Parameter(name) | Node::Variable(name) => add(&[Text(name)]),
            Node::Iterator(position) => add(&[Text(iterators.get(*position).map_or("?", String::as_str))]),
            Node::Index(array, subscript) => {
                add(&[self.operand(*array, Precedence::Postfix), Text("["), Expression(*subscript), Text("]")])
            }
            Node::Member { of, name, arrow } => {
                add(&[self.operand(*of, Precedence::Postfix), Text(if *arrow { "->" } else { "." }), Text(name)])
            }
            Node::Unary(operator, operand) => match operator.precedence() {
                Precedence::Postfix => add(&[self.operand(*operand, Precedence::Postfix), Text(operator.symbol())]),
                prefix => add(&[Prefix(operator.symbol()), self.operand(*operand, prefix)]),
            },
            Node::Binary(operator, left, right) => add(&[
                self.operand(*left, operator.precedence()),
                Text(if *operator == Binary::Comma { "" } else { " " }),
                Text(operator.symbol()),
                Text(" "),
                if self.precedence(*right) <= operator.precedence() { Enclosed(*right) } else { Expression(*right) },
            ]),
            Node::Assign { operator, target, value } => add(&[
                self.operand(*target, Precedence::Prefix),
                Text(" "),
                Text(operator.map_or("", Binary::symbol)),
                Text("= "),
                self.operand(*value, Precedence::Assignment),
            ]),
            Node::Conditional { condition, then, otherwise } => add(&[
                self.operand(*condition, Precedence::Or),
                Text(" ? "),
                self.operand(*then, Precedence::Conditional),
                Text(" : "),
                self.operand(*otherwise, Precedence::Conditional),
            ]),
            Node::Call(name, arguments) => {
                add(&[Text(name), Text("(")]);
                for (position, argument) in arguments.iter().enumerate() {
                    add(&[Text(if position > 0 { ", " } else { "" }), self.operand(*argument, Precedence::Assignment)]);
                }
                add(&[Text(")")]);
            }
            Node::Cast(type_name, operand) => {
                add(&[Text("("), Text(type_name), Text(")"), self.operand(*operand, Precedence::Prefix)])
            }
            Node::Declaration { type_name, variable, value } => {
                add(&[Text(type_name), Text(if type_name.is_empty() { "" } else { " " }), Expression(*variable)]);
                if let Some(value) = value {
                    add(&[Text(" = "), self.operand(*value, Precedence::Assignment)]);
                }
            }
            _ => add(&[Statement(id)]),
        }
    }

    fn statement<'a>(&'a self, id: NodeId, parts: &mut Vec<Part<'a>>) {
        let mut add = |more: &[Part<'a>]| parts.extend_from_slice(more);
        match &self[id] {
            Node::Block(children) => {
                add(&[Text("{ ")]);
                children.iter().for_each(|child| add(&[Statement(*child), Text(" ")]));
                add(&[Text("}")]);
            }
            Node::If { condition, then, otherwise } => {
                add(&[Text("if ("), Expression(*condition), Text(") ")]);
                // Without braces, the `else` would belong to an inner `if`.
                let may_end_in_if = matches!(self[*then], Node::If { .. } | Node::For { .. } | Node::While { .. });
                match *otherwise {
                    None => add(&[Statement(*then)]),
                    Some(other) if may_end_in_if => {
                        add(&[Text("{ "), Statement(*then), Text(" } else "), Statement(other)])
                    }
                    Some(other) => add(&[Statement(*then), Text(" else "), Statement(other)]),
                }
            }
            Node::For { start, condition, step, body } => {
                add(&[Text("for ("), Expression(*start), Text("; "), Expression(*condition), Text("; ")]);
                add(&[Expression(*step), Text(") "), Statement(*body)]);
            }
            Node::While { condition, body } => {
                add(&[Text("while ("), Expression(*condition), Text(") "), Statement(*body)])
            }
            Node::DoWhile { body, condition } => {
                add(&[Text("do "), Statement(*body), Text(" while ("), Expression(*condition), Text(");")])
            }
            Node::Jump(keyword, None) => add(&[Text(keyword), Text(";")]),
            Node::Jump(keyword, Some(value)) => add(&[Text(keyword), Text(" "), Expression(*value), Text(";")]),
            Node::Text(fragments) => {
                (0..fragments.len()).for_each(|position| add(&[self.fragment(fragments, position)]))
            }
            _ => add(&[Expression(id), Text(";")]),
        }
    }

    /// Returns one part of unparsed text. An expression that has replaced a name gets parentheses, because the
    /// operators around it are unknown. A whole subscript or argument needs none.
    fn fragment(&self, fragments: &[NodeId], position: usize) -> Part<'static> {
        let literal = |position: usize| match fragments.get(position).map(|id| &self[*id]) {
            Some(Node::Literal(text)) => text.trim(),
            _ => "",
        };
        let is_source = position.is_multiple_of(2);
        let is_safe = is_source
            || literal(position - 1).ends_with(['[', '(', ',']) && literal(position + 1).starts_with([']', ')', ',']);
        self.operand(fragments[position], if is_safe { Precedence::Comma } else { Precedence::Postfix })
    }
}
