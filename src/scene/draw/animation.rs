//! Writes a series of scenes as one SVG document that plays them in a loop.
//!
//! Most shapes stay the same from one frame to the next. So each frame is written as SVG, and a tag that the frame
//! before also had is not stored again: its span of frames is extended instead. The frames `a b`, `a c` become `a` for
//! frames 0 and 1, `b` for frame 0 and `c` for frame 1.

use rustc_hash::FxHashMap;

use super::{Theme, svg};
use crate::scene::Scene;

#[derive(Default)]
pub(crate) struct Animation {
    /// The opening `<svg>` tag.
    opening: String,
    /// The elements of all frames, in the order in which they are painted.
    elements: Vec<Element>,
    frames: usize,
}

/// An SVG tag that is visible in the frames `first..end`.
struct Element {
    tag: String,
    first: usize,
    end: usize,
}

impl Animation {
    /// Appends a frame. All scenes of an animation must have the same size.
    pub fn add_frame(&mut self, scene: &Scene, theme: Theme) {
        let (frame, picture) = (self.frames, svg(scene, theme));
        let mut tags = picture.lines().filter(|line| *line != "</svg>");
        self.opening = tags.next().unwrap_or_default().to_owned();
        let tags = Vec::from_iter(tags);
        let places = self.continued_elements(&tags);
        let mut earlier = std::mem::take(&mut self.elements).into_iter().enumerate().peekable();
        for (tag, place) in tags.into_iter().zip(places) {
            let Some(place) = place else {
                self.elements.push(Element { tag: tag.to_owned(), first: frame, end: frame + 1 });
                continue;
            };
            while let Some((index, element)) = earlier.next_if(|(index, _)| *index <= place) {
                self.elements.push(Element { end: element.end + usize::from(index == place), ..element });
            }
        }
        self.elements.extend(earlier.map(|(_, element)| element));
        self.frames += 1;
    }

    /// Returns, for each tag of a new frame, the index of the element of the previous frame that it continues, if there
    /// is one. The indices ascend, so that the order of painting is right in both frames.
    fn continued_elements(&self, tags: &[&str]) -> Vec<Option<usize>> {
        let mut visible: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (place, element) in self.elements.iter().enumerate().filter(|(_, element)| element.end == self.frames) {
            visible.entry(&element.tag).or_default().push(place);
        }
        let mut next = 0;
        let kept = |tag: &&str| {
            let places = visible.get(tag)?;
            let place = *places.get(places.partition_point(|&place| place < next))?;
            next = place + 1;
            Some(place)
        };
        tags.iter().map(kept).collect()
    }

    /// Returns the size of the tags so far, which is most of the size of the document.
    pub fn bytes(&self) -> usize {
        self.elements.iter().map(|element| element.tag.len()).sum()
    }

    /// Returns the document. A viewer that cannot play animations shows its first frame.
    pub fn svg(&self, frame_milliseconds: usize) -> String {
        let mut document = format!("{}\n", self.opening);
        for group in self.elements.chunk_by(|a, b| (a.first, a.end) == (b.first, b.end)) {
            let (first, end) = (group[0].first, group[0].end);
            let tags = String::from_iter(group.iter().flat_map(|element| [&element.tag, "\n"]));
            if (first, end) == (0, self.frames) {
                document += &tags;
                continue;
            }
            let changes = [(0, "hidden", first > 0), (first, "visible", true), (end, "hidden", end < self.frames)];
            let (times, values): (Vec<String>, Vec<&str>) = changes
                .into_iter()
                .filter(|(_, _, happens)| *happens)
                .map(|(frame, value, _)| (format!("0.{:06}", frame as u64 * 1_000_000 / self.frames as u64), value))
                .unzip();
            document += &format!(
                "<g visibility=\"{}\"><animate attributeName=\"visibility\" calcMode=\"discrete\" values=\"{}\" \
                 keyTimes=\"{}\" dur=\"{}ms\" repeatCount=\"indefinite\"/>\n{tags}</g>\n",
                values[0],
                values.join(";"),
                times.join(";"),
                self.frames * frame_milliseconds
            );
        }
        document + "</svg>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Anchor, Frame, Role};

    #[test]
    fn each_frame_shows_its_own_shapes_in_their_order_and_what_stays_is_written_once() {
        let mut rng = fastrand::Rng::with_seed(8);
        let mut scene = || {
            let mut scene = Scene::new(&Frame { width: 90.0, height: 90.0, ..Frame::default() });
            let changing = Vec::from_iter((0..rng.usize(..9)).map(|_| rng.u8(..5).to_string()));
            for text in ["always".to_owned()].into_iter().chain(changing) {
                scene.text((40.0, 40.0), text, 12.0, Anchor::Start, Role::Text);
            }
            scene
        };
        let (scenes, mut animation) = (Vec::from_iter((0..40).map(|_| scene())), Animation::default());
        scenes.iter().for_each(|scene| animation.add_frame(scene, Theme::Light));
        for (frame, scene) in scenes.iter().enumerate() {
            let visible = animation.elements.iter().filter(|element| (element.first..element.end).contains(&frame));
            let tags = String::from_iter(visible.flat_map(|element| [&element.tag, "\n"]));
            assert_eq!(format!("{}\n{tags}</svg>", animation.opening), svg(scene, Theme::Light).trim_end());
        }
        assert_eq!(animation.svg(250).matches("always").count(), 1);
    }
}
