//! Searching the blocks: what to look for after a click, and which match to go to next.

use crate::cfg::BlockId;
use crate::cfg::text::Needle;

/// Returns what to look for after a click on a name, or on anything else if `name` is `None`. A typed search outlasts
/// clicks, so that the user can look through its results.
pub(crate) fn needle_after_click(needle: Option<&Needle>, name: Option<String>) -> Option<Needle> {
    match needle {
        Some(typed @ Needle::Text(_)) => Some(typed.clone()),
        Some(Needle::Name(_)) | None => name.map(Needle::Name),
    }
}

/// Returns the first of the sorted `matches` after the selected block. After the last match comes the first.
pub(crate) fn next_match(matches: &[BlockId], selected: Option<BlockId>) -> Option<BlockId> {
    matches.iter().find(|&&block| Some(block) > selected).or(matches.first()).copied()
}

/// Returns the last of the sorted `matches` before the selected block. Before the first match comes the last.
pub(crate) fn previous_match(matches: &[BlockId], selected: Option<BlockId>) -> Option<BlockId> {
    matches.iter().rfind(|&&block| Some(block) < selected).or(matches.last()).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_click_replaces_a_clicked_name_but_not_a_typed_search() {
        let (typed, clicked) = (Needle::Text("add".into()), Needle::Name("%i".into()));
        assert_eq!(needle_after_click(None, Some("%i".into())), Some(clicked.clone()));
        assert_eq!(needle_after_click(Some(&clicked), Some("%j".into())), Some(Needle::Name("%j".into())));
        assert_eq!(needle_after_click(Some(&clicked), None), None);
        assert_eq!(needle_after_click(Some(&typed), Some("%i".into())), Some(typed.clone()));
        assert_eq!(needle_after_click(Some(&typed), None), Some(typed));
    }

    #[test]
    fn going_through_the_matches_wraps_round() {
        let matches = [2, 5, 9].map(BlockId::new);
        for (selected, previous, next) in [(None, 9, 2), (Some(2), 9, 5), (Some(6), 5, 9), (Some(9), 5, 2)] {
            let selected = selected.map(BlockId::new);
            assert_eq!(previous_match(&matches, selected), Some(BlockId::new(previous)));
            assert_eq!(next_match(&matches, selected), Some(BlockId::new(next)));
        }
        assert_eq!((previous_match(&[], None), next_match(&[], None)), (None, None));
    }
}
