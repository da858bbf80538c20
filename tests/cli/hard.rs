//! Programs on which an exact answer is expensive: what is known must not wait for the rest, or be lost with it.

use super::{answer, json, run};

/// Whether `T` can be private rests on which of its many subscripts are equal, and there are exponentially many cases.
/// The row that is read depends on data, so the cases have to be worked out.
fn many_subscripts(count: usize) -> String {
    let writes: String = (0..count).map(|k| format!("T[0][o{k}] = T[1][o{k}] = A[i];\n")).collect();
    let reads = Vec::from_iter((0..count).map(|k| format!("T[row[i]][o{k}]"))).join(" + ");
    format!(
        "double T[2][M];\nfor (int i = 0; i < N; i++) {{\n{writes}B[i] = {reads};\n}}\nfor (int j = 0; j < N; j++) C[j] = 0;"
    )
}

#[test]
fn an_unknown_verdict_leaves_the_others() {
    let outcome = run(&["deps", "-", "--json"], many_subscripts(18));
    assert_eq!(outcome.code, 1);
    let report: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!([&report["loops"][0]["verdict"], &report["loops"][1]["verdict"]], ["unknown", "parallel"]);
    assert!(report["flow"].is_null() && report["raw"].as_str().unwrap().contains("->"));
    assert_eq!(json(&["deps", "-"], &many_subscripts(3))["loops"][0]["verdict"], "private");
}

#[test]
fn an_unknown_verdict_costs_only_its_directive() {
    let code = answer(&["loops", "-"], &many_subscripts(18));
    assert!(code.starts_with("/* Loops without a directive may be parallel too"), "{code}");
    assert_eq!(code.matches("#pragma").count(), 1);
    assert!(code.contains("#pragma omp parallel for\nfor (int j"), "{code}");
}

#[test]
fn flow_of_exponentially_many_cases_is_written_with_exceptions() {
    let body: String = (0..18).map(|k| format!("A[i + p{k}] = A[i + p{}];\n", k + 1)).collect();
    let source = format!("for (int i = 0; i < N; i++) {{\n{body}}}");
    let report = json(&["deps", "-", "--full"], &source);
    assert_eq!(report["loops"][0]["verdict"], "sequential");
    assert!(["flow", "live_in", "live_out"].iter().all(|key| report[key].as_str().unwrap().contains(" and not (")));
    assert!(answer(&["deps", "-"], &source).contains("flow  S_0 -> S_0 on A, distance (+)"));
    let code = answer(&["loops", "-"], &source);
    assert!(code.starts_with("for (int i"), "{code}");
}

#[test]
fn tiles_do_not_change_which_values_enter_and_leave() {
    let source = "for (int t = 0; t < T; t++) for (int x = 1; x < N; x++) S: U[(t + 1) % 2][x] = U[t % 2][x - 1] + U[t % 2][x + 1];";
    let diamonds = "{ S[t, x] -> [floor((t + x)/16), floor((t - x)/16), t, x] }";
    let plain = json(&["deps", "-", "--full"], source);
    let tiled = json(&["deps", "-", "--full", "--schedule", &super::file("diamonds.isl", diamonds)], source);
    for key in ["flow", "raw", "live_in", "live_out"] {
        let [plain, tiled] =
            [&plain, &tiled].map(|it| it[key].as_str().unwrap().parse::<presburger::UnionMap>().unwrap());
        assert!(plain.is_equal(&tiled).unwrap(), "{key}");
    }
}
