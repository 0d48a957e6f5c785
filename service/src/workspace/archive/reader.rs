//! Checks a whole file, one row at a time, and shelves its rows in batches. It goes by the JSON
//! alone, so a file that an editor has indented, sorted or saved as UTF-16 reads the same.

use std::cell::Cell;
use std::collections::HashMap;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

use carryover_kernel::archive::{Row, Table};
use carryover_kernel::text::quoted;
use carryover_kernel::{Refusal, Result, Text};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::shelf::{Extent, Shelf};
use super::{FORMAT, Settings, VERSION, tables};

const BATCH_BYTES: usize = 1024 * 1024;
const LARGEST_ROW: usize = 32 * 1024 * 1024;

pub struct Contents {
    pub settings: Settings,
    /// By table. Each is a JSON list of rows.
    pub batches: HashMap<&'static str, Vec<Extent>>,
    pub rows: usize,
}

pub fn read(file: impl Read, shelf: &mut Shelf) -> Result<Contents> {
    let mut text = BufReader::new(
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file),
    );
    match text.fill_buf().map_err(Refusal::internal)? {
        [] => return Err(unusable("is empty")),
        [0x1f, 0x8b, ..] | [b'P', b'K', 3, 4, ..] => {
            return Err(unusable("is compressed; unpack it first"));
        }
        _ => {}
    }
    let allowance = Cell::new(LARGEST_ROW);
    let mut reading = Reading {
        shelf,
        allowance: &allowance,
        header: Row::new(),
        batches: HashMap::new(),
        rows: 0,
        fault: None,
    };
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Rationed {
        text,
        allowance: &allowance,
    }));
    let parsed = json.deserialize_map(Whole(&mut reading)).and_then(|()| json.end());
    reading.verdict(parsed)
}

pub fn unusable(problem: impl fmt::Display) -> Refusal {
    Refusal::unreadable(format!("The file {problem}. Nothing was imported."))
        .at("file", problem.to_string())
}

struct Reading<'a> {
    shelf: &'a mut Shelf,
    allowance: &'a Cell<usize>,
    header: Row,
    batches: HashMap<&'static str, Vec<Extent>>,
    rows: usize,
    /// The first. It is told only at the end, since the version may come later and explain it.
    fault: Option<Refusal>,
}

impl Reading<'_> {
    fn verdict(self, parsed: serde_json::Result<()>) -> Result<Contents> {
        let field = |name: &str| self.header.get(name).map_or("null", |value| value.get());
        let is_ours =
            serde_json::from_str::<String>(field("format")).is_ok_and(|format| format == FORMAT);
        let version =
            serde_json::from_str::<u32>(field("version")).ok().filter(|version| *version > 0);
        let problem = match (parsed, version) {
            (_, Some(newer)) if is_ours && newer > VERSION => {
                format!(
                    "has format version {newer}, and this server reads up to {VERSION}; upgrade the server"
                )
            }
            (Err(error), _) if error.is_eof() => {
                "stops short, as a download does that is cut off; export it again".into()
            }
            (Err(error), _) if error.is_io() => "has a record of over 32 MB".into(),
            (Err(error), _) if error.is_syntax() => format!("is not valid JSON: {error}"),
            _ if !is_ours => "is not the export of a Carryover workspace".into(),
            (Err(error), _) => format!("is not laid out as an export is: {error}"),
            (Ok(()), None) => "has no format version".into(),
            (Ok(()), Some(_)) => {
                let settings = serde_json::from_str(field("workspace"));
                return self.contents(settings);
            }
        };
        Err(unusable(problem))
    }

    fn contents(self, settings: serde_json::Result<Settings>) -> Result<Contents> {
        self.fault.map_or(Ok(()), Err)?;
        let mut required = tables().filter(|table| !table.is_optional);
        if let Some(missing) = required.find(|table| !self.batches.contains_key(table.name)) {
            return Err(unusable(format!("lacks the table {}", missing.name)));
        }
        let settings = settings.map_err(|_| unusable("lacks the workspace's name and settings"))?;
        Text::<60>::new(&settings.name)
            .map_err(|problem| unusable(format!("has a workspace whose name {problem}")))?;
        Ok(Contents { settings, batches: self.batches, rows: self.rows })
    }

    fn note(&mut self, outcome: Result<()>) {
        self.fault = self.fault.take().or(outcome.err());
    }

    fn shelve(&mut self, table: &Table, batch: &mut String) {
        if !batch.is_empty() && self.fault.is_none() {
            batch.push(']');
            let place = self.shelf.put(batch);
            let shelved =
                place.map(|place| self.batches.entry(table.name).or_default().push(place));
            self.note(shelved);
        }
        *batch = String::new();
    }
}

/// Fails once more than the allowance is read, so that no one value can fill the memory.
struct Rationed<'a, R> {
    text: R,
    allowance: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        let left = self.allowance.get().checked_sub(count).ok_or(io::ErrorKind::FileTooLarge)?;
        self.allowance.set(left);
        Ok(count)
    }
}

struct Whole<'r, 'a>(&'r mut Reading<'a>);
struct Tables<'r, 'a>(&'r mut Reading<'a>);
/// With no table, they are passed over.
struct Rows<'r, 'a>(&'r mut Reading<'a>, Option<&'static Table>);

impl<'de> Visitor<'de> for Whole<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            match name.as_str() {
                "tables" => map.next_value_seed(Tables(self.0))?,
                "format" | "version" | "workspace" => {
                    drop(self.0.header.insert(name, map.next_value::<Box<RawValue>>()?))
                }
                _ => map.next_value::<IgnoredAny>().map(drop)?,
            }
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Tables<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of tables")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(name) = map.next_key::<String>()? {
            let table = tables().find(|table| table.name == name);
            match table {
                Some(table) => drop(self.0.batches.entry(table.name).or_default()),
                None => {
                    self.0.note(Err(unusable(format!("has the unknown table {}", quoted(&name)))))
                }
            }
            map.next_value_seed(Rows(self.0, table))?;
        }
        Ok(())
    }
}

impl<'de> Visitor<'de> for Rows<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<(), A::Error> {
        let (Self(reading, table), mut batch, mut number) = (self, String::new(), 0_usize);
        while let Some(row) = rows.next_element::<Row>()? {
            reading.allowance.set(LARGEST_ROW);
            let Some(table) = table.filter(|_| reading.fault.is_none()) else { continue };
            (number, reading.rows) = (number + 1, reading.rows + 1);
            batch.push(if batch.is_empty() { '[' } else { ',' });
            let faulty =
                |problem| unusable(format!("is damaged: row {number} of {} {problem}", table.name));
            reading.note(table.tidy(row, &mut batch).map_err(faulty));
            if batch.len() >= BATCH_BYTES {
                reading.shelve(table, &mut batch);
            }
        }
        table.into_iter().for_each(|table| reading.shelve(table, &mut batch));
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Tables<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> DeserializeSeed<'de> for Rows<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_seq(self)
    }
}
