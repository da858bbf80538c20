//! The text as it was read, and the chosen region of it.

use std::rc::Rc;

use crate::read::{self, Reading};
use crate::scop::Scop;
use crate::session::{Depends, Failure, Origin, Result, Session};
use crate::source::Severity;

impl Session {
    /// What came of reading the text, errors included.
    pub fn reading(&mut self) -> Rc<Reading> {
        self.memo(Depends::Text, |session| Ok(read::read(&session.input().text))).unwrap_or_default()
    }

    /// The reading, or its first error.
    pub fn sound_reading(&mut self) -> Result<Rc<Reading>> {
        let reading = self.reading();
        match reading.diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error) {
            Some(error) => Err(Failure::Located(Origin::Text, error.clone())),
            None => Ok(reading),
        }
    }

    /// The chosen region, with the schedule that the text gives it.
    pub fn scop(&mut self) -> Result<Rc<Scop>> {
        self.memo(Depends::Region, |session| {
            let (reading, region) = (session.sound_reading()?, session.input().region);
            reading.scops.get(region).cloned().ok_or_else(|| {
                Failure::Refused(match reading.scops.len() {
                    0 => "the text holds no polyhedral program".to_owned(),
                    count => format!("there is no region {region}: the text has {count}, numbered from 0"),
                })
            })
        })
    }
}
