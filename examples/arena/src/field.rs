//! Places on the playing field.

pub const WIDTH: f32 = 120.0;
pub const HEIGHT: f32 = 90.0;

/// A place on the field. `y` grows downwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub const CENTRE: Self = Self { x: WIDTH / 2.0, y: HEIGHT / 2.0 };

    pub fn distance(self, other: Self) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    /// This place moved by an offset, but kept on the field.
    pub fn moved(self, dx: f32, dy: f32) -> Self {
        Self { x: (self.x + dx).clamp(0.0, WIDTH), y: (self.y + dy).clamp(0.0, HEIGHT) }
    }

    /// This place moved towards `target` by at most `step`.
    pub fn towards(self, target: Self, step: f32) -> Self {
        let distance = self.distance(target);
        if distance <= step {
            return target;
        }
        self.moved((target.x - self.x) * step / distance, (target.y - self.y) * step / distance)
    }
}
