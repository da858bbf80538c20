use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use presburger::{Aff, Bindings, Int};

use super::ast::Code;
use super::*;
use crate::read::read;
use crate::scop::Scop;
use crate::scop::loop_bounds::Bound;

fn scop(domain: &str, members: &[&str]) -> Scop {
    let members = Vec::from_iter(members.iter().map(|member| format!("{{ {member} }}")));
    let text = format!(
        r#"{{ domain: "[n, m] -> {{ {domain} }}", child: {{ schedule: "[n, m] -> [{}]" }} }}"#,
        members.join(", ")
    );
    let reading = read(&text);
    reading.scops.first().unwrap_or_else(|| panic!("{text}: {:?}", reading.diagnostics)).clone()
}

#[track_caller]
fn check(domain: &str, members: &[&str], expected: &str) {
    let scop = scop(domain, members);
    let code = calls(&scop, scop.schedule.as_ref().unwrap(), Guards::Kept).unwrap().to_string();
    assert_eq!(code.split_whitespace().collect::<Vec<_>>().join(" "), expected);
}

const I: &str = "S[i, j] -> [(i)]";
const J: &str = "S[i, j] -> [(j)]";

#[test]
fn a_plain_nest_reads_like_its_source() {
    check("S[i, j] : 0 <= j <= i < n", &[I, J], "for (int i = 0; i < n; i++) for (int j = 0; j <= i; j++) S(i, j);");
    check("S[i] : 3 <= i < 12 and i mod 4 = 3", &["S[i] -> [(i)]"], "for (int i = 3; i < 12; i += 4) S(i);");
    check("S[i] : 0 <= i < n", &["S[i] -> [(-i)]"], "for (int i = n - 1; i >= 0; i--) S(i);");
    check("S[i] : i >= 0", &["S[i] -> [(i)]"], "for (int i = 0; ; i++) S(i);");
}

#[test]
fn bounds_are_tight_and_need_no_guard() {
    check("S[i, j] : 0 <= j <= i < n", &[J, I], "for (int j = 0; j < n; j++) for (int i = j; i < n; i++) S(i, j);");
    check(
        "S[i] : 0 <= i < n",
        &["S[i] -> [(floor(i/4))]", "S[i] -> [(i)]"],
        "for (int i_tile = 0; i_tile <= floord(n - 1, 4); i_tile++) \
         for (int i = 4 * i_tile; i < min(4 * i_tile + 4, n); i++) S(i);",
    );
    check("S[i] : i >= 0 and (i < n or i < m)", &["S[i] -> [(i)]"], "for (int i = 0; i < max(n, m); i++) S(i);");
}

#[test]
fn guards_move_out_and_pair_up() {
    let both = ["S[i] -> [(i)]; T[i] -> [(i)]"];
    check("S[i] : 0 <= i < n and m > 3", &["S[i] -> [(i)]"], "if (m >= 4) for (int i = 0; i < n; i++) S(i);");
    check(
        "S[i] : 0 <= i < n and i mod 2 = 0; T[i] : 0 <= i < n and i mod 2 = 1",
        &both,
        "for (int i = 0; i < n; i++) { if (i % 2 == 0) { S(i); } else { T(i); } }",
    );
    check(
        "T[i] : 5 <= i < n; S[i] : 0 <= i < 5",
        &both,
        "for (int i = 0; i < 5; i++) S(i); for (int i = 5; i < n; i++) T(i);",
    );
}

#[test]
fn a_stride_is_found_behind_other_congruences() {
    check(
        "S[i] : 0 <= i < n and i mod 6 = 1 and i mod 4 = 3; T[i] : 0 <= i < n and i mod 9 = 4",
        &["S[i] -> [(i)]; T[i] -> [(i)]"],
        "for (int i = 1; i < n; i += 3) { if ((i + 1) % 4 == 0) S(i); if ((i + 5) % 9 == 0) T(i); }",
    );
}

#[test]
fn a_loop_without_a_first_iteration_is_refused() {
    let scop = scop("S[i] : i <= n", &["S[i] -> [(i)]"]);
    let refusal = calls(&scop, scop.schedule.as_ref().unwrap(), Guards::Kept);
    assert!(matches!(refusal, Err(CodegenError::Unbounded(Unbounded::Loop(name))) if name == "i"));
}

type Instance = (String, Vec<Int>);

/// Runs the code as C would.
fn execute(block: &[Code], loops: &mut Vec<Int>, parameters: &Bindings, trace: &mut Vec<Instance>) {
    for code in block {
        match code {
            Code::Run(space, values) => trace.push((
                space.name().into(),
                values.iter().map(|each| each.evaluate(loops, parameters).unwrap()).collect(),
            )),
            Code::If { conditions, then, otherwise } => {
                let holds = conditions.iter().all(|disjuncts| {
                    disjuncts.iter().any(|terms| terms.iter().all(|each| each.holds(loops, parameters).unwrap()))
                });
                execute(if holds { then } else { otherwise }, loops, parameters, trace);
            }
            Code::For(header, body) => {
                let sign = header.step.sign();
                let outermost = |bound: &Bound, side: i64| {
                    let inner = |terms: &Vec<Aff>| {
                        terms.iter().map(|each| each.evaluate(loops, parameters).unwrap() * side).max()
                    };
                    bound.alternatives.iter().filter_map(inner).min().unwrap() * side
                };
                let (mut value, end) = (outermost(&header.start, sign), outermost(header.end.as_ref().unwrap(), -sign));
                while (&end - &value).sign() != -sign {
                    loops.push(value.clone());
                    execute(body, loops, parameters, trace);
                    loops.pop();
                    value += &header.step;
                }
            }
        }
    }
}

#[test]
fn random_schedules_run_each_instance_once_and_in_order() {
    let conditions =
        ["true", "j <= i", "(i + j) mod 2 = 0", "i mod 3 = 1", "i != j", "2j >= i - 1", "i = 2", "i + j < m or j = 0"];
    let values =
        ["i", "j", "-i", "i + j", "j - 2i", "floor(i/2)", "floor((i + j)/3)", "2i + 1", "3j", "0", "n", "i mod 2"];
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let names = &["S", "T"][..rng.usize(1..3)];
        let mut each = |text: &dyn Fn(&str, &mut Rng) -> String| {
            Vec::from_iter(names.iter().map(|name| text(name, &mut rng))).join("; ")
        };
        let domain = each(&|name, rng| {
            let (first, size) = (rng.i32(-2..2), rng.choice(["n", "m", "4"]).unwrap());
            format!("{name}[i, j] : {first} <= i < n and 0 <= j < {size} and ({})", rng.choice(conditions).unwrap())
        });
        let members = Vec::from_iter(
            (0..1 + seed % 3)
                .map(|_| each(&|name, rng| format!("{name}[i, j] -> [({})]", rng.choice(values).unwrap()))),
        );
        let scop = scop(&domain, &Vec::from_iter(members.iter().map(String::as_str)));
        let guards = if seed % 2 == 0 { Guards::Kept } else { Guards::Separated };
        let nest = scanner::scan(&scop, scop.schedule.as_ref().unwrap(), guards, &|_| true).unwrap();
        let times = scop.times().unwrap();
        for (n, m) in [(0, 2), (5, 3), (3, 6)] {
            let parameters = Bindings::from([("n".into(), n.into()), ("m".into(), m.into())]);
            let mut timed = BTreeMap::new();
            for map in &times {
                for point in map.wrap().bind(&parameters).unwrap().points_i64(usize::MAX).unwrap() {
                    let instance: Instance =
                        (map.input().name().into(), point[..2].iter().map(|&each| each.into()).collect());
                    timed.insert(instance, point[2..].to_vec());
                }
            }
            let mut trace = Vec::new();
            execute(&nest, &mut Vec::new(), &parameters, &mut trace);
            let case = format!("seed {seed}: {domain} by {members:?} at {n}, {m}");
            assert_eq!(BTreeSet::from_iter(&trace), BTreeSet::from_iter(timed.keys()), "{case}");
            assert!(trace.len() == timed.len() && trace.is_sorted_by_key(|instance| &timed[instance]), "{case}");
        }
    }
}
