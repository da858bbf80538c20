//! Choosing a name that does not clash with the names already in use.

/// Returns `wanted` if it is not taken, and otherwise the first of `wanted` + `separator` + 2, 3, … that is not.
pub(crate) fn fresh(wanted: &str, separator: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted}{separator}{number}");
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_name_gets_the_first_free_number() {
        let is_taken = |name: &str| ["i", "i_2", "i_4"].contains(&name);
        assert_eq!(
            [fresh("j", "_", is_taken), fresh("i", "_", is_taken), fresh("i", "", is_taken)],
            ["j", "i_3", "i2"]
        );
    }
}
