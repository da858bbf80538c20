//! What the view's toolbar offers, and how using a control changes the settings.

use serde::{Deserialize, Serialize};

use super::settings::{Arrangement, Coordinates, DomainSettings, Nest};
use crate::analysis::domain_notes::Slice;

/// If more dimensions than this could be sliced, their controls go into the menu.
const MOST_SLICES_IN_BAR: usize = 2;

/// The options for the present input, and the ones that are in force. These may differ from the settings, which can
/// leave a choice to the view or name something that no longer exists.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Choices {
    pub dimensions: Vec<DimensionChoice>,
    pub axes: Vec<String>,
    /// The axes that the switch to 3-D would choose, if some statement has three dimensions.
    pub axes_in_3d: Option<Vec<String>>,
    pub slices: Vec<Slice>,
    /// This is `None` if there is only one statement to arrange.
    pub arrangement: Option<Arrangement>,
    /// This is `None` if the loops are simply the iterators.
    pub coordinates: Option<Coordinates>,
    pub has_schedule: bool,
    pub is_transformed: bool,
    /// There are none if the program is one nest.
    pub nests: Vec<NestChoice>,
    /// The position of the nest that is shown, or `None` if all are.
    pub nest: Option<usize>,
    /// Set if the selected node of the schedule tree hides some instances.
    pub only_below: Option<SelectedNode>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SelectedNode {
    /// The name of its outermost loop, if it has loops.
    pub first_loop: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct NestChoice {
    pub statements: Vec<String>,
    /// The statements as C, one on each line.
    pub text: String,
}

impl NestChoice {
    pub fn label(&self) -> String {
        match &self.statements[..] {
            [first, _, _, _, ..] => format!("{first} +{}", self.statements.len() - 1),
            few => few.join(" "),
        }
    }
}

/// A dimension that can be an axis or be sliced, with the range of its slider.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct DimensionChoice {
    pub name: String,
    pub first: i64,
    pub last: i64,
    pub is_tile: bool,
}

/// The dimensions that are no axis, by where their controls go.
pub(crate) struct SliceControls<'a> {
    pub in_bar: Vec<&'a DimensionChoice>,
    pub in_menu: Vec<&'a DimensionChoice>,
}

impl Choices {
    pub fn is_3d(&self) -> bool {
        self.axes.len() == 3
    }

    /// Returns the axes after the 3-D switch is pressed, or `None` if there is no such switch.
    pub fn axes_after_3d_switch(&self) -> Option<Vec<String>> {
        let in_3d = self.axes_in_3d.as_ref()?;
        Some(if self.is_3d() { self.axes[..2].to_vec() } else { in_3d.clone() })
    }

    /// Returns the axes after the dimension `name` is chosen for axis `k`. If it was on another axis, the two swap.
    pub fn axes_with(&self, k: usize, name: &str) -> Vec<String> {
        let mut axes = self.axes.clone();
        match axes.iter().position(|axis| axis == name) {
            Some(other) => axes.swap(k, other),
            None => axes[k] = name.to_owned(),
        }
        axes
    }

    /// Tells whether the slices are so many that they share one menu and one chip.
    pub fn has_many_slices(&self) -> bool {
        self.slices.len() > MOST_SLICES_IN_BAR
    }

    /// A dimension that is sliced has its control in the bar, or in a menu there if they are many. Tile loops are seldom
    /// sliced, and would otherwise crowd out the rest.
    pub fn slice_controls(&self) -> SliceControls<'_> {
        let others = Vec::from_iter(self.dimensions.iter().filter(|dimension| !self.axes.contains(&dimension.name)));
        let are_few = others.len() <= MOST_SLICES_IN_BAR;
        let (in_bar, in_menu) = others
            .into_iter()
            .partition(|dimension| self.held_at(dimension).is_some() || (are_few && !dimension.is_tile));
        SliceControls { in_bar, in_menu }
    }

    fn held_at(&self, dimension: &DimensionChoice) -> Option<i64> {
        self.slices.iter().find(|slice| slice.dimension == dimension.name).map(|slice| slice.value)
    }

    /// Returns the position of a dimension's slider, or `None` if the dimension is not sliced. The settings are ahead of
    /// the worker's answer during a drag, so they win unless their value is out of range.
    pub fn slider_value(&self, dimension: &DimensionChoice, settings: &DomainSettings) -> Option<i64> {
        let in_force = self.held_at(dimension)?;
        let chosen = settings.slices.get(&dimension.name).copied();
        Some(chosen.filter(|value| (dimension.first..=dimension.last).contains(value)).unwrap_or(in_force))
    }

    /// Holds a dimension at a value or, given `None`, projects it away again.
    pub fn set_slice(&self, settings: &mut DomainSettings, name: &str, value: Option<i64>) {
        self.pin(settings);
        match value {
            Some(value) => _ = settings.slices.insert(name.to_owned(), value),
            None => _ = settings.slices.remove(name),
        }
    }

    /// Writes what the view has chosen into the settings, so that changing one thing does not make it choose the rest anew.
    pub fn pin(&self, settings: &mut DomainSettings) {
        if settings.axes.is_empty() {
            settings.slices = self.slices.iter().map(|slice| (slice.dimension.clone(), slice.value)).collect();
        }
        settings.axes.clone_from(&self.axes);
        if let Some(nest) = self.nest {
            settings.nest = Some(Nest::Of(self.nests[nest].statements[0].clone()));
        }
    }

    /// Shows the nest at `position`, or all nests, on axes of the view's choosing.
    pub fn show_nest(&self, settings: &mut DomainSettings, position: Option<usize>) {
        settings.nest =
            Some(position.map_or(Nest::All, |position| Nest::Of(self.nests[position].statements[0].clone())));
        (settings.axes, settings.slices, settings.arrangement) = Default::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The axes are `j` and `i`. A further dimension is a tile loop if its name is in capitals.
    fn choices(others: &[&str]) -> Choices {
        let dimension = |&name: &&str| DimensionChoice {
            name: name.into(),
            first: 0,
            last: 9,
            is_tile: name == name.to_uppercase(),
        };
        let dimensions = ["i", "j"].iter().chain(others).map(dimension).collect();
        Choices { dimensions, axes: vec!["j".into(), "i".into()], ..Choices::default() }
    }

    fn names(dimensions: &[&DimensionChoice]) -> String {
        dimensions.iter().map(|dimension| dimension.name.as_str()).collect()
    }

    #[test]
    fn choosing_the_dimension_of_another_axis_swaps_the_two() {
        assert_eq!(choices(&["k"]).axes_with(0, "i"), ["i", "j"]);
        assert_eq!(choices(&["k"]).axes_with(0, "k"), ["k", "i"]);
        assert_eq!(choices(&["k"]).axes_with(0, "j"), ["j", "i"]);
    }

    #[test]
    fn the_3d_switch_adds_and_removes_the_third_axis() {
        assert_eq!(choices(&[]).axes_after_3d_switch(), None);
        let mut choices = Choices { axes_in_3d: Some(["j", "i", "k"].map(String::from).into()), ..choices(&["k"]) };
        choices.axes = choices.axes_after_3d_switch().unwrap();
        assert_eq!(choices.axes, ["j", "i", "k"]);
        assert_eq!(choices.axes_after_3d_switch().unwrap(), ["j", "i"]);
    }

    #[test]
    fn tile_loops_and_crowds_go_into_the_menu_unless_they_are_sliced() {
        let split = |choices: &Choices| {
            let controls = choices.slice_controls();
            [names(&controls.in_bar), names(&controls.in_menu)]
        };
        assert_eq!(split(&choices(&["k", "T"])), ["k", "T"]);
        let mut crowd = choices(&["k", "l", "T"]);
        assert_eq!(split(&crowd), ["", "klT"]);
        crowd.slices.push(Slice { dimension: "T".into(), value: 1 });
        assert_eq!(split(&crowd), ["T", "kl"]);
    }

    #[test]
    fn a_slider_follows_the_settings_within_its_range_and_slicing_pins_the_axes() {
        let (mut choices, mut settings) = (choices(&["k"]), DomainSettings::default());
        choices.set_slice(&mut settings, "k", Some(7));
        assert_eq!(settings.axes, ["j", "i"]);
        assert_eq!(choices.slider_value(&choices.dimensions[2], &settings), None);
        choices.slices.push(Slice { dimension: "k".into(), value: 3 });
        assert_eq!(choices.slider_value(&choices.dimensions[2], &settings), Some(7));
        choices.set_slice(&mut settings, "k", Some(70));
        assert_eq!(choices.slider_value(&choices.dimensions[2], &settings), Some(3));
        choices.set_slice(&mut settings, "k", None);
        assert!(settings.slices.is_empty());
    }
}
