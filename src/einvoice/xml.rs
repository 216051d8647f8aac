//! Parses XML into a tree of bounded size. Namespace prefixes are dropped, because every sender chooses its own.

use std::io::Read;
use std::sync::LazyLock;

use quick_xml::encoding::DecodingReader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesRef, BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::error::unreadable;
use crate::books::text;
use crate::error::{Error, Result};

/// Invoices reach about ten levels, and signed ones twenty.
const MAX_DEPTH: usize = 64;
/// This is about as many as 20 MiB of real invoice lines hold.
const MAX_NODES: usize = 500_000;
const MAX_CHILDREN: usize = 20_000;
/// Decoding can triple a file's size.
const MAX_DECODED_MIB: u64 = 24;
const MAX_TEXT_LENGTH: usize = 2000;

#[derive(Default)]
pub struct Element {
    name: Box<str>,
    attributes: Box<[(Box<str>, Box<str>)]>,
    text: String,
    children: Vec<Element>,
}

impl Element {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is(&self, name: &str) -> bool {
        self.name() == name
    }

    pub fn children(&self) -> &[Self] {
        &self.children
    }

    /// Returns the elements in file order. The path `A/B|C` means every `B` or `C` in every `A`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |parents, names| {
            let children = parents.into_iter().flat_map(Self::children);
            children.filter(|child| names.split('|').any(|name| child.is(name))).collect()
        })
    }

    pub fn find(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    /// Returns an empty element in place of a missing one, so that everything within it is missing too.
    pub fn find_or_empty(&self, path: &str) -> &Self {
        static MISSING: LazyLock<Element> = LazyLock::new(Element::default);
        self.find(path).unwrap_or(&MISSING)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| &**key == name).map(|(_, value)| value.trim())
    }

    /// This text is neither shortened nor cleaned, so it is only for further parsing.
    pub fn raw_text(&self) -> &str {
        self.text.trim()
    }

    pub fn own_text(&self) -> Option<String> {
        cleaned(self.raw_text())
    }

    /// The first text at `path` that is not blank.
    pub fn text(&self, path: &str) -> Option<String> {
        self.all(path).into_iter().find_map(Self::own_text)
    }

    /// All texts at `path`, each on a line of its own.
    pub fn paragraphs(&self, path: &str) -> Option<String> {
        cleaned(&self.all(path).into_iter().map(Self::raw_text).collect::<Vec<_>>().join("\n"))
    }

    pub fn code(&self, path: &str) -> Option<String> {
        self.text(path).map(|code| code.to_uppercase())
    }
}

pub fn cleaned(raw: &str) -> Option<String> {
    let visible = text::strip_hidden(&text::truncate(raw.trim(), MAX_TEXT_LENGTH));
    let trimmed = visible.trim();
    if trimmed.is_empty() { None } else { Some(trimmed.to_owned()) }
}

pub fn parse(content: &[u8]) -> Result<Element> {
    let mut reader = Reader::from_reader(DecodingReader::new(content).take(MAX_DECODED_MIB << 20));
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree::default();
    let mut buffer = Vec::new();
    // A byte order mark overrules the declared encoding, because an editor that adds one leaves the declaration as it
    // was.
    let mut may_declare = !content.starts_with("\u{feff}".as_bytes());
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(unreadable(&format!("its XML holds more than {MAX_DECODED_MIB} MiB of text")));
        }
        match event.map_err(malformed)? {
            // The decoder panics if told of an encoding later on.
            Event::Decl(declaration) if may_declare && declaration.encoding().is_some() => {
                let unknown = || unreadable("its XML declares an unknown encoding");
                // Real UTF-16 is known from its first bytes. .NET declares it on UTF-8 too.
                reader.get_mut().get_mut().set_encoding(declaration.encoder().ok_or_else(unknown)?.output_encoding());
            }
            Event::DocType(_) => {
                return Err(unreadable(
                    "its XML has a DOCTYPE, which no e-invoice has, and whose entities could fetch files or fill the \
                     memory",
                ));
            }
            Event::Start(tag) => tree.open(&tag)?,
            Event::End(_) => {
                if let Some(root) = tree.close()? {
                    return Ok(root);
                }
            }
            Event::Text(text) => tree.write(&text.xml10_content()),
            Event::CData(text) => tree.write(&text.xml10_content()),
            Event::GeneralRef(reference) => tree.write(&resolved(&reference)?),
            Event::Eof => return Err(unreadable("its XML ends too early")),
            Event::Decl(_) | Event::Empty(_) | Event::Comment(_) | Event::PI(_) => {}
        }
        may_declare = false;
    }
}

#[derive(Default)]
struct Tree {
    open: Vec<Element>,
    nodes: usize,
}

impl Tree {
    fn open(&mut self, tag: &BytesStart) -> Result<()> {
        if self.open.len() == MAX_DEPTH {
            return Err(unreadable(&format!("its XML is nested more than {MAX_DEPTH} levels deep")));
        }
        self.count_node()?;
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            self.count_node()?;
            let attribute = attribute.map_err(malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            attributes.push((attribute.key.local_name().into_inner().into(), value.into()));
        }
        let name = tag.local_name().into_inner().into();
        self.open.push(Element { name, attributes: attributes.into(), ..Element::default() });
        Ok(())
    }

    fn count_node(&mut self) -> Result<()> {
        self.nodes += 1;
        if self.nodes > MAX_NODES {
            return Err(unreadable(&format!("its XML has more than {MAX_NODES} elements and attributes")));
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut().filter(|element| element.children.is_empty()) {
            element.text.push_str(text);
        }
    }

    /// Returns the root once that closes.
    fn close(&mut self) -> Result<Option<Element>> {
        let Some(mut element) = self.open.pop() else { return Ok(None) };
        element.children.shrink_to_fit();
        let Some(parent) = self.open.last_mut() else { return Ok(Some(element)) };
        if parent.children.len() == MAX_CHILDREN {
            return Err(unreadable(&format!("its XML has more than {MAX_CHILDREN} lines or other entries in a row")));
        }
        parent.children.push(element);
        Ok(None)
    }
}

fn resolved(reference: &BytesRef) -> Result<String> {
    let character = reference.resolve_char_ref().map_err(malformed)?.map(String::from);
    let known = character.or_else(|| resolve_xml_entity(reference).map(String::from));
    known.ok_or_else(|| unreadable("its XML uses an entity that XML does not define"))
}

fn malformed(cause: impl Into<quick_xml::Error>) -> Error {
    let cause = cause.into();
    let reason = match cause {
        quick_xml::Error::Io(_) | quick_xml::Error::Encoding(_) => {
            "its text is not in the encoding that it declares, which is UTF-8 if it declares none"
        }
        _ => "its XML is damaged",
    };
    unreadable(reason).with_detail(text::truncate(&cause.to_string(), 200))
}
