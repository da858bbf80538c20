//! Inputs that broke other tools.

use serde_json::json;

use super::{answer, json};

#[test]
fn a_stride_counts_from_the_start_of_its_loop() {
    let order = json(&["order", "-"], "for (i=3;i<12;i+=4) A[i]=0;");
    assert_eq!(order["instances"], json!([["S_0", 3], ["S_0", 7], ["S_0", 11]]));
}

#[test]
fn a_chequerboard_has_eight_instances() {
    let info = json(&["info", "-"], "for (i=0;i<=3;i++) for (j=0;j<=3;j++) if ((i+j)%2==1) A[i][j]=0;");
    assert_eq!(info["statements"][0]["instances"], 8);
}

#[test]
fn a_variable_declared_in_a_loop_is_private() {
    let text = "for (i=0;i<n;i++) { int t=A[i]; B[i]=t; }";
    let report = answer(&["deps", "-"], text);
    assert!(report.contains("[parallel") && report.contains("private"), "{report}");
    // As one cell of memory, `t` would carry a dependence.
    assert_eq!(json(&["deps", "-"], text)["parallel"], json!([[false]]));
}

#[test]
fn min_bounds_a_loop_and_max_reads_both_operands() {
    let info = json(&["info", "-", "-p", "n=9"], "for (i=0;i<min(n,4);i++) A[i]=max(A[i],B[i]);");
    let statement = &info["statements"][0];
    let references = |key: &str| statement[key].as_str().unwrap().matches("S_0[i] ->").count();
    assert_eq!((&statement["instances"], references("reads"), references("writes")), (&json!(4), 2, 1));
}

#[test]
fn a_condition_on_data_may_run() {
    let text = "for (i=0;i<n;i++) if (A[i]>0) s=i;";
    assert!(answer(&["draw", "-"], text).contains("may run"));
    let note = &json(&["info", "-"], text)["diagnostics"][0];
    assert_eq!(note["column"], 23);
    assert!(note["message"].as_str().unwrap().starts_with("`A[i]>0` depends on data"), "{note}");
}

#[test]
fn an_unbounded_set_in_three_dimensions_says_that_it_is_clipped() {
    assert!(answer(&["draw", "-", "--axes", "i,j,k"], "{ S[i,j,k] : 0<=i,j<3 and k>=0 }").contains("Clipped"));
}

#[test]
fn a_hexagon_has_six_edges_and_nineteen_points() {
    let picture = answer(&["draw", "-"], "{ S[i,j] : 0<=i,j<=4 and 2<=i+j<=6 }");
    for label in ["i ≥ 0", "i ≤ 4", "j ≥ 0", "j ≤ 4", "i + j ≥ 2", "i + j ≤ 6", "19 instances"] {
        assert!(picture.contains(label), "{label}");
    }
}

#[test]
fn an_empty_region_has_no_statements() {
    assert!(answer(&["draw", "-"], "#pragma scop\n#pragma endscop\n").contains("no statements"));
}
