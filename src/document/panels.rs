//! Which view lies in which panel. The style sheet turns the panels into columns or tabs, by the element's width.

use itertools::Itertools;

use crate::views::ViewName;

/// A place on the page's grid. Its name is its class in the style sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Place {
    Source,
    Main,
    Upper,
    Lower,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Panel {
    pub place: Place,
    /// These share the panel as tabs. There is at least one.
    pub views: Vec<ViewName>,
}

/// Returns the views that the input has and the host allows, in the host's order. A host that names none allows all.
pub(crate) fn shown_views(allowed: &[ViewName], available: &[ViewName]) -> Vec<ViewName> {
    let allowed = if allowed.is_empty() { ViewName::ALL } else { allowed };
    allowed.iter().copied().filter(|view| *view == ViewName::Source || available.contains(view)).collect()
}

/// Puts the source and the schedule on the left, the `stage` in the middle, and all the others on the right. A compact
/// figure has room for only one picture at a time.
pub(crate) fn panels(views: &[ViewName], stage: Option<ViewName>, is_compact: bool) -> Vec<Panel> {
    let place = |&view: &ViewName| match view {
        ViewName::Source => Place::Source,
        _ if is_compact || Some(view) == stage => Place::Main,
        ViewName::Schedule => Place::Upper,
        _ => Place::Lower,
    };
    let panels =
        views.iter().copied().into_group_map_by(place).into_iter().map(|(place, views)| Panel { place, views });
    panels.sorted_by_key(|panel| panel.place).collect()
}

/// Returns the first of the `wishes` that is shown, or else the first picture.
pub(crate) fn stage(views: &[ViewName], wishes: [Option<ViewName>; 2]) -> Option<ViewName> {
    let wished = wishes.into_iter().flatten().filter(|view| views.contains(view));
    wished.chain(views.iter().copied()).find(|view| *view != ViewName::Source)
}

#[cfg(test)]
mod tests {
    use ViewName::{Cache, Cfg, Code, Dependences, Domain, Memory, Schedule, Source};

    use super::*;

    fn layout(views: &[ViewName], is_compact: bool) -> Vec<(Place, Vec<ViewName>)> {
        panels(views, stage(views, [None; 2]), is_compact).into_iter().map(|panel| (panel.place, panel.views)).collect()
    }

    #[test]
    fn the_first_picture_gets_the_middle_and_the_rest_share_the_side() {
        let expected = [
            (Place::Source, vec![Source]),
            (Place::Main, vec![Domain]),
            (Place::Upper, vec![Schedule]),
            (Place::Lower, vec![Cfg, Dependences, Memory, Code, Cache]),
        ];
        assert_eq!(layout(ViewName::ALL, false), expected);
        assert_eq!(layout(&[Schedule, Domain], false), [(Place::Main, vec![Schedule]), (Place::Lower, vec![Domain])]);
    }

    #[test]
    fn the_stage_goes_to_the_first_wish_that_exists() {
        assert_eq!(stage(&[Source, Domain, Cfg], [Some(Cache), Some(Cfg)]), Some(Cfg));
        assert_eq!(stage(&[Source, Domain, Cfg], [Some(Source), None]), Some(Domain));
    }

    #[test]
    fn a_compact_figure_makes_tabs_of_its_pictures() {
        assert_eq!(
            layout(&[Domain, Source, Cfg], true),
            [(Place::Source, vec![Source]), (Place::Main, vec![Domain, Cfg])]
        );
    }

    #[test]
    fn only_views_that_exist_and_are_allowed_are_shown() {
        assert_eq!(shown_views(&[], &[Cfg]), [Source, Cfg]);
        assert_eq!(shown_views(&[Memory, Cache, Domain], &[Domain, Cfg, Memory]), [Memory, Domain]);
    }
}
