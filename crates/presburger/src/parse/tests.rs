use super::*;
use crate::{Int, MultiPwAff, Set, UnionMap, UnionSet};

#[track_caller]
fn set(text: &str) -> Set {
    text.parse().unwrap()
}

#[track_caller]
fn union_set(text: &str) -> UnionSet {
    text.parse().unwrap()
}

#[track_caller]
fn union_map(text: &str) -> UnionMap {
    text.parse().unwrap()
}

/// The set of one dimension holds exactly those numbers from -20 to 20 that pass the test.
#[track_caller]
fn holds(formula: &str, test: fn(i64) -> bool) {
    let set = set(&format!("{{ [i] : {formula} }}"));
    for i in -20..=20 {
        assert_eq!(set.contains(&[Int::from(i)], &Default::default()).unwrap(), test(i), "{formula} at {i}");
    }
}

#[test]
fn coefficients_and_signs_bind_as_in_isl() {
    holds("2i mod 5 = 8", |i| i.rem_euclid(5) == 4);
    holds("3i//2 = 3", |i| i.div_euclid(2) == 1);
    holds("i*3//2 = 4", |i| (3 * i).div_euclid(2) == 4);
    holds("-i % 4 = -1", |i| i.rem_euclid(4) == 1);
    holds("i = -9 % 4", |i| i == 3);
    holds("i = 0 - 9 % 4", |i| i == -1);
    holds("i = -9//4", |i| i == -3);
    holds("[3i mod 5/2] = 4", |i| i.rem_euclid(5) == 3);
    holds("i/2 < 1", |i| i <= 0);
    holds("2^70 * i >= 2^71", |i| i >= 2);
    holds("[i/3] = ceild(i, 4)", |i| i.div_euclid(3) == (i + 3).div_euclid(4));
}

#[test]
fn formulas_mean_what_logic_says() {
    holds("0 <= i != 3 < 4", |i| i >= 0 && i != 3);
    holds("not i > 2 and i > 0 or i = 9", |i| (1..=2).contains(&i) || i == 9);
    holds("i > 0 implies i > 5", |i| i <= 0 || i > 5);
    holds("exists a : i = 4a or i = 7a", |i| i % 4 == 0 || i % 7 == 0);
    holds("not exists (a, b : i = 3a + 5b and a, b >= 0)", |i| i < 0 || [1, 2, 4, 7].contains(&i));
    holds("i, 0 <<= 2, -1", |i| i < 2);
    holds("max(i, 2 - i) <= min(5, 2i + 6)", |i| i.max(2 - i) <= 5.min(2 * i + 6));
    holds("min(i, 7 - i, max(i - 9, 1)) % 3 = 1", |i| i.min(7 - i).min((i - 9).max(1)).rem_euclid(3) == 1);
}

#[test]
fn spellings_of_one_set_agree() {
    for (written, plain) in [
        ("{ S[i, i][0:2] }", "{ S[a, b, c] : a = b and 0 <= c <= 2 }"),
        ("{ [:3, *, 1:] }", "{ [a, b, c] : a <= 3 and c >= 1 }"),
        ("[n = 1:8] -> { [n] }", "[n] -> { [a] : a = n and 1 <= n <= 8 }"),
        ("{ Sym = [n] [i] : i < n; }", "[n] -> { [i] : i < n }"),
        ("{ [i, i > 0 ? i : -i] }", "{ [i, j] : j >= 0 and (j = i or j = -i) }"),
        ("{ [i, (1 : i >= 0; 2 : i <= 0)] }", "{ [i, 1] : i > 0; [0, 3]; [i, 2] : i < 0 }"),
        ("{ [i, i/2] }", "{ [i, j] : i = 2j }"),
        ("{ min[i, i'] : i < i' } # comment", "{ min[a, b] : a < b }"),
        ("{ P[A[i] -> B[i + 1]] }", "{ P[A[a] -> B[b]] : b = a + 1 }"),
    ] {
        assert!(union_set(written).is_equal(&union_set(plain)).unwrap(), "{written}");
    }
}

#[test]
fn a_bound_by_min_stays_convex() {
    assert_eq!(set("[n, m] -> { [i] : max(0, n - m) <= i <= min(n, m, 9) }").basic_set_count(), 1);
}

#[test]
fn overlapping_pieces_of_a_function_add_up() {
    let members =
        read_multi_union_pw_aff("[n] -> L[{ S[i] -> [(i)] : i >= 0; S[i] -> [(10)] : i <= 1 }, { }]").unwrap();
    let at = |i: i64| members[0].value[0].evaluate(&[i.into()], &[("n".into(), Int::ONE)].into()).unwrap().unwrap();
    assert_eq!([at(-1), at(1), at(2)], [10, 11, 2].map(Int::from));
    assert!(members[1].value.is_empty());
}

#[test]
fn an_index_is_undefined_outside_its_pieces() {
    let index = "{ S[i] -> p_x[p[((i) : i > 0)] -> x[(2)]] }".parse::<MultiPwAff>().unwrap().to_map().unwrap();
    assert!(union_map("{ S[i] -> p_x[p[i] -> x[2]] : i > 0 }").is_equal(&index.into()).unwrap());
}

#[test]
fn errors_name_their_place_and_cause() {
    let deep = format!("{{ [i] : {}i > 0{} }}", "(".repeat(201), ")".repeat(201));
    for (text, place, cause) in [
        ("{ [i] : i < n }", "n", "not declared"),
        ("{ [i] : i == 1 }", "=", "single"),
        ("{ [i, j] : i * j > 0 }", "j", "affine"),
        ("{ [i] : i % 0 = 0 }", "0", "positive"),
        ("{ [i]; [i] -> [i] }", "[i] -> [i]", "set and a map"),
        ("{ [i] } + { [j] }", "+", "more text"),
        ("{ [9^999999] }", "9^999999", "too large"),
        ("{ [i] : i > 0", "", "ends"),
        (&deep, "(", "200 deep"),
    ] {
        let error = read_object(text).expect_err(text);
        assert_eq!(&text[error.range], place, "{text}");
        assert!(error.message.contains(cause), "{text}: {}", error.message);
    }
}

#[test]
fn brackets_may_nest_up_to_the_limit() {
    holds(&format!("{}i > 0{}", "(".repeat(200), ")".repeat(200)), |i| i > 0);
}

#[test]
fn what_doubles_at_each_step_is_refused() {
    let remainders = format!("{{ [i] : {}i{} = 0 }}", "(".repeat(60), "%7+i)%5+i)".repeat(30));
    let names: Vec<String> = (0..30).map(|dim| format!("x{dim}")).collect();
    let choices: Vec<String> = names.iter().map(|name| format!("({name} < 0 or {name} > 5)")).collect();
    let disjunctions = format!("{{ [{}] : {} }}", names.join(", "), choices.join(" and "));
    for text in [remainders, disjunctions] {
        assert!(read_object(&text).expect_err(&text).message.contains("work limit"));
    }
}
