//! A list as an Excel workbook (ECMA-376 SpreadsheetML). Names are text cells, so none is run as a
//! formula or turned into a date. Strings are inline, which lets the file stream with no temporary one.

use std::fmt::Write as _;
use std::io::{self, Write};

use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{DateTime, ZipWriter};

use super::{Encoder, Outbox, PIECE_BYTES, push_xml};
use crate::formats::export::Cell;

/// Excel's limit is 1,048,576 rows. A longer list goes on in further sheets.
const ROWS_PER_SHEET: usize = 1_000_000;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>"#;
/// Style 1 has the number format 49, "Text", so that a name stays text when its cell is edited.
const STYLES: &str = concat!(
    r#"<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>"#,
    r#"<fills count="2"><fill><patternFill patternType="none"/></fill>"#,
    r#"<fill><patternFill patternType="gray125"/></fill></fills>"#,
    r#"<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>"#,
    r#"<cellXfs count="2"><xf xfId="0"/><xf numFmtId="49" xfId="0" applyNumberFormat="1"/></cellXfs>"#,
    r#"<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>"#,
);

pub struct Workbook {
    title: &'static str,
    columns: Vec<&'static str>,
    /// `None` once the file is complete.
    zip: Option<ZipWriter<StreamWriter<Outbox>>>,
    outbox: Outbox,
    /// XML that is yet to be compressed, each with the path of the part that it starts, if any.
    pending: Vec<(Option<String>, String)>,
    sheets: usize,
    /// Of the last sheet, with its header.
    rows: usize,
}

impl Workbook {
    pub fn new(title: &'static str, columns: Vec<&'static str>) -> Self {
        let outbox = Outbox::default();
        let zip = Some(ZipWriter::new_stream(outbox.clone()));
        let mut workbook = Self { title, columns, zip, outbox, pending: Vec::new(), sheets: 0, rows: 0 };
        workbook.start_sheet();
        workbook
    }

    fn xml(&mut self) -> &mut String {
        &mut self.pending.last_mut().expect("a part is always open").1
    }

    fn start_part(&mut self, path: &str, xml: &str) {
        self.pending.push((Some(path.into()), format!("{DECLARATION}\n{xml}")));
    }

    fn start_sheet(&mut self) {
        (self.sheets, self.rows) = (self.sheets + 1, 0);
        let start = format!(
            r#"<worksheet xmlns="{SCHEMAS}/spreadsheetml/2006/main"><sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>
<cols><col min="1" max="{}" width="18" customWidth="1"/></cols><sheetData>"#,
            self.columns.len()
        );
        self.start_part(&format!("xl/worksheets/sheet{}.xml", self.sheets), &start);
        let header: Vec<_> = self.columns.iter().map(|&name| Cell::Text(name)).collect();
        self.push(&header);
    }

    fn end_sheet(&mut self) {
        self.xml().push_str("</sheetData></worksheet>");
    }

    /// The parts that list the sheets, which are known only at the end.
    fn add_index(&mut self) {
        const MEDIA: &str = "application/vnd.openxmlformats";
        let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
        let part = |path: &str, kind| {
            format!(
                r#"<Override PartName="/xl/{path}" ContentType="{MEDIA}-officedocument.spreadsheetml.{kind}+xml"/>"#
            )
        };
        let link = |id: usize, path: &str, kind| {
            format!(r#"<Relationship Id="rId{id}" Type="{relations}/{kind}" Target="{path}"/>"#)
        };
        let list = |links: &str| {
            format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>"#)
        };
        let mut parts = part("workbook.xml", "sheet.main") + &part("styles.xml", "styles");
        let (mut links, mut sheets) = (link(self.sheets + 1, "styles.xml", "styles"), String::new());
        for sheet in 1..=self.sheets {
            let path = format!("worksheets/sheet{sheet}.xml");
            let name = if sheet == 1 { self.title.into() } else { format!("{} {sheet}", self.title) };
            parts += &part(&path, "worksheet");
            links += &link(sheet, &path, "worksheet");
            sheets += &format!(r#"<sheet name="{name}" sheetId="{sheet}" r:id="rId{sheet}"/>"#);
        }
        let main = format!(r#"xmlns="{SCHEMAS}/spreadsheetml/2006/main""#);
        let workbook = format!(
            r#"<workbook {main} xmlns:r="{relations}"><bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>"#
        );
        let types = format!(
            r#"<Types xmlns="{SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="{MEDIA}-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>{parts}</Types>"#
        );
        self.start_part("xl/styles.xml", &format!("<styleSheet {main}>{STYLES}</styleSheet>"));
        self.start_part("xl/workbook.xml", &workbook);
        self.start_part("xl/_rels/workbook.xml.rels", &list(&links));
        self.start_part("_rels/.rels", &list(&link(1, "xl/workbook.xml", "officeDocument")));
        self.start_part("[Content_Types].xml", &types);
    }
}

impl Encoder for Workbook {
    fn push(&mut self, cells: &[Cell]) {
        if self.rows > ROWS_PER_SHEET {
            self.end_sheet();
            self.start_sheet();
        }
        self.rows += 1;
        let mut digits = itoa::Buffer::new();
        let (row, xml) = (digits.format(self.rows), self.xml());
        xml.extend([r#"<row r=""#, row, r#"">"#]);
        for (column, cell) in ('A'..).zip(cells) {
            let _ = match *cell {
                Cell::Text(text) => {
                    let _ = write!(
                        xml,
                        r#"<c r="{column}{row}" s="1" t="inlineStr"><is><t xml:space="preserve">"#
                    );
                    push_text(xml, text);
                    xml.write_str("</t></is></c>")
                }
                Cell::Integer(value) => write!(xml, r#"<c r="{column}{row}"><v>{value}</v></c>"#),
                Cell::Number(value) => write!(xml, r#"<c r="{column}{row}"><v>{value}</v></c>"#),
                Cell::Null => Ok(()),
            };
        }
        xml.push_str("</row>");
    }

    fn has_room(&self) -> bool {
        // The XML shrinks about so much.
        self.pending.iter().map(|(_, xml)| xml.len()).sum::<usize>() < 4 * PIECE_BYTES
    }

    fn take(&mut self, last: bool) -> io::Result<Vec<u8>> {
        if last {
            self.end_sheet();
            self.add_index();
        }
        // With no clock in it, every download has the same bytes.
        let options =
            SimpleFileOptions::default().compression_level(Some(2)).last_modified_time(DateTime::DEFAULT);
        let Some(zip) = &mut self.zip else { return Ok(Vec::new()) };
        for (path, xml) in std::mem::replace(&mut self.pending, vec![Default::default()]) {
            if let Some(path) = path {
                zip.start_file(path, options)?;
            }
            zip.write_all(xml.as_bytes())?;
        }
        self.zip.take_if(|_| last).map(ZipWriter::finish).transpose()?;
        Ok(self.outbox.take())
    }
}

/// In a cell, `_x0007_` is the character U+0007, so text of that form has its underscore escaped.
fn push_text(xml: &mut String, mut text: &str) {
    let escape = |xml: &mut String, letter| xml.push_str(&format!("_x{:04X}_", letter as u32));
    while let Some((before, after)) = text.split_once('_') {
        push_xml(xml, before, escape);
        match after.as_bytes() {
            [b'x', a, b, c, d, b'_', ..] if [a, b, c, d].into_iter().all(u8::is_ascii_hexdigit) => {
                escape(xml, '_')
            }
            _ => xml.push('_'),
        }
        text = after;
    }
    push_xml(xml, text, escape);
}
