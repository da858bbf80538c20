use super::*;
use crate::read::schedule;

fn with_schedule(text: &str) -> Result<Scop, String> {
    let scop = scop(PET);
    Ok(Scop { schedule: Some(schedule(text, &scop).map_err(|error| error.message)?), ..scop })
}

#[test]
fn every_spelling_of_a_schedule_gives_the_same_order() {
    for text in [
        "{ S_1[a] -> [0, -a]; S_2[a, b] -> [1, b, a] }",
        "Schedule :=\n  { S_1[a] → [0, −a]; S_2[a, b] → [1, b, a] };",
        "[pluto] Affine transformations\n\nT(S1): (0, -r, 0)\nloop types (scalar, loop, scalar)\n\nT(S2): (1, r', r)\n",
        r#"{ domain: "{ S_1[a]; S_2[a, b] }", child: { sequence: [
             { filter: "{ S_1[a] }", child: { schedule: "[{ S_1[a] -> [(-a)] }]" } },
             { filter: "{ S_2[a, b] }", child: { schedule: "[{ S_2[a, b] -> [(b)] }, { S_2[a, b] -> [(a)] }]" } } ] } }"#,
    ] {
        assert_eq!(order(&with_schedule(text).unwrap(), 2), "S_1(1) S_1(0) S_2(0,0) S_2(1,0) S_2(1,1)", "{text}");
    }
}

#[test]
fn a_schedule_that_does_not_fit_says_why() {
    for (text, cause) in [
        ("{ S_1[a] -> [a] }", "leaves out instances of `S_2`"),
        ("{ S_1[a] -> [a]; S_2[a, b] -> [a, b] : b > 0 }", "leaves out instances of `S_2`"),
        ("{ S_1[a] -> [t] : t >= a; S_2[a, b] -> [a] }", "several times"),
        ("{ S_1[a, b] -> [a] }", "1 iterators"),
        ("{ S9[a] -> [a] }", "no statement `S9`"),
        ("[m] -> { S_1[a] -> [a + m]; S_2[a, b] -> [a, b] }", "no parameter `m`"),
        ("{ S_1[a] }", "maps instances to times"),
    ] {
        let message = with_schedule(text).expect_err(text);
        assert!(message.contains(cause), "{text}: {message}");
    }
}
