//! Several optional texts in one allocation, since the allocator adds more to a short text than its length.

#[derive(Debug, Clone, PartialEq)]
pub struct PackedTexts<const COUNT: usize> {
    all: Box<str>,
    ends: [u32; COUNT],
}

impl<const COUNT: usize> PackedTexts<COUNT> {
    /// An empty text comes back as `None`.
    pub fn of(texts: [Option<&str>; COUNT]) -> Self {
        let (texts, mut end) = (texts.map(Option::unwrap_or_default), 0);
        let ends = texts.map(|text| {
            end += u32::try_from(text.len()).expect("no reply is that long");
            end
        });
        Self { all: texts.concat().into(), ends }
    }

    pub fn unpack(&self) -> [Option<String>; COUNT] {
        let mut start = 0;
        self.ends.map(|end| {
            let text = &self.all[std::mem::replace(&mut start, end as usize)..end as usize];
            (!text.is_empty()).then(|| text.to_owned())
        })
    }

    pub fn bytes(&self) -> usize {
        self.all.len()
    }
}
