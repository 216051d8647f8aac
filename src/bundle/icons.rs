//! The extension's icon in each size that the bundle carries.

pub(super) struct Icon {
    pub pixels: u16,
    pub png: &'static [u8],
}

impl Icon {
    /// The path is the same in the repository and in the bundle, so one manifest is valid in both.
    pub fn path(&self) -> String {
        format!("icons/icon-{}.png", self.pixels)
    }
}

pub(super) const LARGEST: Icon = Icon { pixels: 512, png: include_bytes!("../../icons/icon-512.png") };

pub(super) const ALL: &[Icon] = &[
    Icon { pixels: 32, png: include_bytes!("../../icons/icon-32.png") },
    Icon { pixels: 64, png: include_bytes!("../../icons/icon-64.png") },
    Icon { pixels: 128, png: include_bytes!("../../icons/icon-128.png") },
    Icon { pixels: 256, png: include_bytes!("../../icons/icon-256.png") },
    LARGEST,
];
