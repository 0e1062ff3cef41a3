//! Standard output, where programs come in a fixed order whenever they end.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::shuffle::Blob;

#[derive(Default)]
pub struct Printer {
    turn: usize,
    early: BTreeMap<usize, Vec<Blob>>,
}

impl Printer {
    /// Takes the results of the program at `position`, and writes all whose turn has come.
    pub fn print(&mut self, position: usize, results: Vec<Blob>, out: &mut impl Write) -> io::Result<()> {
        self.early.insert(position, results);
        let explain =
            |error: io::Error| io::Error::new(error.kind(), format!("cannot write to standard output: {error}"));
        while let Some(blobs) = self.early.remove(&self.turn) {
            self.turn += 1;
            for blob in blobs {
                out.write_all(&blob.read()?).and_then(|()| out.flush()).map_err(explain)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;
    use crate::shuffle::Store;

    #[test]
    fn programs_come_in_order_and_a_closed_pipe_keeps_its_kind() {
        let store = Store::new(&Options::default().shuffle_memory());
        let results = |text: &str| vec![store.keep(text.as_bytes()).unwrap()];
        let (mut printer, mut out) = (Printer::default(), Vec::new());
        printer.print(2, results("c"), &mut out).unwrap();
        printer.print(0, results("a"), &mut out).unwrap();
        assert_eq!(out, b"a");
        printer.print(1, Vec::new(), &mut out).unwrap();
        assert_eq!(out, b"ac");

        let (reader, mut writer) = io::pipe().unwrap();
        drop(reader);
        assert_eq!(printer.print(3, results("d"), &mut writer).unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    }
}
