//! The real time and a fresh seed, which `eval`, `repl` and `mcp` give to each run that could read them.

use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use noexec::{Error, Options, Profile, Session};

use crate::args::Settings;

pub struct World {
    options: Options,
    /// The system's, unless `--now` stops the clock.
    zone: Option<TimeZone>,
    needs_seed: bool,
}

impl World {
    /// It reads the time zone from a file, so it comes before confinement.
    pub fn new(settings: &Settings) -> Self {
        let is_read = settings.language.profile >= Profile::Full;
        World {
            options: settings.options(),
            zone: (is_read && settings.now.is_none()).then(TimeZone::system),
            needs_seed: is_read && settings.seed.is_none(),
        }
    }

    #[cfg(feature = "mcp")]
    pub fn with_entry(self, entry: &str) -> Self {
        World { options: self.options.entry(entry), ..self }
    }

    /// Sets a session's clock for a cell that starts now.
    pub fn wind_clock(&self, session: &mut Session) -> Result<(), Error> {
        self.now().map_or(Ok(()), |now| session.set_now(&now))
    }

    fn now(&self) -> Option<String> {
        self.zone.as_ref().map(|zone| {
            let now = Timestamp::now();
            format!("{:.6}", now.display_with_offset(zone.to_offset(now)))
        })
    }

    /// The flags' options, for a run that starts now.
    pub fn options(&self) -> Options {
        let now = self.now();
        let seed = self.needs_seed.then(|| (RandomState::new().hash_one(()) >> 1).cast_signed());
        seed.into_iter().fold(now.into_iter().fold(self.options.clone(), Options::now), Options::seed)
    }
}
