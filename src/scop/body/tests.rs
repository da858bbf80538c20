use presburger::Aff;

use super::*;
use crate::ir::{Binary, Unary};

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|name| name.to_string()).collect()
}

/// Builds the body `t = A[i - 1] * i`.
fn sample() -> Body {
    let mut body = Body::default();
    let (target, array) = (body.push(Node::Variable("t".into())), body.push(Node::Variable("A".into())));
    let subscript = body.push_affine(&(Aff::dim(0) - 1));
    let (element, factor) = (body.push(Node::Index(array, subscript)), body.push(Node::Iterator(0)));
    let value = body.push(Node::Binary(Binary::Multiply, element, factor));
    body.push(Node::Assign { operator: None, target, value });
    body
}

#[test]
fn substitution_simplifies_and_adds_parentheses() {
    assert_eq!(sample().to_code(&names(&["i"])), "t = A[i - 1] * i;");
    assert_eq!(sample().substituted(&[Aff::dim(1) + 1]).to_code(&names(&["i", "j"])), "t = A[j] * (j + 1);");
    assert_eq!(sample().with_variable("t", "u", &[Aff::dim(0)]).to_code(&names(&["i"])), "u[i] = A[i - 1] * i;");
}

#[test]
fn grouping_and_signs_survive() {
    let mut body = Body::default();
    let x = body.push(Node::Variable("x".into()));
    let minus = body.push(Node::Unary(Unary::Negate, x));
    let twice = body.push(Node::Unary(Unary::Negate, minus));
    let difference = body.push(Node::Binary(Binary::Subtract, x, twice));
    body.push(Node::Binary(Binary::Subtract, difference, difference));
    assert_eq!(body.to_code(&[]), "x - - -x - (x - - -x);");
}

#[test]
fn plain_text_keeps_its_meaning_under_substitution() {
    let body = Body::from_text("a[i] = 2*i + p.i + 1e5;", &names(&["i"]));
    assert_eq!(body.substituted(&[Aff::dim(0) - 1]).to_code(&names(&["k"])), "a[k - 1] = 2*(k - 1) + p.i + 1e5;");
}

#[test]
fn an_escaped_quote_does_not_end_a_literal() {
    let body = Body::from_text(r#"f('\'', i, "\"i\\", i);"#, &names(&["i"]));
    assert_eq!(body.to_code(&names(&["k"])), r#"f('\'', k, "\"i\\", k);"#);
}

#[test]
fn text_with_several_statements_is_not_one_statement() {
    for (text, is_one) in [("a = 0;", true), ("a = 0; b = 0;", false), ("{ a; b; }", true), ("{ a; } { b; }", false)] {
        assert_eq!(Body::from_text(text, &[]).is_one_statement(), is_one, "{text}");
    }
}

#[test]
fn a_long_sum_needs_no_stack() {
    let mut body = Body::default();
    let x = body.push(Node::Variable("x".into()));
    (0..50_000).fold(x, |sum, _| body.push(Node::Binary(Binary::Add, sum, x)));
    assert_eq!(body.substituted(&[]).to_code(&[]).matches('x').count(), 50_001);
}

#[test]
fn expressions_are_compared_by_their_structure() {
    let mut body = Body::default();
    let mut element = |name: &str, subscript: Aff| {
        let (array, subscript) = (body.push(Node::Variable(name.into())), body.push_affine(&subscript));
        body.push(Node::Index(array, subscript))
    };
    let first = element("A", Aff::dim(0) - 1);
    let others = [
        element("A", Aff::dim(0) - 1),
        element("B", Aff::dim(0) - 1),
        element("A", Aff::dim(1) - 1),
        element("A", Aff::dim(0) + 1),
        element("A", Aff::dim(0)),
    ];
    assert_eq!(others.map(|other| body.is_same_expression(first, other)), [true, false, false, false, false]);
    let (short, long) =
        (body.push(Node::Call("f".into(), vec![first])), body.push(Node::Call("f".into(), vec![first; 2])));
    assert!(!body.is_same_expression(short, long));
}
