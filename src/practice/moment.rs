//! Instants, Berlin days and the company's clock.

use std::hash::{Hash, Hasher};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

static BERLIN: TimeZone = jiff::tz::get!("Europe/Berlin");

/// This is the start of the year 3000. Anything later is taken for milliseconds or a typo.
const MAX_SECONDS: i64 = 32_503_680_000;

/// An instant in Unix seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment(i64);

impl Moment {
    pub fn wall_clock() -> Self {
        Self(Timestamp::now().as_second())
    }

    pub fn at(day: Date, hour: i8, minute: i8) -> Self {
        let instant = BERLIN.to_timestamp(day.at(hour, minute, 0, 0));
        Self(instant.map_or(MAX_SECONDS, Timestamp::as_second))
    }

    pub fn midnight(day: Date) -> Self {
        Self::at(day, 0, 0)
    }

    pub fn noon(day: Date) -> Self {
        Self::at(day, 12, 0)
    }

    pub fn from_seconds(seconds: i64) -> Option<Self> {
        (0..MAX_SECONDS).contains(&seconds).then_some(Self(seconds))
    }

    /// Reads Unix seconds, `dd.mm.yyyy`, `yyyy-mm-dd` or RFC 3339.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(seconds) = text.parse() {
            return Self::from_seconds(seconds);
        }
        if let Ok(instant) = text.parse::<Timestamp>() {
            return Self::from_seconds(instant.as_second());
        }
        let day = Date::strptime("%d.%m.%Y", text).or_else(|_| text.parse()).ok()?;
        Self::from_seconds(Self::midnight(day).0)
    }

    pub fn seconds(self) -> i64 {
        self.0
    }

    pub fn day(self) -> Date {
        self.in_berlin().date()
    }

    pub fn iso(self) -> String {
        self.in_berlin().strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
    }

    fn in_berlin(self) -> ZonedDateTime {
        Timestamp::from_second(self.0).unwrap_or_default().to_zoned_datetime(BERLIN.clone())
    }
}

pub fn days_after(day: Date, days: i64) -> Date {
    day.saturating_add(jiff::SignedDuration::from_hours(24 * days))
}

/// The time that changes are stamped with.
#[derive(Default)]
pub struct Clock {
    now: Moment,
    follows_wall_clock: bool,
}

impl Clock {
    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn set(&mut self, now: Moment) {
        self.now = now;
    }

    /// If `today` is the real day, the clock follows real time from now on. For any other day it stays reproducible.
    pub fn resume_on(&mut self, today: Date) {
        self.follows_wall_clock = Moment::wall_clock().day() == today;
        self.now = self.now.max(Moment::at(today, 9, 0));
    }

    pub fn move_to(&mut self, today: Date) {
        if self.now.day() != today {
            self.now = Moment::midnight(today);
        }
        self.resume_on(today);
    }

    /// Moves on by at least a second, so that every change gets a later stamp than the last.
    pub fn tick(&mut self) {
        self.now.0 += 1;
        if self.follows_wall_clock {
            self.now = self.now.max(Moment::wall_clock());
        }
    }
}

/// The passing of time changes no record, so the clock stays out of the company's fingerprint.
impl Hash for Clock {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}
