use serde_json::json;

use super::{answer, json, run};

const TRIANGLE: &str = "for (int i = 0; i < n; i++)\n  for (int j = 0; j <= i; j++)\n    x[i] += L[i][j];\n";

#[test]
fn it_tells_statements_counts_and_accesses() {
    let info = json(&["info", "-", "-p", "n=10000000000"], TRIANGLE);
    let statement = &info["statements"][0];
    assert_eq!((&info["format"], &info["parameters"]), (&json!("c"), &json!({ "n": 10_000_000_000_i64 })));
    assert_eq!(statement["iterators"], json!(["i", "j"]));
    assert!(
        statement["reads"].as_str().unwrap().contains("L[i, j]") && !statement["writes"].to_string().contains("L[")
    );
    assert!(answer(&["info", "-", "--json", "-p", "n=10000000000"], TRIANGLE).contains(":50000000005000000000,"));
    assert!(answer(&["info", "-"], TRIANGLE).contains("x[i] += L[i][j];\n  instances 36\n"));
}

#[test]
fn a_bare_set_is_printed_back_and_may_be_infinite() {
    let info = json(&["info", "-"], "{ S[i] : i >= 2 }");
    assert_eq!(info["notation"], "{ S[i] : i >= 2 }");
    assert!(info["statements"][0]["instances"].is_null() && info["schedule"].is_null());
}

#[test]
fn an_error_has_the_line_and_column_of_the_text_as_given() {
    let text = "\u{FEFF}```\r\n{ S[i] : 0 ≤ i ≤ n }\r\n```\r\n";
    let outcome = run(&["info", "-"], text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!((outcome.code, outcome.stdout.as_str()), (1, ""));
    assert!(outcome.stderr.starts_with("<stdin>:2:18: error: `n` is not declared"), "{}", outcome.stderr);
}

#[test]
fn the_points_of_a_set_may_exceed_machine_integers() {
    let listed = answer(&["order", "-", "--json"], "{ S[i, j] : 0 <= i <= 2^70 and i mod 2^70 = 0 and 1 <= j <= 2 }");
    let far = 1_u128 << 70;
    assert_eq!(listed.trim(), format!(r#"{{"instances":[["S",0,1],["S",0,2],["S",{far},1],["S",{far},2]]}}"#));
}

#[test]
fn a_message_has_the_same_place_with_any_line_break_and_byte_order_mark() {
    for text in ["x = 1;\ny = ;", "x = 1;\r\ny = ;", "x = 1;\ry = ;"] {
        assert!(run(&["info", "-"], text).stderr.starts_with("<stdin>:2:5: error"), "{text:?}");
    }
    assert!(run(&["info", "-"], "\u{feff}y = ;").stderr.starts_with("<stdin>:1:5: error"));
}

#[test]
fn every_encoding_gives_the_answer_of_the_plain_ascii_program() {
    /// A program in ASCII, as a word processor changes it, and the latter's bytes in Windows-1252.
    const PROGRAMS: [(&str, &str, &[u8]); 3] = [
        (
            "for (i = 0; i < 9; i++) // was\n  A[i] = 0;\n",
            "for (i = 0; i < 9; i++) // was… B[i] = 1;\n  A[i] = 0;\n",
            b"for (i = 0; i < 9; i++) // was\x85 B[i] = 1;\n  A[i] = 0;\n",
        ),
        (
            "for (i = 9; i > 0; i--) A[i] = 0;\n",
            "for (i = 9; i > 0; i—) A[i] = 0;\n",
            b"for (i = 9; i > 0; i\x97) A[i] = 0;\n",
        ),
        ("{ [i] : 0 <= 2*i <= 9 }", "{ [i] : 0 <= 2×i <= 9 }", b"{ [i] : 0 <= 2\xD7i <= 9 }"),
    ];
    for (ascii, typeset, windows_1252) in PROGRAMS {
        let expected = answer(&["info", "-"], ascii);
        let marked = format!("\u{FEFF}{typeset}");
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
        for bytes in
            [typeset.as_bytes(), marked.as_bytes(), &utf16(u16::to_le_bytes), &utf16(u16::to_be_bytes), windows_1252]
        {
            let outcome = run(&["info", "-"], bytes);
            assert_eq!(outcome.stdout, expected, "{bytes:?}\n{}", outcome.stderr);
        }
    }
}
