use crate::run;

#[test]
fn wrong_usage_exits_with_2() {
    assert_eq!(run(&["no-such-command"], "").code, 2);
}
